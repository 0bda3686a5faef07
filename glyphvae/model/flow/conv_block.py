"""A residual pair of convolutions, steered by a style."""

from typing import Any

import keras
from keras import ops

from glyphvae.model.flow.linear import Linear
from glyphvae.model.flow.parts import convolution, gelu, modulated
from glyphvae.model.tensors import Tensor


class ConvBlock(keras.layers.Layer):
    """A grid [glyphs, h, w, channels] and each glyph's [glyphs, style] give another such grid."""

    def __init__(self, channels: int, style: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.film = Linear(style, 2 * channels, zeroed=True)
        self.first = convolution(channels, channels)
        self.second = convolution(channels, channels, zeroed=True)
        self.built = True

    def call(self, grid: Tensor, style: Tensor) -> Tensor:
        scale, shift = ops.split(self.film(style)[:, None, None], 2, axis=-1)
        return grid + self.second(gelu(self.first(modulated(grid, scale, shift))))
