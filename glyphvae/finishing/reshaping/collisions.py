"""Kerning that keeps apart the letters that were apart before they were drawn anew."""

from collections.abc import Sequence

import numpy as np

from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import edges

# In ems.
_HEIGHTS = np.linspace(-0.3, 1, 105)
_CLEARANCE, _STEP = 0.01, 0.01


def gaps(outlines: Sequence[Outline], em: int) -> np.ndarray:
    """The narrowest paper in each unkerned pair, as a matrix of first × second."""
    sides = np.array([edges(path, _HEIGHTS * em) for path, _ in outlines])
    after = np.array([advance for _, advance in outlines])[:, None] - sides[:, 1]
    return np.array([(room + sides[:, 0]).min(axis=1) for room in after])


def relief(before: np.ndarray, after: np.ndarray, em: int) -> np.ndarray:
    """What to add to pairs with these kerned gaps. Letters that touched may go on touching."""
    collides = (before > 0) & (after <= 0)
    lacking = np.minimum(before[collides], _CLEARANCE * em) - after[collides]
    result = np.zeros(before.shape, int)
    result[collides] = np.rint(np.ceil(lacking / (_STEP * em)) * _STEP * em)
    return result
