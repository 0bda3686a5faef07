"""Whether a redrawn glyph is still the glyph that was traced."""

import numpy as np
from pathops import Path

from glyphvae.glyphs.shapes import chords

_MOST_GROWTH, _MOST_REACH = 1.7, 0.15
# Moving one side of a stroke does no harm unless the stroke is thin.
_THIN, _PINCHED, _LONGEST_PINCH = 0.075, 0.62, 0.05


def is_sound(path: Path, traced: Path, cap_height: float, hairline: float) -> bool:
    """No strokes have come to touch or cross, or been pinched. `hairline` is in cap heights."""
    if (
        len(path) != len(traced)
        or not traced.area / _MOST_GROWTH < path.area < traced.area * _MOST_GROWTH
        or np.abs(np.subtract(path.bounds, traced.bounds)).max() > _MOST_REACH * cap_height
    ):
        return False
    if not 0 < hairline < _THIN:
        return True
    least = _PINCHED * hairline * cap_height
    excess = _length_thinner_than(path, least) - _LONGEST_PINCH * cap_height
    return excess < 0 or excess < _length_thinner_than(traced, least)


def _length_thinner_than(path: Path, least: float) -> float:
    """Of the strokes, by a ray from the middle of each chord through the ink behind it."""
    starts, ends = chords(path).astype(np.float32).view(np.complex64)[..., 0].T
    sizes = abs(ends - starts) + 1e-6
    middles, backwards = (starts + ends) / 2, (ends - starts).conj() / sizes
    # In each ray's frame its own chord runs along x, and the ink lies above.
    first, last = ((points - middles[:, None]) * backwards[:, None] for points in (starts, ends))
    rays, hit = np.nonzero((first.real > 0) & (last.real <= 0))
    first, last = first[rays, hit], last[rays, hit]
    depths = first.imag + (last.imag - first.imag) * first.real / (first.real - last.real)
    is_opposite = first.real - last.real > 0.9 * sizes[hit]
    return float(sizes[rays[is_opposite & (depths > 0) & (depths < least)]].sum()) / 2
