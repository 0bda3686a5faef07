"""Runs the paper's convolutional layers the way that is fastest on a CPU.

The layers hold the weights and define the result. Here grids are laid out as `winograd` has them.
"""

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import keras
import tensorflow as tf

from glyphvae.model.layers.hyper_conv_transpose import HyperConvTranspose
from glyphvae.model.paper import winograd
from glyphvae.model.paper.networks import ConvolutionalDecoder, PaperEncoder, convolve_labelled
from glyphvae.model.tensors import Tensor, merge_fonts
from glyphvae.presets import Preset

# With fewer channels, the transforms cost more than they save.
_LEAST_WIDTH = 0.5
_GLYPHS_AT_ONCE = 9


def suits(preset: Preset, dtype: str = "float32") -> bool:
    """A GPU's library has its own Winograd, and bfloat16 is too coarse for it."""
    wide = preset.architecture == "convolutional" and preset.width >= _LEAST_WIDTH
    return wide and dtype == "float32" and not tf.config.get_visible_devices("GPU")


class Encoder(PaperEncoder):
    def _features(self, rasters: Tensor, embedded: Tensor) -> Tensor:
        *convolutional, flatten, dense = self.per_glyph.layers
        return dense(flatten(merge_fonts(_encode(convolutional, rasters, embedded))))


class Decoder(ConvolutionalDecoder):
    def _refined(self, grid: Tensor, z: Tensor, training: bool) -> Tensor:
        return _decode(self.transposed, self.refiners, grid, z, training)


