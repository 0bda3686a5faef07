"""Makes training fonts more varied, and more like what users really give."""

from typing import TypeAlias

import numpy as np
from scipy import ndimage

Batch: TypeAlias = dict[str, np.ndarray]

# Shares of a batch's fonts.
_STRETCHED, _Z_ALONE, _NO_SPACING, _PHOTOGRAPHED, _NO_METRICS = 0.5, 0.08, 0.17, 0.1, 0.02
_LOG_STRETCH = 0.08
_HORIZONTAL, _VERTICAL = [0, 2, 4], [1, 3]


def augment(rng: np.random.Generator, batch: Batch) -> None:
    """Changes a batch in place. Only the stretch reaches its targets."""
    fonts = len(batch["ids"])
    # A raster fills its box at any width, so stretching a font changes only its metrics.
    stretch = np.exp(rng.normal(0, _LOG_STRETCH, fonts) * (rng.random(fonts) < _STRETCHED))
    for name in ("metrics", "target_metrics"):
        batch[name][..., _HORIZONTAL] *= stretch[:, None, None]
    # One draw decides all three, so unknown spacing is how the model can tell a picture.
    kind = rng.random(fonts)
    for font in np.flatnonzero(kind < _PHOTOGRAPHED):
        _photograph(rng, batch["rasters"][font], batch["metrics"][font])
    batch["metrics"][kind < _NO_SPACING, :, -1] = np.nan
    batch["metrics"][kind < _NO_METRICS] = np.nan
    batch["attends"] = rng.random(fonts) >= _Z_ALONE


def _photograph(rng: np.random.Generator, rasters: np.ndarray, metrics: np.ndarray) -> None:
    """What tracing a picture does to letters: soft corners, ragged edges, an unsure baseline."""
    blur = rng.uniform(0.5, 1.5)
    soft = ndimage.gaussian_filter(rasters, (0, blur, blur), mode="constant")
    grain = ndimage.gaussian_filter(rng.standard_normal(rasters.shape), (0, 1.5, 1.5))
    # The level follows the darkest ink nearby, so that hairlines survive as they do in tracing.
    darkest = np.maximum(ndimage.maximum_filter(soft, (1, 5, 5)), 0.3)
    level = rng.uniform(0.42, 0.56) + rng.uniform(0, 0.06) * grain / grain.std()
    rasters[:] = ((soft - level * darkest) * 2.5 * blur + darkest / 2).clip(0, 1) * (soft > 0.02)
    error = rng.uniform(0, 0.006)
    metrics[:, _VERTICAL] += rng.normal(0, error, (len(metrics), 1))
    metrics[:, :4] += rng.normal(0, error / 3, (len(metrics), 4))
