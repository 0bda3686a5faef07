"""From pixels to tokens."""

from typing import Any

import keras
from keras import ops

from glyphvae.model.flow import features
from glyphvae.model.flow.canvas import SIZE
from glyphvae.model.flow.conv_block import ConvBlock
from glyphvae.model.flow.linear import Linear
from glyphvae.model.flow.sizes import Sizes
from glyphvae.model.tensors import Tensor, space_to_depth

TOKENS_A_SIDE = SIZE // (2 * features.CELL)
TOKENS = TOKENS_A_SIDE**2


class Stem(keras.layers.Layer):
    """Canvases [..., 128, 128], their metrics and their styles [glyphs, style] give two things.

    They are a grid [glyphs, 16, 16, fine], and float32 tokens [glyphs, 64, token].
    """

    def __init__(self, sizes: Sizes, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"autocast": False})
        self.patches = Linear(features.CELL**2, sizes.fine)
        self.places = Linear(features.OF_PLACES, sizes.fine)
        self.block = ConvBlock(sizes.fine, sizes.style)
        self.merge = Linear(4 * sizes.fine, sizes.token)
        self.styled = Linear(sizes.style, sizes.token)
        start = keras.initializers.RandomNormal(stddev=0.3)
        self.positions = self.add_weight(
            (TOKENS, sizes.token), start, name="embeddings", autocast=False
        )
        self.built = True

    def call(self, canvases: Tensor, metrics: Tensor, style: Tensor) -> tuple[Tensor, Tensor]:
        cells = space_to_depth(ops.reshape(canvases, (-1, SIZE, SIZE, 1)), features.CELL)
        grid = self.patches(cells) + 0.3 * self.places(features.of_places(metrics))
        grid = self.block(grid, style)
        tokens = ops.reshape(self.merge(space_to_depth(grid, 2)), (-1, *self.positions.shape))
        return grid, ops.cast(tokens + self.styled(style)[:, None], "float32") + self.positions
