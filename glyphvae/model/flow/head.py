"""From tokens to pixels."""

from typing import Any

import keras
from keras import ops

from glyphvae.model.flow.conv_block import ConvBlock
from glyphvae.model.flow.linear import Linear
from glyphvae.model.flow.parts import convolution, normalised
from glyphvae.model.flow.sizes import Sizes
from glyphvae.model.flow.stem import TOKENS_A_SIDE
from glyphvae.model.tensors import Tensor, depth_to_space


class Head(keras.layers.Layer):
    """Tokens, a `Stem`'s grid and each glyph's style give [glyphs, 128, 128, 1]."""

    def __init__(self, sizes: Sizes, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.split, self.skip = Linear(sizes.token, 4 * sizes.fine), Linear(sizes.fine, sizes.fine)
        self.first, self.second = (ConvBlock(sizes.fine, sizes.style) for _ in range(2))
        self.finer = Linear(sizes.fine, 4 * sizes.finest)
        self.third = ConvBlock(sizes.finest, sizes.style)
        self.pixels = convolution(sizes.finest, 4 * 4, zeroed=True)
        self.built = True

    def call(self, tokens: Tensor, grid: Tensor, style: Tensor) -> Tensor:
        coarse = ops.reshape(tokens, (-1, TOKENS_A_SIDE, TOKENS_A_SIDE, tokens.shape[-1]))
        fine = depth_to_space(self.split(normalised(coarse)), 2) + self.skip(grid)
        fine = self.second(self.first(fine, style), style)
        finest = self.third(depth_to_space(self.finer(normalised(fine)), 2), style)
        return depth_to_space(self.pixels(finest), 4)
