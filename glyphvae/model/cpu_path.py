"""Runs the paper's convolutional layers the way that is fastest on a CPU.

The layers hold the weights and define the result. Here grids are [height, width, glyphs, channels].
"""

from collections.abc import Sequence

import keras
import numpy as np
import tensorflow as tf

from glyphvae.model import winograd
from glyphvae.model.tensors import Tensor

# With fewer channels, the transforms cost more than they save.
_FEWEST_CHANNELS = 128


def suits(network: keras.Layer, widest: int) -> bool:
    """A GPU's library has its own Winograd, and bfloat16 is too coarse for it."""
    on_cpu = not tf.config.get_visible_devices("GPU")
    return on_cpu and network.compute_dtype == "float32" and widest >= _FEWEST_CHANNELS


def swap_layout(grid: Tensor, back: bool = False) -> Tensor:
    """From Keras's [glyphs, height, width, channels], or back to it."""
    return tf.transpose(grid, (2, 0, 1, 3) if back else (1, 2, 0, 3))


def convolve_labelled(conv: keras.Layer, pixels: Tensor, labels: Tensor) -> Tensor:
    """`conv` without its bias, over [glyphs, side, side] pixels and constant planes of labels.

    The planes add to each pixel the sum of those taps that fall inside the grid.
    """
    side, kernel = pixels.shape[1], tf.convert_to_tensor(conv.kernel)
    reached = np.arange(side)[:, None] + np.arange(winograd.TAPS) - winograd.TAPS // 2
    inside = np.float32((reached >= 0) & (reached < side))
    taps = tf.reshape(labels @ kernel[:, :, 1:], (winograd.TAPS**2, -1))
    planes = tf.reshape(tf.matmul(np.kron(inside, inside), taps), (side, side, -1, conv.filters))
    return planes + swap_layout(tf.nn.conv2d(pixels[..., None], kernel[:, :, :1], 1, "SAME"))


def run(layers: Sequence[keras.Layer], grid: Tensor, bias: Tensor = None) -> Tensor:
    """The layers' output for `grid + bias`. A bias waits, since instance norm would undo it."""
    for layer in layers:
        if isinstance(layer, keras.layers.GroupNormalization):
            ones = tf.ones(tf.reduce_prod(tf.shape(grid)[2:]))
            normal, _, _ = tf.compat.v1.nn.fused_batch_norm(
                _as_planes(grid), ones, tf.zeros_like(ones), epsilon=layer.epsilon
            )
            grid, bias = _from_planes(normal, grid), None
        elif isinstance(layer, keras.layers.MaxPool2D):
            grid = _from_planes(tf.nn.max_pool2d(_as_planes(grid), 2, 2, "VALID"), grid)
        else:
            grid, bias = _plus(grid, bias), None
            if isinstance(layer, keras.layers.Conv2D):
                grid, bias = winograd.convolve(grid, layer.kernel), layer.bias
            else:
                grid = tf.nn.relu(grid)
    return _plus(grid, bias)


def _plus(grid: Tensor, bias: Tensor) -> Tensor:
    return grid if bias is None else tf.nn.bias_add(grid, bias)


def _as_planes(grid: Tensor) -> Tensor:
    """One image, with a channel for each channel of each glyph."""
    return tf.reshape(grid, (1, *grid.shape[:2], -1))


def _from_planes(planes: Tensor, like: Tensor) -> Tensor:
    return tf.reshape(planes, (*planes.shape[1:3], -1, like.shape[-1]))
