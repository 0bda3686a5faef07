"""From the given glyphs to a style."""

from typing import Any

import keras
from keras import ops

from glyphvae.model.flow import features
from glyphvae.model.flow.block import Block
from glyphvae.model.flow.canvas import BORDER
from glyphvae.model.flow.mlp import Mlp
from glyphvae.model.flow.parts import embedding, normalised
from glyphvae.model.flow.sizes import Sizes
from glyphvae.model.flow.stem import Stem
from glyphvae.model.tensors import Tensor, Tensors, merge_fonts, split_fonts

_BLOCKS = 2


class Encoder(keras.layers.Layer):
    """Reads each glyph alone, and pools their codes by a maximum, as the paper does (§4.2).

    Shapes:
        Ink [fonts, glyphs, 124, 124], with ids, metrics, their features and which are `visible`.
        They give z's `mean` and `log_variance`, `codes` [fonts, glyphs, style], and `tokens`
        [fonts, glyphs * 64, token].
    """

    def __init__(self, sizes: Sizes, characters: int, latent: int, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"autocast": False})
        self.characters = embedding(characters, sizes.style)
        self.boxes = Mlp(features.OF_METRICS, sizes.style, sizes.style)
        self.stem = Stem(sizes)
        self.blocks = [Block(sizes) for _ in range(_BLOCKS)]
        self.code = Mlp(sizes.token, sizes.token, sizes.style)
        self.posterior = Mlp(sizes.style, sizes.style, 2 * latent)
        self.built = True

    def call(
        self, rasters: Tensor, ids: Tensor, metrics: Tensor, described: Tensor, visible: Tensor
    ) -> Tensors:
        labels = merge_fonts(0.3 * self.characters(ids) + self.boxes(described))
        canvases = ops.pad(merge_fonts(rasters), [(0, 0), (BORDER, BORDER), (BORDER, BORDER)])
        _, tokens = self.stem(2 * canvases - 1, metrics, labels)
        for block in self.blocks:
            tokens = block(tokens, labels)
        tokens = normalised(tokens)
        codes = split_fonts(ops.cast(self.code(ops.mean(tokens, axis=1)), "float32"), ids)
        pooled = ops.max(ops.where(visible[..., None], codes, -1e9), axis=1)
        mean, log_spread = ops.split(ops.cast(self.posterior(pooled), "float32"), 2, axis=-1)
        return {
            "mean": mean,
            "log_variance": 2 * ops.clip(log_spread - 1, -6, 2),
            "codes": codes,
            "tokens": ops.reshape(tokens, (ops.shape(ids)[0], -1, tokens.shape[-1])),
        }
