"""Whether a redrawn glyph is still the glyph that was traced. Lengths are in cap heights."""

import numpy as np
from pathops import Path

from glyphvae.glyphs.shapes import chords

_MOST_GROWTH, _MOST_REACH = 1.7, 0.15
# Moving one side of a stroke does no harm unless the stroke is thin.
_THIN, _PINCHED, _LONGEST_PINCH = 0.075, 0.62, 0.05
# A neck of ink or of paper lies between places that are far apart along the outline.
_NARROW, _FAR_APART, _NARROWING = 0.012, 0.3, 0.9


def is_sound(path: Path, traced: Path, cap_height: float, hairline: float) -> bool:
    """No strokes have come to touch, to part or to cross, or nearly so."""
    if (
        len(path) != len(traced)
        or not traced.area / _MOST_GROWTH < path.area < traced.area * _MOST_GROWTH
        or np.abs(np.subtract(path.bounds, traced.bounds)).max() > _MOST_REACH * cap_height
    ):
        return False
    least = _PINCHED * hairline if hairline < _THIN else 0
    after = _Chords(path, cap_height)
    pinch, neck = after.length_thinner_than(least) - _LONGEST_PINCH, after.narrowest_neck()
    is_narrow = neck < min(_NARROW, least or _NARROW)
    if pinch < 0 and not is_narrow:
        return True
    before = _Chords(traced, cap_height)
    is_narrowed = is_narrow and neck < _NARROWING * before.narrowest_neck()
    return not is_narrowed and pinch < before.length_thinner_than(least)


class _Chords:
    def __init__(self, path: Path, size: float) -> None:
        self._starts, self._ends = (chords(path) / size).astype("f4").view("c8")[..., 0].T
        steps = self._ends - self._starts
        self._sizes = abs(steps) + 1e-9
        self._middles, self._backwards = self._starts + steps / 2, steps.conj() / self._sizes

    def _from_each(self, points: np.ndarray) -> np.ndarray:
        """Chord × point. A chord runs along x about the origin, and its ink lies above."""
        return (points - self._middles[:, None]) * self._backwards[:, None]

    def length_thinner_than(self, least: float) -> float:
        """Of the strokes, by a ray from the middle of each chord through the ink behind it."""
        if not least:
            return 0
        first, last = self._from_each(self._starts), self._from_each(self._ends)
        rays, hit = np.nonzero((first.real > 0) & (last.real <= 0))
        first, last = first[rays, hit], last[rays, hit]
        depths = first.imag + (last.imag - first.imag) * first.real / (first.real - last.real)
        is_opposite = first.real - last.real > 0.9 * self._sizes[hit]
        return float(self._sizes[rays[is_opposite & (depths > 0) & (depths < least)]].sum()) / 2

    def narrowest_neck(self) -> float:
        """Infinite if none is even nearly narrow."""
        local = self._from_each(self._starts)
        beyond = abs(local.real) - self._sizes[:, None] / 2
        near, points = np.nonzero(np.maximum(beyond, abs(local.imag)) < 2 * _NARROW)
        contours = np.append(0, self._starts[1:] != self._ends[:-1]).cumsum()
        along, laps = self._sizes.cumsum() - self._sizes, np.bincount(contours, self._sizes)
        ways = abs(along[near] + self._sizes[near] / 2 + local.real[near, points] - along[points])
        ways = np.minimum(ways, laps[contours[near]] - ways)
        is_neck = (contours[near] != contours[points]) | (ways > _FAR_APART)
        distances = np.hypot(beyond[near, points].clip(0), local.imag[near, points])
        return float(distances[is_neck].min(initial=np.inf))
