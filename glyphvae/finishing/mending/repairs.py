"""Small changes to a character's raster that may make it whole."""

import numpy as np
from scipy import ndimage

from glyphvae.finishing.mending.anatomy import DOTTED, FEET, HEADS, USUAL
from glyphvae.finishing.mending.bridges import Bridger, count_holes

# A ridge darker than the first is raised to the second.
_FAINTEST, _STRENGTH = 0.35, 0.72
_INK = Bridger(level=0.5, width=1.5)
# The tracer keeps faint hairlines, so only what is nearly white counts as open.
_OPEN, _CUT_WIDTH, _CUT_BUDGET = 0.8, 2.25, 6.0
_TOLL_AWAY_FROM_SERIFS = 5.0


def darkened(ink: np.ndarray) -> np.ndarray:
    """Darkens faint ridges. The greys along a stroke's side are no ridge, so its edge stays put."""
    smooth = ndimage.gaussian_filter(ink, 0.6, mode="nearest")
    padded = np.pad(smooth, 2, mode="edge")

    def shifted(down: int, right: int) -> np.ndarray:
        return np.roll(padded, (down, right), (0, 1))[2:-2, 2:-2]

    ridge = np.zeros(ink.shape, bool)
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        near, far = (
            np.maximum(shifted(n * down, n * right), shifted(-n * down, -n * right)) for n in (1, 2)
        )
        ridge |= (smooth >= near) & (smooth > far + 0.03)
    return np.where(ridge & (ink > _FAINTEST), np.maximum(ink, _STRENGTH), ink)


def lightened(ink: np.ndarray) -> np.ndarray:
    """Opens gaps that are nearly closed."""
    return 1 - darkened(1 - ink)


def joined(char: str, ink: np.ndarray, budget: float) -> np.ndarray:
    """Joins pieces and closes bowls, each across at most `budget` blank pixels."""
    pieces, holes = max(USUAL[char])[0], min(holes for _, holes in USUAL[char])
    ink = _INK.joined(ink, pieces, budget)
    for _ in range(holes - count_holes(ink, _INK.level)):
        ink = _INK.closed(ink, budget)
    # The tracer would make specks of the faint ridges that are left.
    return ink * ndimage.maximum_filter(ink > _INK.level, 3)


def parted(char: str, ink: np.ndarray) -> np.ndarray:
    """Cuts apart serifs that touch, or a dot and its stem."""
    paper = np.pad(1 - ink, 2, constant_values=1)
    if char in DOTTED:
        paper = Bridger(_OPEN, _CUT_WIDTH).closed(paper, _CUT_BUDGET)
    elif char in FEET + HEADS:
        toll, band = np.full(paper.shape, _TOLL_AWAY_FROM_SERIFS), len(paper) // 5
        if char in FEET:
            toll[-band:] = 1
        if char in HEADS:
            toll[:band] = 1
        _, holes = max(USUAL[char])
        paper = Bridger(_OPEN, _CUT_WIDTH, toll).joined(paper, 1 + holes, _CUT_BUDGET)
    else:
        return ink
    return 1 - paper[2:-2, 2:-2]
