"""A page's darkness, whatever light it was in."""

import cv2
import numpy as np

from glyphvae.sources.pictures.ink import resized
from glyphvae.sources.template.layout import DOTS_PER_MM

_REDUCTION = 4
_THICKEST_STROKE, _BROADEST_BLOT, _SHORTEST_FOLD = 5, 17, 32  # In millimetres.
_DEEPEST_SHADE = 0.3  # Of the light nearby. What is darker is ink, however broad.
_MOST_SPECKS = 2000  # A page with more was dithered.


def darkness(page: np.ndarray) -> np.ndarray:
    """The share of the paper's light that each pixel lacks, from 0 to 1, in its darkest channel."""
    grey = cv2.cvtColor(page, cv2.COLOR_RGB2GRAY)
    specks = cv2.subtract(cv2.blur(grey, (21, 21)), grey) > 60
    sizes = cv2.connectedComponentsWithStats(specks.view(np.uint8))[2][:, 4]
    page = cv2.GaussianBlur(page, (0, 0), 2 if (sizes < 9).sum() > _MOST_SPECKS else 0.7)
    paper = cv2.resize(_paper(resized(page, 1 / _REDUCTION)), page.shape[1::-1])
    red, green, blue = cv2.split(cv2.divide(page, cv2.max(paper, 8), scale=255))
    dark = 1 - cv2.min(cv2.min(red, green), blue) / np.float32(255)
    # The paper is taken from its lightest grain, so plain paper seems a little dark.
    usual = np.median(dark[::8, ::8])
    return ((dark - usual) / max(1 - usual, 0.1)).clip(0)


def without_folds(dark: np.ndarray, darkest: float) -> np.ndarray:
    """Takes out straight lines that are longer than any box, and paler than `darkest`."""
    rows, columns = dark.shape
    folds = np.zeros_like(dark)
    for size, along in (((columns // 8, rows), (1, -1)), ((columns, rows // 8), (-1, 1))):
        length = np.ones(_SHORTEST_FOLD * DOTS_PER_MM // 8 | 1, np.uint8).reshape(along)
        width = np.ones(9, np.uint8).reshape(along[::-1])
        coarse = cv2.resize(dark, size, interpolation=cv2.INTER_AREA)
        lines = cv2.morphologyEx(cv2.dilate(coarse, width), cv2.MORPH_OPEN, length)
        folds = np.maximum(folds, cv2.resize(lines, (columns, rows)))
    folds = np.where(folds < darkest, folds, 0)
    return ((dark - folds) / (1 - folds)).clip(0)


def _paper(small: np.ndarray) -> np.ndarray:
    """Closing wipes out strokes, but leaves a shadow's edge just where it is, however sharp."""
    # A disc fits into the shadow of a fingertip, where a square would leave a rim.
    paper = _closed(small, _THICKEST_STROKE, cv2.MORPH_ELLIPSE)
    broad = _closed(small, _BROADEST_BLOT, cv2.MORPH_RECT)
    is_blot = (paper < _DEEPEST_SHADE * broad).any(2).view(np.uint8)
    return np.where(cv2.dilate(is_blot, np.ones((5, 5), np.uint8))[..., None], broad, paper)


def _closed(small: np.ndarray, millimetres: float, shape: int) -> np.ndarray:
    side = round(millimetres * DOTS_PER_MM / _REDUCTION) | 1
    return cv2.morphologyEx(small, cv2.MORPH_CLOSE, cv2.getStructuringElement(shape, (side, side)))