def swap_layout(grid: Tensor, back: bool = False) -> Tensor:
    """From Keras's [glyphs, height, width, channels], or back to it."""
    side, channels, tile = grid.shape[1], grid.shape[-1], winograd.TILE
    if back:
        tiled = tf.reshape(grid, (side, tile, side // tile, -1, channels))
        return tf.reshape(tf.transpose(tiled, (3, 0, 2, 1, 4)), (-1, side, side, channels))
    tiled = tf.reshape(grid, (-1, side, side // tile, tile, channels))
    return tf.reshape(tf.transpose(tiled, (1, 3, 2, 0, 4)), (side, side, -1, channels))


def _encode(layers: Sequence[keras.Layer], rasters: Tensor, embedded: Tensor) -> Tensor:
    """The layers' output for each font's glyphs, each beside its embedding as constant planes."""

    @tf.recompute_grad
    def features(pixels: Tensor, labels: Tensor, *shared: Tensor) -> Tensor:
        weights = iter(shared)
        grid = swap_layout(convolve_labelled(pixels, labels, next(weights)))
        bias = next(weights)
        return swap_layout(_run(layers[1:], weights, grid, bias), back=True)

    shared = _weights(layers)
    return _one_by_one(lambda font: features(*font, *shared), (rasters, embedded))


def _decode(
    transposed: Sequence[HyperConvTranspose],
    refiners: Sequence[keras.Sequential],
    seeds: Tensor,
    z: Tensor,
    training: bool,
) -> Tensor:
    """Takes [fonts, glyphs, h, w, channels] through each pair of layers, to one channel."""
    own = [layer.generate(z) for layer in transposed]
    blocks = [_block(layer, refiner) for layer, refiner in zip(transposed, refiners, strict=True)]
    if training:
        return tf.squeeze(_one_by_one(functools.partial(_through, blocks), (seeds, own)), -1)
    # With no gradients to hold, the later blocks' grids are what takes memory.
    grids = _one_by_one(functools.partial(_through, blocks[:1]), (seeds, own[:1]))

    def finish(part: Tensor, font: Tensor) -> Tensor:
        weights = [(kernels[font], biases[font]) for kernels, biases in own[1:]]
        return _through(blocks[1:], (part, weights))

    return tf.squeeze(_in_parts(finish, grids), -1)


def _in_parts(work: Callable[[Tensor, Tensor], Tensor], grids: Tensor) -> Tensor:
    """Gives `work` a few glyphs and their font's index. oneDNN keeps code for each size of part."""
    fonts, glyphs = tf.unstack(tf.shape(grids)[:2])
    count = -(-glyphs // _GLYPHS_AT_ONCE)
    padded = tf.pad(grids, ((0, 0), (0, -glyphs % count), (0, 0), (0, 0), (0, 0)))
    parts = tf.reshape(padded, (fonts * count, -1, *grids.shape[2:]))
    done = _one_by_one(lambda part: work(*part), (parts, tf.range(fonts * count) // count))
    return tf.reshape(done, (fonts, -1, *done.shape[2:]))[:, :glyphs]


def _through(blocks: Sequence[Callable[..., Tensor]], font: tuple[Tensor, list[Any]]) -> Tensor:
    grid = swap_layout(font[0])
    for block, own in zip(blocks, font[1], strict=True):
        grid = block(grid, *own)
    return swap_layout(grid, back=True)


def _one_by_one(work: Callable[..., Tensor], items: tuple) -> Tensor:
    """Holds one item's grids at a time, if `work` runs again for its gradient.

    Inside a loop, `tf.recompute_grad` serves arguments but not variables, so weights are passed.
    """
    # Under a tape, a loop would otherwise keep every item's grids in case they are needed.
    tf.compat.v1.experimental.output_all_intermediates(False)
    try:
        return tf.map_fn(work, items, fn_output_signature=tf.float32, parallel_iterations=1)
    finally:
        tf.compat.v1.experimental.output_all_intermediates(None)


def _block(transposed: HyperConvTranspose, refiner: keras.Sequential) -> Callable[..., Tensor]:
    """A function of a grid and its font's kernel and bias."""

    @tf.recompute_grad
    def block(grid: Tensor, kernel: Tensor, bias: Tensor, *weights: Tensor) -> Tensor:
        enlarged = winograd.convolve_transposed(grid, kernel, transposed.strides)
        return _run(refiner.layers, iter(weights), enlarged, bias)

    shared = _weights([refiner])
    return lambda *own: block(*own, *shared)


def _weights(layers: Sequence[keras.Layer]) -> list[Tensor]:
    return [tf.convert_to_tensor(weight) for layer in layers for weight in layer.weights]


def _run(
    layers: Sequence[keras.Layer], weights: Iterator[Tensor], grid: Tensor, bias: Tensor
) -> Tensor:
    """The layers' output for `grid + bias`. A bias waits, since instance norm would undo it."""
    for layer in layers:
        if isinstance(layer, keras.layers.GroupNormalization):
            # One image, with a channel for each channel of each glyph.
            ones = tf.ones(tf.reduce_prod(tf.shape(grid)[2:]))
            planes = tf.reshape(grid, (1, *grid.shape[:2], -1))
            normal, _, _ = tf.compat.v1.nn.fused_batch_norm(
                planes, ones, tf.zeros_like(ones), epsilon=layer.epsilon
            )
            grid, bias = tf.reshape(normal, (*grid.shape[:2], -1, grid.shape[-1])), None
        elif isinstance(layer, keras.layers.MaxPool2D):
            grid = _pooled(grid)
        else:
            grid, bias = _plus(grid, bias), None
            if isinstance(layer, keras.layers.Conv2D):
                grid, bias = _convolve(grid, next(weights)), next(weights)
            else:
                grid = tf.nn.relu(grid)
    return _plus(grid, bias)


def _pooled(grid: Tensor) -> Tensor:
    """The maximum of each 2 × 2. Two tiles become one, so their columns are dealt again."""
    side, channels = grid.shape[0] // 2, grid.shape[-1]
    pooled = tf.nn.max_pool2d(tf.reshape(grid, (1, 2 * side, winograd.TILE, -1)), 2, 2, "VALID")
    halves = tf.reshape(pooled, (side, 2, side // winograd.TILE, 2, -1))
    return tf.reshape(tf.transpose(halves, (0, 3, 1, 2, 4)), (side, side, -1, channels))


def _convolve(grid: Tensor, kernel: Tensor) -> Tensor:
    """For a single filter, the transforms cost more than they save."""
    if kernel.shape[-1] > 1:
        return winograd.convolve(grid, kernel)
    return swap_layout(tf.nn.conv2d(swap_layout(grid, back=True), kernel, 1, "SAME"))


def _plus(grid: Tensor, bias: Tensor) -> Tensor:
    return grid if bias is None else tf.nn.bias_add(grid, bias)
