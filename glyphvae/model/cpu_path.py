"""Runs the paper's convolutional layers the way that is fastest on a CPU.

The layers hold the weights and define the result. Here grids are [height, width, glyphs, channels].
"""

from collections.abc import Callable, Iterator, Sequence

import keras
import numpy as np
import tensorflow as tf

from glyphvae.model import winograd
from glyphvae.model.layers.hyper_conv_transpose import HyperConvTranspose
from glyphvae.model.tensors import Tensor
from glyphvae.presets import Preset

# With fewer channels, the transforms cost more than they save.
_LEAST_WIDTH = 0.5


def suits(preset: Preset, dtype: str = "float32") -> bool:
    """A GPU's library has its own Winograd, and bfloat16 is too coarse for it."""
    wide = preset.architecture == "convolutional" and preset.width >= _LEAST_WIDTH
    return wide and dtype == "float32" and not tf.config.get_visible_devices("GPU")


def swap_layout(grid: Tensor, back: bool = False) -> Tensor:
    """From Keras's [glyphs, height, width, channels], or back to it."""
    return tf.transpose(grid, (2, 0, 1, 3) if back else (1, 2, 0, 3))


def encode(layers: Sequence[keras.Layer], rasters: Tensor, embedded: Tensor) -> Tensor:
    """The layers' output for each font's glyphs, each beside its embedding as constant planes."""

    @tf.recompute_grad
    def features(pixels: Tensor, labels: Tensor, *shared: Tensor) -> Tensor:
        weights = iter(shared)
        grid, bias = _convolve_labelled(pixels, labels, next(weights)), next(weights)
        return swap_layout(_run(layers[1:], weights, grid, bias), back=True)

    shared = _weights(layers)
    return _font_by_font(lambda font: features(*font, *shared), (rasters, embedded))


def decode(
    transposed: Sequence[HyperConvTranspose],
    refiners: Sequence[keras.Sequential],
    seeds: Tensor,
    z: Tensor,
) -> Tensor:
    """Takes [fonts, glyphs, h, w, channels] through each pair of layers, to one channel."""
    shared = [_weights([refiner]) for refiner in refiners]

    def draw(font: tuple[Tensor, list[tuple[Tensor, Tensor]]]) -> Tensor:
        grid = swap_layout(font[0])
        for layer, refiner, own, common in zip(transposed, refiners, font[1], shared, strict=True):
            grid = _block(layer.strides, refiner.layers)(grid, *own, *common)
        return tf.squeeze(swap_layout(grid, back=True), -1)

    return _font_by_font(draw, (seeds, [layer.generate(z) for layer in transposed]))


def _font_by_font(work: Callable[..., Tensor], fonts: tuple) -> Tensor:
    """Holds one font's grids at a time, if `work` runs again for its gradient.

    Inside a loop, `tf.recompute_grad` serves arguments but not variables, so weights are passed.
    """
    # Under a tape, a loop would otherwise keep every font's grids in case they are needed.
    tf.compat.v1.experimental.output_all_intermediates(False)
    try:
        return tf.map_fn(work, fonts, fn_output_signature=tf.float32, parallel_iterations=1)
    finally:
        tf.compat.v1.experimental.output_all_intermediates(None)


def _block(strides: int, layers: Sequence[keras.Layer]) -> Callable[..., Tensor]:
    @tf.recompute_grad
    def block(grid: Tensor, kernel: Tensor, bias: Tensor, *weights: Tensor) -> Tensor:
        enlarged = winograd.convolve_transposed(grid, kernel, strides)
        return _run(layers, iter(weights), enlarged, bias)

    return block


def _weights(layers: Sequence[keras.Layer]) -> list[Tensor]:
    return [tf.convert_to_tensor(weight) for layer in layers for weight in layer.weights]


def _convolve_labelled(pixels: Tensor, labels: Tensor, kernel: Tensor) -> Tensor:
    """A constant plane adds to each pixel those of its taps that fall inside the grid."""
    side, filters = pixels.shape[1], kernel.shape[-1]
    reached = np.arange(side)[:, None] + np.arange(winograd.TAPS) - winograd.TAPS // 2
    inside = np.float32((reached >= 0) & (reached < side))
    taps = tf.reshape(labels @ kernel[:, :, 1:], (winograd.TAPS**2, -1))
    planes = tf.reshape(tf.matmul(np.kron(inside, inside), taps), (side, side, -1, filters))
    return planes + swap_layout(tf.nn.conv2d(pixels[..., None], kernel[:, :, :1], 1, "SAME"))


def _run(
    layers: Sequence[keras.Layer], weights: Iterator[Tensor], grid: Tensor, bias: Tensor
) -> Tensor:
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
                grid, bias = winograd.convolve(grid, next(weights)), next(weights)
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
