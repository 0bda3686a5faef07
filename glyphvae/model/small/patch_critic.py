"""The training-only critic that sharpens corners and keeps strokes whole."""

from typing import Any

import keras
import numpy as np
from keras import ops

from glyphvae.model.small.networks import SIZE
from glyphvae.model.small.residual import conv
from glyphvae.model.tensors import Tensor, merge_fonts, space_to_depth, split_fonts

_BLUR = 0.5 * np.eye(SIZE) + 0.25 * (np.eye(SIZE, k=1) + np.eye(SIZE, k=-1))
_SHIFTS = np.stack([np.eye(SIZE, k=pixels, dtype=np.float32) for pixels in (-1, 0, 1, 2)])
_LEVEL, _CONTRAST = 0.42, 5.0


def _conv(filters: int, size: int, strides: int = 1) -> keras.Layer:
    return conv(filters, size, strides, activation="leaky_relu", kernel_initializer="he_normal")


@keras.saving.register_keras_serializable("glyphvae")
class PatchCritic(keras.layers.Layer):
    """Judges, patch by patch at two scales, whether a glyph was drawn by a designer.

    A likelihood rounds off whatever it is unsure of. The critic is told the glyph's planned form,
    so it can object to a round corner in one font and accept it in another.

    Shapes:
        Ink [fonts, glyphs, 64, 64] and codes [fonts, glyphs, n] give two tensors of logits,
        [fonts, glyphs, patches].
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.stem = _conv(24, 4, 2)
        self.stem.build((None, SIZE, SIZE, 1))
        self.stages = [
            [_conv(size, 3, 2), keras.layers.Dense(size), _conv(size, 3), keras.layers.Conv2D(1, 1)]
            for size in (48, 64)
        ]

    def call(self, ink: Tensor, codes: Tensor) -> list[Tensor]:
        # It sees what a tracer would. Shown the greys, it would teach the decoder to dither them.
        blur = ops.cast(_BLUR, ink.dtype)
        shape = ops.tanh(
            _CONTRAST * (ops.matmul(blur, ops.matmul(merge_fonts(ink), blur)) - _LEVEL)
        )
        x, verdicts = self._stem(shape), []
        for shrink, condition, mix, judge in self.stages:
            x = mix(shrink(x) + condition(merge_fonts(codes))[:, None, None])
            logits = ops.reshape(judge(x), (-1, x.shape[1] * x.shape[2]))
            verdicts.append(split_fonts(ops.cast(logits, "float32"), ink))
        return verdicts

    def _stem(self, shape: Tensor) -> Tensor:
        """The layer on 2 × 2 cells. On single pixels, its gradient takes twice as long."""
        cells = space_to_depth(ops.pad(shape, ((0, 0), (1, 1), (1, 1)))[..., None], 2)
        kernel, bias = (ops.cast(weight, shape.dtype) for weight in self.stem.weights)
        taps = ops.swapaxes(ops.reshape(kernel, (2, 2, 2, 2, -1)), 1, 2)
        grid = ops.conv(cells, ops.reshape(taps, (2, 2, 4, -1)))
        return self.stem.activation(ops.add(grid, bias))


def disbelief(verdicts: list[Tensor], real: bool) -> Tensor:
    """The cross-entropy of the verdicts against one label, [fonts, glyphs]."""
    return sum(ops.mean(ops.softplus(-v if real else v), axis=-1) for v in verdicts)


def jitter(ink: Tensor, dice: Tensor) -> Tensor:
    """Moves each font's glyphs by up to two pixels, as its random integer decides.

    Or the decoder learns to draw dotted lines that look solid at the critic's stride.
    """
    down, across = (
        ops.take(_SHIFTS, roll % len(_SHIFTS), axis=0)[:, None]
        for roll in (dice, dice // len(_SHIFTS))
    )
    return ops.matmul(down, ops.matmul(ink, across))
