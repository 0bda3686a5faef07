"""Lets the designer's own curves into made letters, wherever those nearly have them already."""

import unicodedata
from collections.abc import Mapping

import numpy as np

from glyphvae.finishing.sharing.loops import Loop, between, following, is_line, preceding
from glyphvae.finishing.sharing.matching import matches, shifted
from glyphvae.finishing.sharing.parts import Parts, parts_of

Letters = Mapping[str, list[Loop]]

# The shortest line that has ports, and the tallest that a part may pass.
_GIVEN_LINES, _MADE_LINES = (0.02, 0.4), (0.06, 0.25)
# What it costs, as a mean miss, to borrow from a letter as it is, mirrored, turned and upside down.
_REFLECTION_COSTS = [0, 0.003, 0.004, 0.005]
_OTHER_CASE = 0.003
# A part in its own place, in a letter of its own case, is the likeliest to be meant.
_IN_PLACE = 1.6
# Mean misses. A serif or a terminal brings both its sides. An arch brings only one, so it must fit
# well within a hairline, and better still if it comes from the other case.
_END_MISS, _ARCH_MISS, _LEAST_MISS, _SHARE_OF_HAIRLINE = 0.016, 0.012, 0.004, 0.15
_SHARE_OF_LENGTH = 0.025
_WORST_OVER_MEAN = 3
# A serif or a terminal is small, or else doubles back and is not as long as a bowl.
_SMALL, _DOUBLING, _LONGEST_END = 0.15, 0.45, 1.4
_CROTCH = 0.02  # Twice the area of the most paper that an end may enclose.
_SMOOTH, _SHARP = 0.1, 0.4
_MOST_SLIDE = 0.35  # Of a smooth port, as a share of the curve beyond it.


def with_parts_lent(
    given: Letters, made: Letters, x_height: float, hairline: float
) -> dict[str, list[Loop]]:
    """The longest and nearest parts are taken first."""
    lenders, costs = _reflections(given, x_height)
    loops = [loop for glyph in made.values() for loop in glyph]
    if not lenders or not loops:
        return dict(made)
    theirs, ours = parts_of(lenders, *_GIVEN_LINES), parts_of(loops, *_MADE_LINES)
    found = matches(ours, theirs, np.array(costs))
    ours, theirs = ours.take(found.made), theirs.take(found.given)
    is_kin = _cases(made)[ours.loop] == _cases(given).repeat(len(_REFLECTION_COSTS))[theirs.loop]
    allowed = _allowed_misses(ours, theirs, is_kin, hairline)
    is_in_place = (
        is_kin & (np.array(costs)[theirs.loop] == 0) & (abs(found.shifts[:, 0].imag) < 1e-3)
    )
    allowed *= np.where(
        is_in_place & (ours.lines.max(axis=1) > _SMALL) & (ours.turn == 1), _IN_PLACE, 1
    )
    is_near = found.worst < _WORST_OVER_MEAN * allowed
    fits = np.flatnonzero((found.miss < allowed) & is_near)
    gains = (ours.length + _SMALL) * (3 * _END_MISS - found.cost - _OTHER_CASE * ~is_kin)
    splices = [_Splice(loop) for loop in loops]
    for row in fits[np.argsort(-gains[fits], kind="stable")].tolist():
        splice, start, stop = splices[ours.loop[row]], int(ours.start[row]), int(ours.stop[row])
        if splice.is_free(start, stop):
            curves = _placed(lenders, theirs, row, found.shifts[row], ours.directions[row])
            splice.offer(start, stop, curves / ours.turn[row])
    results = iter(splices)
    return {char: [next(results).joined() for _ in glyph] for char, glyph in made.items()}


def _cases(letters: Letters) -> np.ndarray:
    """That of each loop's character."""
    return np.array([unicodedata.category(char) for char, glyph in letters.items() for _ in glyph])


