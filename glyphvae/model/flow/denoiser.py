"""The decoder."""

from typing import Any

import keras
from keras import ops

from glyphvae.model.flow import features
from glyphvae.model.flow.attention import Memory
from glyphvae.model.flow.block import Block
from glyphvae.model.flow.canvas import SIZE
from glyphvae.model.flow.head import Head
from glyphvae.model.flow.linear import Linear
from glyphvae.model.flow.mlp import Mlp
from glyphvae.model.flow.parts import embedding
from glyphvae.model.flow.sizes import Sizes
from glyphvae.model.flow.stem import TOKENS, Stem
from glyphvae.model.flow.wiener_filter import WienerFilter
from glyphvae.model.tensors import Tensor, Tensors, each_glyph, merge_fonts


class Denoiser(keras.layers.Layer):
    """Guesses the glyphs under noise. Every other block looks at the given glyphs.

    Shapes:
        Noisy canvases [fonts, n, 128, 128], with their noise's levels, ids and metrics, a style and
        what `remember` made of it, give fields of the same shape. The expected glyph is a field's
        tanh, and its outline the field's zero level.
    """

    def __init__(self, sizes: Sizes, characters: int, latent: int, depth: int, **kwargs: Any):
        super().__init__(**kwargs | {"autocast": False})
        size = sizes.style
        self.characters, self.latent = embedding(characters, size), Linear(latent, size)
        self.boxes = Mlp(features.OF_METRICS, size, size)
        self.noise = Mlp(features.OF_NOISE, size, size)
        self.change = Mlp(features.OF_CHANGE, size, size)
        self.mix = Mlp(size, 2 * size, size)
        self.filter, self.stem = WienerFilter(), Stem(sizes)
        self.blocks = [Block(sizes, looks=number % 2 == 0) for number in range(depth)]
        self.head = Head(sizes)
        self.built = True

    def remember(self, style: Tensors) -> list[Memory]:
        """The keys and values for each block that looks: the same for every glyph and step."""
        visible = ops.repeat(style["visible"], TOKENS, axis=1) if "visible" in style else None
        looking = [block.to_given for block in self.blocks if block.to_given]
        return [attention.remember(style["tokens"], visible) for attention in looking]

    def call(
        self,
        noisy: Tensor,
        levels: Tensor,
        ids: Tensor,
        metrics: Tensor,
        style: Tensors,
        given: list[Memory],
    ) -> Tensor:
        font = 0.5 * self.latent(style["z"]) + self.change(features.of_change(style["change"]))
        own = 0.3 * self.characters(ids) + self.boxes(features.of_metrics(metrics))
        own = merge_fonts(own + self.noise(features.of_noise(levels)) + font[:, None])
        own += self.mix(own)
        seeing = ops.reshape(each_glyph(style["seeing"][:, None], ids), (-1, 1, 1))

        grid, tokens = self.stem(1.5 * self.filter(noisy, levels), metrics, own)
        for number, block in enumerate(self.blocks):
            tokens = block(tokens, own, given[number // 2], seeing)
        fields = 2 * ops.cast(self.head(tokens, grid, own), "float32")
        return ops.reshape(fields, (*ops.shape(ids), SIZE, SIZE))
