"""Names and reshapes that the networks share."""

from typing import Any, TypeAlias

import numpy as np
from keras import ops

Tensor: TypeAlias = Any
Shape: TypeAlias = tuple[Any, ...]
Tensors: TypeAlias = dict[str, Tensor]


def merge_fonts(x: Tensor) -> Tensor:
    """[fonts, glyphs, ...] to [fonts * glyphs, ...]."""
    return ops.reshape(x, (-1, *x.shape[2:]))


def split_fonts(x: Tensor, like: Tensor) -> Tensor:
    """[fonts * glyphs, ...] to [fonts, glyphs, ...], with the two sizes that `like` starts with."""
    return ops.reshape(x, (*ops.shape(like)[:2], *x.shape[1:]))


def each_glyph(z: Tensor, like: Tensor) -> Tensor:
    """Repeats a font's vector for each glyph of `like`."""
    return ops.broadcast_to(z[:, None], (*ops.shape(like)[:2], z.shape[-1]))


def depth_to_space(x: Tensor, block: int) -> Tensor:
    _, height, width, channels = x.shape
    rows = ops.swapaxes(ops.reshape(x, (-1, width, block, channels // block)), 1, 2)
    return ops.reshape(rows, (-1, height * block, width * block, channels // block**2))


def space_to_depth(x: Tensor, block: int) -> Tensor:
    _, height, width, channels = x.shape
    cells = ops.swapaxes(ops.reshape(x, (-1, block, width // block, block * channels)), 1, 2)
    return ops.reshape(cells, (-1, height // block, width // block, channels * block**2))


def shrink(rasters: Tensor, block: int) -> Tensor:
    """Averages [fonts, glyphs, h, w] over blocks, giving [fonts, glyphs, cells]."""
    side = rasters.shape[-1] // block
    # On one channel, two products are several times as fast as pooling.
    mean = np.repeat(np.eye(side, dtype=np.float32) / block, block, axis=0)
    rows = ops.matmul(ops.reshape(rasters, (-1, side * block)), mean)
    pooled = ops.matmul(mean.T, ops.reshape(rows, (-1, side * block, side)))
    return split_fonts(ops.reshape(pooled, (-1, side * side)), rasters)