def _allowed_misses(made: Parts, given: Parts, is_kin: np.ndarray, hairline: float) -> np.ndarray:
    spans = abs(made.samples[:, -1] - made.samples[:, 0])
    is_end = (spans < np.maximum(_DOUBLING * made.length, _SMALL)) & (made.length < _LONGEST_END)
    is_end &= (made.lines.min(axis=1) > 0) & (made.lines.max(axis=1) > _SMALL)
    around = made.samples - made.samples[:, :1]
    is_end &= (around[:, 1:] * around[:, :-1].conj()).imag.sum(axis=1) > -_CROTCH
    one_sided = min(_SHARE_OF_HAIRLINE * hairline, _ARCH_MISS) or _LEAST_MISS
    # The model rounds the small corners of serifs, but not those where an arch leaves its stem.
    gains_corner = ((made.bends < _SMOOTH) & (given.bends > _SHARP)).any(axis=1)
    allowed = np.select([is_end, gains_corner, is_kin], [_END_MISS, 0, one_sided], one_sided / 3)
    return np.minimum(allowed, _LEAST_MISS + _SHARE_OF_LENGTH * made.length)


def _reflections(given: Letters, x_height: float) -> tuple[list[Loop], list[float]]:
    """Each loop as it is, and turned over within the body of the letters, as d is to b, q and p."""
    loops, costs = [], []
    for char, glyph in given.items():
        body = 1j * (x_height if char.islower() else 1)
        for loop in glyph:
            mirrored = -loop.conj()[::-1, ::-1]
            loops += [loop, mirrored, body - loop, body - mirrored]
            costs += _REFLECTION_COSTS
    return loops, costs


def _placed(
    lenders: list[Loop], parts: Parts, row: int, shifts: np.ndarray, directions: np.ndarray
) -> Loop:
    """A given part, with its outer handles turned to suit ports that run in these `directions`."""
    curves = parts.turn[row] * between(lenders[parts.loop[row]], parts.start[row], parts.stop[row])
    curves = shifted(curves.reshape(1, -1), shifts[None]).reshape(-1, 4)
    first, last = directions / parts.directions[row]
    curves[0, 1] = curves[0, 0] + first * (curves[0, 1] - curves[0, 0])
    curves[-1, 2] = curves[-1, 3] + last * (curves[-1, 2] - curves[-1, 3])
    return curves


class _Splice:
    """A made loop, and the parts that it has taken so far."""

    def __init__(self, loop: Loop) -> None:
        self._loop, self._lines = loop, is_line(loop).tolist()
        self._starts, self._ends = loop[:, 0].tolist(), loop[:, 3].tolist()
        self._taken: set[int] = set()
        self._parts: dict[int, tuple[int, Loop]] = {}

    def is_free(self, start: int, stop: int) -> bool:
        return self._taken.isdisjoint(index % len(self._loop) for index in range(start, stop))

    def offer(self, start: int, stop: int, curves: Loop) -> None:
        """Takes a part unless it would use up a line beside it, or pull a curve out of shape."""
        count = len(self._loop)
        before, after = (start - 1) % count, stop % count
        starts, ends = self._starts.copy(), self._ends.copy()
        ends[before], starts[after] = complex(curves[0, 0]), complex(curves[-1, 3])
        for index in (before, after):
            first, _, _, last = self._loop[index].tolist()
            if self._lines[index] and index not in self._taken:
                if ((ends[index] - starts[index]) * (last - first).conjugate()).real <= 0:
                    return
            elif abs(starts[index] - first) + abs(ends[index] - last) > _MOST_SLIDE * abs(
                last - first
            ):
                return
        self._starts, self._ends, self._parts[start] = starts, ends, (stop, curves)
        self._taken.update(index % count for index in range(start, stop))

    def joined(self) -> Loop:
        """Where pieces do not meet, the made one gives way. Two lent ones meet halfway."""
        if not self._parts:
            return self._loop
        starts, pieces, firmness = sorted(self._parts), [], []
        for start, onward in zip(starts, [*starts[1:], starts[0] + len(self._loop)], strict=True):
            stop, curves = self._parts[start]
            pieces += [curves, between(self._loop, stop, onward)]
            firmness += [1.0] * len(curves) + [0.0] * len(pieces[-1])
        loop, firm = np.concatenate(pieces), np.array(firmness)
        gaps, share = following(loop[:, 0]) - loop[:, 3], (1 + following(firm) - firm) / 2
        lines = is_line(loop)
        loop[:, 2:] += (share * gaps)[:, None]
        loop[:, :2] -= preceding((1 - share) * gaps)[:, None]
        return np.where(lines[:, None], loop[:, [0, 0, 3, 3]], loop)
