"""Scores of one glyph against the real one. Rasters are square [..., h, w] ink in [0, 1]."""

import numpy as np

_WINDOW = 7


def l2(made: np.ndarray, real: np.ndarray) -> np.ndarray:
    """The paper's measure: squared error, summed over the pixels."""
    return np.square(made - real).sum(axis=(-2, -1))


def l2_thresholded(made: np.ndarray, real: np.ndarray) -> np.ndarray:
    """L2 once the made glyph is black and white, as it would be in a font."""
    return l2((made > 0.5).astype(np.float32), real)


def lost_pct(made: np.ndarray, real: np.ndarray) -> np.ndarray:
    """100 where the thresholded glyph has under half as much ink as the real one, else 0."""
    made_ink, real_ink = ((rasters > 0.5).sum(axis=(-2, -1)) for rasters in (made, real))
    return 100.0 * (2 * made_ink < real_ink)


def ssim(made: np.ndarray, real: np.ndarray) -> np.ndarray:
    """Structural similarity, black on white, equal to scikit-image's but many glyphs at a time."""

    size = real.shape[-1]
    offsets = np.arange(size)[:, None] - np.arange(size - _WINDOW + 1)
    box_filter = ((offsets >= 0) & (offsets < _WINDOW)).astype(np.float32) / _WINDOW

    def local_mean(images: np.ndarray) -> np.ndarray:
        return box_filter.T @ images @ box_filter

    x, y = 1 - made, 1 - real
    mean_x, mean_y = local_mean(x), local_mean(y)
    product, squares = mean_x * mean_y, mean_x * mean_x + mean_y * mean_y
    unbiased = _WINDOW**2 / (_WINDOW**2 - 1)
    covariance = unbiased * (local_mean(x * y) - product)
    variances = unbiased * (local_mean(x * x + y * y) - squares)
    c1, c2 = 0.01**2, 0.03**2
    similarity = (2 * product + c1) * (2 * covariance + c2) / ((squares + c1) * (variances + c2))
    return similarity.mean(axis=(-2, -1))


METRICS = {"l2": l2, "ssim": ssim, "l2_thresholded": l2_thresholded, "lost_pct": lost_pct}
