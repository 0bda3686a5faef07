"""5 × 5 convolutions by Winograd's minimal filtering (Lavin and Gray, 2016).

Tiles of 4 × 4 pixels and the kernel are taken to a space where convolving is one product of
channel matrices at each of 8 × 8 points, where the direct way takes 400. Grids are
[height, width, glyphs, channels], which makes every transform a matrix product with no copying.
Their columns are dealt: first every tile's first, then every tile's second, and so on.
"""

import functools
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from glyphvae.model.tensors import Tensor

TAPS, TILE = 5, 4
# Small points in pairs of reciprocals keep float32's rounding error near 1e-5.
_POINTS = np.array([0, 1, -1, 2, -2, 0.5, -0.5])


class _Axis(NamedTuple):
    """Along one axis, outputs are `collect @ ((weigh @ taps) * (spread @ pixels))`."""

    spread: np.ndarray  # [tiles, points, pixels]
    weigh: np.ndarray  # [points, taps]
    collect: np.ndarray  # [a tile's outputs, points]


def dealt(size: int) -> np.ndarray:
    """The pixel that each of a grid's columns holds."""
    return np.arange(size).reshape(-1, TILE).T.ravel()


def convolve(grid: Tensor, kernel: Tensor) -> Tensor:
    """`Conv2D` with "same" padding. The grid is square, with a side that 4 divides."""
    return _apply(_axis(grid.shape[0], strides=1), grid, kernel)


def convolve_transposed(grid: Tensor, kernel: Tensor, strides: int) -> Tensor:
    """`HyperConvTranspose` for one font, whose kernel is [5, 5, filters, channels]."""
    axis = _axis(grid.shape[0], strides)
    return _apply(
        axis._replace(weigh=axis.weigh[:, ::-1]), grid, tf.linalg.matrix_transpose(kernel)
    )


@functools.cache
def _axis(size: int, strides: int) -> _Axis:
    """For pixels with `strides - 1` zeros between them: each phase has a shorter filter."""
    spreads, weighs, collects = [], [], []
    for phase in range(strides):
        offsets, missed = np.divmod(phase + np.arange(TAPS) - TAPS // 2, strides)
        used = missed == 0
        spread, weigh, collect = _toom_cook(used.sum())
        read = np.arange(0, size, TILE)[:, None] + offsets[used][0] + np.arange(len(spread))
        spreads.append(spread @ (read[..., None] == np.arange(size)))
        weighs.append(weigh @ np.eye(TAPS)[used])
        collects.append(np.kron(collect, np.eye(strides)[:, [phase]]))
    joined = np.hstack(spreads), np.vstack(weighs), np.hstack(collects)
    return _Axis(*(matrix.astype(np.float32) for matrix in joined))


def _toom_cook(taps: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Correlation is the transpose of multiplying polynomials by their values at some points."""
    size = TILE + taps - 1

    def values(coefficients: int) -> np.ndarray:
        at_infinity = np.eye(coefficients)[-1]
        return np.vstack([np.vander(_POINTS[: size - 1], coefficients, True), at_infinity])

    return np.linalg.inv(values(size)).T, values(taps), values(TILE).T


def _apply(axis: _Axis, grid: Tensor, kernel: Tensor) -> Tensor:
    tiles, points, size = axis.spread.shape
    channels, filters = kernel.shape[2:]
    side = tiles * len(axis.collect)
    # Rows come tile by tile and columns point by point, so that the tiles of a row that share a
    # point lie together.
    rows = _along(axis.spread.reshape(-1, size), grid)
    columns = axis.spread.swapaxes(0, 1).reshape(-1, size)[:, dealt(size)]
    spread = _along(columns, rows, before=tiles * points)
    # Left free, the graph transforms every layer's kernel at the start and holds them all.
    with tf.control_dependencies([spread]):
        weighed = _along(np.kron(axis.weigh, axis.weigh), kernel)
    products = tf.matmul(
        tf.reshape(spread, (tiles, points, points, -1, channels)),
        tf.reshape(weighed, (points, points, channels, filters)),
    )
    rows = _along(axis.collect, products, before=tiles)
    # Collecting each tile on its own deals the columns, unless the tiles have grown.
    across = axis.collect
    if side > size:
        across = np.einsum("op,tu->topu", across, np.eye(tiles, dtype=np.float32))
        across = across.reshape(side, -1)[dealt(side)]
    return tf.reshape(_along(across, rows, side), (side, side, -1, filters))


def _along(matrix: np.ndarray, x: Tensor, before: int = 1) -> Tensor:
    """Multiplies the axis of `x` that follows `before` items, whatever its present shape."""
    shape = (matrix.shape[1], -1) if before == 1 else (before, matrix.shape[1], -1)
    return tf.matmul(matrix, tf.reshape(x, shape))
