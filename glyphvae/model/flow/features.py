"""Numbers as the network reads them. Metrics are [..., 5] in its unit, and always float32."""

import numpy as np
from keras import ops

from glyphvae.glyphs.glyph import MAX_STRETCH
from glyphvae.model.flow.canvas import MARGIN, SIZE
from glyphvae.model.tensors import Tensor

OF_METRICS, OF_PLACES, OF_NOISE, OF_CHANGE = 64, 24, 9, 3
CELL = 8  # Pixels.


def of_metrics(metrics: Tensor, spaced: Tensor = 1.0) -> Tensor:
    """`spaced` is 0 for letters cut from a picture, which have no side bearings."""
    left, bottom, right, top, advance = (metrics[..., n] for n in range(5))
    stretch = [ops.log(SIZE * side) for side in _pixel(metrics)]
    bearings = [spaced * left, spaced * (advance - right)]
    facts = ops.stack([bottom, top, right - left, top - bottom, *stretch, *bearings], axis=-1)
    return ops.concatenate([_waves(facts, 3), ops.ones_like(facts) * _last(spaced)], axis=-1)


def of_places(metrics: Tensor) -> Tensor:
    """[glyphs, 16, 16, n]: each cell's distance from its box's middle and from the baseline."""
    steps = np.arange(CELL / 2, SIZE, CELL, dtype=np.float32) - SIZE / 2
    columns, rows = np.meshgrid(steps, steps)
    metrics = ops.reshape(metrics, (-1, 1, 1, 5))
    across, down = _pixel(metrics)
    middle = (metrics[..., 1] + metrics[..., 3]) / 2
    places = ops.stack([across * columns, middle - down * rows], axis=-1)
    return ops.concatenate([_waves(places, 5), ops.zeros_like(places)], axis=-1)


def of_noise(level: Tensor) -> Tensor:
    return _waves(_last(ops.log(level) / 4), 4)


def of_change(change: Tensor) -> Tensor:
    """About one unit for a bold, and one for an italic."""
    return change * np.array([1, 2, 5], np.float32)


def _pixel(metrics: Tensor) -> tuple[Tensor, Tensor]:
    """Its width and height, as `Metrics.to_pixels` has them."""
    across, down = (
        ops.maximum(metrics[..., n + 2] - metrics[..., n], 1e-3) / (SIZE - 2 * MARGIN)
        for n in (0, 1)
    )
    return ops.maximum(across, down / MAX_STRETCH), ops.maximum(down, across / MAX_STRETCH)


def _waves(numbers: Tensor, octaves: int) -> Tensor:
    """Each of the last axis's numbers, followed by its sines and its cosines."""
    angles = _last(numbers) * (np.pi * 2.0 ** np.arange(octaves)).astype(np.float32)
    waves = ops.concatenate([_last(numbers), ops.sin(angles), ops.cos(angles)], axis=-1)
    return ops.reshape(waves, (*ops.shape(numbers)[:-1], numbers.shape[-1] * (2 * octaves + 1)))


def _last(x: Tensor) -> Tensor:
    return ops.expand_dims(x, -1)
