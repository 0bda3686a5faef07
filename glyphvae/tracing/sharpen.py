"""Undoing the network's blur, so that corners and hairlines can be told from noise."""

from functools import lru_cache

import numpy as np

_MAX_BLUR = 0.8
_NEGLIGIBLE_BLUR = 0.3
_ITERATIONS = 10
_STEEPEST = 40


def estimate_blur(raster: np.ndarray) -> float:
    """The Gaussian blur in pixels, beyond anti-aliasing, that the steepest edges show."""
    # A sharp edge rises fully within two pixels, wherever it falls on the grid.
    rises = np.abs(np.append(raster[2:] - raster[:-2], raster[:, 2:] - raster[:, :-2]))
    # A glyph of faint hairlines has no full edge, and counts as blurred because that helps it.
    steepest = np.sort(rises[rises > 0])[-_STEEPEST:].sum() / _STEEPEST / max(raster.max(), 0.8)
    # What that rise is for an edge under each blur.
    return float(np.interp(steepest, [0.75, 0.81, 0.87, 0.92, 0.98], [_MAX_BLUR, 0.7, 0.6, 0.5, 0]))


def sharpen(raster: np.ndarray, blur: float) -> np.ndarray:
    """Deconvolves by accelerated projected gradient descent.

    Holding coverage between 0 and 1 is what prevents ringing and brings corners back.
    """
    if blur < _NEGLIGIBLE_BLUR:
        return raster
    down, across = (_blurring(size, blur) for size in raster.shape)
    target, down, across = down @ raster @ across, down @ down, across @ across
    sharp = ahead = raster
    for step in range(_ITERATIONS):
        previous, sharp = sharp, (ahead + target - down @ ahead @ across).clip(0, 1)
        ahead = sharp + step / (step + 3) * (sharp - previous)
    return sharp


@lru_cache(maxsize=2)
def _blurring(size: int, blur: float) -> np.ndarray:
    """A Gaussian blur along one axis, as a matrix."""
    offsets = np.subtract.outer(np.arange(size), np.arange(size))
    kernel = np.exp(-0.5 * (offsets / blur) ** 2)
    # The tails would otherwise be denormal numbers, which are slow to multiply.
    kernel[np.abs(offsets) > 3] = 0
    return (kernel / kernel[size // 2].sum()).astype(np.float32)
