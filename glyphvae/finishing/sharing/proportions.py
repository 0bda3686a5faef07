"""A letter with the sides of a given one takes its side bearings, and with both of them its width.

So h is as wide as n, b as d, and E begins as H does.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from glyphvae.finishing.sharing.loops import Loop, sampled

# Through the letters' body, in its heights.
_ROWS = np.linspace(0.08, 0.92, 11)
_SAME_SIDE, _SAME_INK = 0.012, 0.03  # Mean differences.
_MOST_BEARING, _MOST_WIDENING, _MOST_OF_COUNTER = 0.035, 0.05, 0.25
_OTHER_HEIGHT, _REFLECTED = 0.003, 0.002


class Letter(NamedTuple):
    loops: list[Loop]
    advance: float


class _Profiles(NamedTuple):
    """Letter × side × row: the paper left and right of the ink. Letter × row: the ink itself.

    `tall` says whether each side goes on beyond the body.
    """

    margins: np.ndarray
    ink: np.ndarray
    advances: np.ndarray
    tall: np.ndarray
    costs: np.ndarray

    @property
    def bearings(self) -> np.ndarray:
        return np.median(self.margins, axis=2)

    def unlikeness(self, given: "_Profiles") -> np.ndarray:
        """Our letter × theirs × side."""
        gaps = self.margins[:, None] - given.margins
        return abs(gaps - np.median(gaps, axis=3, keepdims=True)).mean(axis=3)

    def preference(self, given: "_Profiles") -> np.ndarray:
        return given.costs[:, None] + _OTHER_HEIGHT * (self.tall[:, None] != given.tall)


def widened(
    given: Mapping[str, Letter], made: Mapping[str, Letter], body: float
) -> dict[str, Letter]:
    """Letters of one case, whose `body` is the x-height or the cap height."""
    ours, theirs = _profiles(made, body), _with_reflections(_profiles(given, body))
    unlike = ours.unlikeness(theirs)
    gaps = np.median(ours.margins[:, None] - theirs.margins, axis=3).sum(axis=2)
    gains = theirs.advances - ours.advances[:, None] + gaps
    is_kin = (unlike < _SAME_SIDE).all(axis=2) & (abs(gains) < _MOST_WIDENING)
    is_kin &= abs(ours.ink[:, None] - theirs.ink).mean(axis=2) < _SAME_INK
    # Only the paper between the strokes is stretched.
    ink = np.median(ours.ink, axis=1)
    counters = ours.advances - ours.bearings.sum(axis=1) - ink
    is_kin &= counters[:, None] > np.maximum(abs(gains) / _MOST_OF_COUNTER, 1e-3)
    best = np.where(is_kin, (unlike + ours.preference(theirs)).sum(axis=2), np.inf).argmin(axis=1)
    letters = {}
    for row, (char, (loops, advance)) in enumerate(made.items()):
        if is_kin[row, best[row]]:
            gain, inside = gains[row, best[row]], ours.bearings[row, 0] + ink[row] / 2
            moved = [p + gain * ((p.real - inside) / counters[row]).clip(0, 1) for p in loops]
            letters[char] = Letter(moved, advance + gain)
    return letters


def spaced(
    given: Mapping[str, Letter], made: Mapping[str, Letter], body: float, is_upright: bool
) -> dict[str, Letter]:
    """A leaning letter's reflection is no guide, since its origin is the designer's choice."""
    ours, theirs = _profiles(made, body), _profiles(given, body)
    theirs = _with_reflections(theirs) if is_upright else theirs
    unlike = ours.unlikeness(theirs)
    gains = np.median(theirs.margins - ours.margins[:, None], axis=3)
    is_kin = (unlike < _SAME_SIDE) & (abs(gains) < _MOST_BEARING)
    best = np.where(is_kin, unlike + ours.preference(theirs), np.inf).argmin(axis=1)
    taken = np.take_along_axis(np.where(is_kin, gains, 0), best[:, None], 1)[:, 0].tolist()
    return {
        char: Letter([loop + left for loop in loops], advance + left + right)
        for (char, (loops, advance)), (left, right) in zip(made.items(), taken, strict=True)
    }


def _profiles(letters: Mapping[str, Letter], body: float) -> _Profiles:
    margins, ink, tall = [], [], []
    for loops, advance in letters.values():
        each = [sampled(loop) for loop in loops]
        starts, ends = (np.concatenate([p[cut] for p in each]) for cut in (np.s_[:-1], np.s_[1:]))
        heights, steps = body * _ROWS[:, None], ends - starts
        ways = 1 * (ends.imag > heights) - (starts.imag > heights)
        xs = starts.real + (heights - starts.imag) * steps.real / np.where(ways, steps.imag, 1)
        sides = np.array([starts.real, advance - starts.real])
        margins.append(np.where(ways, [xs, advance - xs], advance).min(axis=2))
        ink.append((ways * xs).sum(axis=1))
        beyond = sides[:, abs(starts.imag - body / 2) > 0.7 * body]
        tall.append(beyond.min(axis=1, initial=np.inf) < sides.min(axis=1) + 0.1)
    advances = np.array([letter.advance for letter in letters.values()])
    return _Profiles(np.array(margins), np.array(ink), advances, np.array(tall), 0 * advances)


def _with_reflections(plain: _Profiles) -> _Profiles:
    margins, ink, advances, tall, costs = plain
    each = [
        (
            margins[:, ::x, ::y],
            ink[:, ::y],
            advances,
            tall[:, ::x],
            costs + _REFLECTED * (x + y < 2),
        )
        for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))
    ]
    return _Profiles(*map(np.concatenate, zip(*each, strict=True)))
