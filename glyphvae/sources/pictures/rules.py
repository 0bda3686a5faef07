"""Removing the lines of ruled and squared paper from under lettering."""

import cv2
import numpy as np

_SEARCH_SIDE = 900
_MAX_TILT = np.radians(10)
_LEAST_LENGTH = 0.7  # Of the picture's width or height.
_THICKEST = 0.012  # Of the picture's longer side.
_MOST_TRIED = 300


def erase_rules(contrast: np.ndarray, faintest: float) -> np.ndarray:
    """`contrast` without long thin lines, though with the strokes that cross them."""
    contrast = _erase_level_rules(contrast, faintest, any_strength=True)
    # In a closely cropped word, stems are long thin lines too, so upright rules must be pale.
    return cv2.transpose(_erase_level_rules(cv2.transpose(contrast), faintest, any_strength=False))


def _erase_level_rules(contrast: np.ndarray, faintest: float, any_strength: bool) -> np.ndarray:
    step = -(-max(contrast.shape) // _SEARCH_SIDE)
    small = cv2.dilate(contrast, np.ones((step, step), np.uint8))[::step, ::step]
    rows, columns = small.shape
    thickest = max(round(_THICKEST * max(small.shape)), 3)
    thin = cv2.morphologyEx(small, cv2.MORPH_TOPHAT, np.ones((thickest | 1, 1), np.uint8))
    votes, level = max(round(0.35 * columns), 12 * thickest), np.pi / 2
    marked = (thin > faintest).astype(np.uint8)
    found = cv2.HoughLines(
        marked, 1, np.pi / 1440, votes, min_theta=level - _MAX_TILT, max_theta=level + _MAX_TILT
    )
    if found is None:
        return contrast
    near, band = cv2.dilate(small, np.ones((3, 1), np.uint8)), np.zeros_like(small)
    x = np.arange(columns)
    for distance, angle in found.reshape(-1, 2)[:_MOST_TRIED]:
        y = np.rint((distance - x * np.cos(angle)) / np.sin(angle)).astype(int)
        inside = (y >= 0) & (y < rows)
        line = y[inside], x[inside]
        shade = np.percentile(near[line], 30)
        unbroken = (near[line] > faintest).sum() > _LEAST_LENGTH * columns
        if unbroken and (any_strength or shade < 0.6 * small.max()):
            band[line] = np.maximum(band[line], min(1.5 * shade, 255))
    band = cv2.dilate(band, np.ones((thickest | 1, 3), np.uint8))
    band = cv2.resize(band, None, fx=step, fy=step, interpolation=cv2.INTER_NEAREST)
    thick = cv2.morphologyEx(contrast, cv2.MORPH_OPEN, np.ones((step * thickest | 1, 1), np.uint8))
    return np.where(contrast <= band[: len(contrast), : contrast.shape[1]], thick, contrast)
