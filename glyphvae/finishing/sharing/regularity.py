"""Whether letters were ruled or written, judged by how parallel their stems are."""

from collections.abc import Mapping

import numpy as np

from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import chords

Font = Mapping[str, Outline]

_STEMMED = "BDEFHIKLNPRTUbdhiklmnpqru" + "БВГЕИКНПРТЦЧШЩЫЬвгикнпртцчшщыь" + "ΒΓΕΗΙΚΝΠΡΤημ"
# Leans, as run over rise, that may be those of a stem, and that are one and the same.
_STEEP, _PARALLEL = 0.14, 0.02
_REGULAR_SHARE = 0.55
_BETWEEN_CASES = 0.08  # An italic's capitals may stand a few degrees straighter.
_COPPERPLATE = 0.5  # Strokes that lean so far are parallel, but they swell.


def regular_slants(given: Font, made: Font, roughly: float) -> dict[bool, float] | None:
    """The slant of capitals and, under True, of small letters. None for an irregular design.

    The made letters are judged only if no given one has a stem.
    """
    theirs, ours = ({c: o for c, o in font.items() if c in _STEMMED} for font in (given, made))
    stemmed, slants, parallel, steep = theirs or ours, {}, 0.0, 0.0
    for is_small in (False, True):
        sides = [chords(o.path) for char, o in stemmed.items() if char.islower() == is_small]
        run, rise = np.diff(np.concatenate([np.zeros((0, 2, 2)), *sides]), axis=1)[:, 0].T
        is_steep = abs(run - roughly * rise) < _STEEP * abs(rise)
        if not is_steep.any():
            continue
        leans, heights = run[is_steep] / rise[is_steep], abs(rise[is_steep])
        slant = float(np.quantile(leans, 0.5, weights=heights, method="inverted_cdf"))
        slants[is_small] = slant = slant if abs(slant) > _PARALLEL / 2 else 0
        parallel += heights[abs(leans - slant) < _PARALLEL].sum()
        steep += heights.sum()
    if parallel <= _REGULAR_SHARE * steep or abs(roughly) > _COPPERPLATE:
        return None
    if max(slants.values()) - min(slants.values()) > _BETWEEN_CASES:
        return None
    return dict.fromkeys((False, True), next(iter(slants.values()))) | slants
