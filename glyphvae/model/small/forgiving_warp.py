"""The training-only warp that keeps glyphs crisp."""

from typing import Any

import keras
import numpy as np
from keras import ops

from glyphvae.model.small.networks import SIZE
from glyphvae.model.small.residual import conv
from glyphvae.model.tensors import Shape, Tensor, merge_fonts, shrink, space_to_depth, split_fonts

_GRID = 8
_SIZE_COST, _ROUGHNESS_COST = 0.15, 0.5
_ANCHOR_WEIGHT, _ANCHOR_BLOCK = 6.0, 4
# Coarse errors, as shares of the target's ink, at which surprise starts and stops growing.
_USUAL_MISS, _COMPLETE_MISS, _MOST_SURPRISE = 0.15, 0.65, 16.0
# [SIZE, _GRID]: linear interpolation from the flow's grid to pixels.
_SPREAD = np.stack(
    [np.interp(np.arange(SIZE), np.linspace(0, SIZE - 1, _GRID), knot) for knot in np.eye(_GRID)], 1
).astype(np.float32)


@keras.saving.register_keras_serializable("glyphvae")
class ForgivingWarp(keras.layers.Layer):
    """Moves a prediction's strokes onto the target's, by a smooth flow that has a price.

    A decoder unsure where a stroke lies hedges with a smear. When the likelihood is taken after
    this warp, a sharp stroke slightly out of place costs less than the smear.

    Shapes:
        Logits and target ink, both [fonts, glyphs, 64, 64], give the warped logits and the flow's
        cost in nats, [fonts, glyphs].
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"autocast": False})
        self.flow = [
            conv(48, 3, strides=2, activation="relu"),
            conv(48, 3, activation="relu"),
            conv(48, 3, activation="relu"),
            conv(2, 3, kernel_initializer="zeros"),
        ]

    def build(self, logits_shape: Shape, target_shape: Shape) -> None:
        shape: Shape = (None, SIZE // 4, SIZE // 4, 32)
        for layer in self.flow:
            layer.build(shape)
            shape = layer.compute_output_shape(shape)

    def call(self, logits: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        pair = (ops.sigmoid(ops.stop_gradient(logits)), target)
        flow = ops.concatenate([space_to_depth(merge_fonts(x)[..., None], 4) for x in pair], -1)
        for layer in self.flow:
            flow = layer(flow)
        flow = ops.cast(flow, "float32")
        cost = _SIZE_COST * ops.sum(flow**2, axis=(1, 2, 3))
        for axis in (1, 2):
            cost += _ROUGHNESS_COST * ops.sum(ops.diff(flow, axis=axis) ** 2, axis=(1, 2, 3))
        down, across = (
            ops.matmul(_SPREAD, ops.matmul(f, _SPREAD.T)) for f in ops.unstack(flow, axis=-1)
        )
        warped = displace(merge_fonts(logits), down, across)
        return split_fonts(warped, logits), split_fonts(cost, logits)


def anchor(ink: Tensor, target: Tensor) -> Tensor:
    """A coarse tie to the target, which stops the unwarped `ink` from drifting or bending.

    Surprise slackens it, but in the gradient only, so that a worse glyph still costs more.
    """
    cost = _ANCHOR_WEIGHT * _coarse_energy(ink - target)
    slackened = cost / surprise(ink, target)
    return slackened + ops.stop_gradient(cost - slackened)


def surprise(ink: Tensor, target: Tensor) -> Tensor:
    """1 for each glyph that is roughly in place, and more for one that missed, such as a swash.

    No sharp guess could match such a glyph, so holding the guess to it would only teach a smear.
    """
    miss = _coarse_energy(ink - target) / (_coarse_energy(target) + 1)
    share = ops.clip((miss - _USUAL_MISS) / (_COMPLETE_MISS - _USUAL_MISS), 0, 1)
    return ops.stop_gradient(1 + (_MOST_SURPRISE - 1) * share)


def _coarse_energy(rasters: Tensor) -> Tensor:
    return ops.sum(ops.square(shrink(rasters, _ANCHOR_BLOCK)), axis=-1)


def displace(images: Tensor, down: Tensor, across: Tensor) -> Tensor:
    """Samples each [SIZE, SIZE] image bilinearly, at every pixel's position plus its offset."""
    pixels = np.arange(SIZE, dtype=np.float32)
    y = ops.clip(down + pixels[:, None], 0, SIZE - 1.001)
    x = ops.clip(across + pixels, 0, SIZE - 1.001)
    row, column = ops.stop_gradient(ops.floor(y)), ops.stop_gradient(ops.floor(x))
    first = ops.arange(ops.shape(images)[0], dtype="int32")[:, None, None] * SIZE**2
    index = first + ops.cast(row * SIZE + column, "int32")
    flat = ops.reshape(images, (-1,))
    a, b, c, d = (ops.take(flat, index + step, axis=0) for step in (0, 1, SIZE, SIZE + 1))
    upper, lower = a + (b - a) * (x - column), c + (d - c) * (x - column)
    return upper + (lower - upper) * (y - row)
