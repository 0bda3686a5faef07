"""Weight, width and slant, measured from glyphs so that a corpus needs no labels."""

from collections.abc import Iterable

import numpy as np
from scipy import ndimage

from glyphvae.glyphs.glyph import Glyph


def measure(glyphs: Iterable[Glyph]) -> np.ndarray:
    """One font's log stroke thickness and log advance, both over its height, and its lean.

    Fonts compare on the same characters.
    """
    columns = zip(*((*glyph, glyph.to_pixels) for glyph in glyphs), strict=True)
    rasters, metrics, scales = map(np.array, columns)
    across, up = (scales[:, index, None, None] for index in (0, 3))
    pixel_area = 1 / np.abs(across * up)
    down, right = np.gradient(ndimage.gaussian_filter(rasters, 0.8, axes=(1, 2)), axis=(1, 2))
    normal_x, normal_y = right * across * pixel_area, down * up * pixel_area
    # A stroke's area is its thickness times half of its outline.
    thickness = 2 * (rasters * pixel_area).sum() / np.hypot(normal_x, normal_y).sum()
    steep = np.abs(normal_y) < np.abs(normal_x)
    if not steep.any():
        return np.full(3, np.nan)
    leans, weights = -normal_y[steep] / normal_x[steep], np.abs(normal_x[steep])
    lean = np.quantile(leans, 0.5, weights=weights, method="inverted_cdf")
    height = np.mean(metrics[:, 3] - metrics[:, 1])
    advance = max(metrics[:, 4].mean(), height / 100)
    return np.array([np.log(thickness / height), np.log(advance / height), lean])
