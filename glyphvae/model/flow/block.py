"""A transformer's block over one glyph's tokens."""

from typing import Any

import keras
from keras import ops

from glyphvae.model.flow.attention import Attention, Memory
from glyphvae.model.flow.linear import Linear
from glyphvae.model.flow.mlp import Mlp
from glyphvae.model.flow.parts import modulated, normalised
from glyphvae.model.flow.sizes import TOKEN_HEADS, Sizes
from glyphvae.model.tensors import Tensor


class Block(keras.layers.Layer):
    """Attention within a glyph, then to the given glyphs if it `looks`, then an MLP.

    Shapes:
        Tokens are [glyphs, 64, token] and stay float32 in any precision. The style is
        [glyphs, style]. `given` comes from `self.to_given.remember`, with a group for each font,
        and `seeing`, [glyphs, 1, 1], is 0 for a glyph that must do without it.
    """

    def __init__(self, sizes: Sizes, looks: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"autocast": False})
        self.film = Linear(sizes.style, 6 * sizes.token, zeroed=True)
        self.within = Attention(sizes.token, TOKEN_HEADS, zeroed=True)
        self.to_given = Attention(sizes.token, TOKEN_HEADS, 0.5, zeroed=True) if looks else None
        self.mlp = Mlp(sizes.token, 4 * sizes.token, sizes.token, zeroed=True)
        self.built = True

    def call(
        self, tokens: Tensor, style: Tensor, given: Memory | None = None, seeing: Tensor = None
    ) -> Tensor:
        *before_attention, attention_gate, scale, shift, mlp_gate = ops.split(
            self.film(style)[:, None], 6, axis=-1
        )
        own = modulated(tokens, *before_attention)
        attended = self.within(own, self.within.remember(own))
        tokens += ops.cast((1 + attention_gate) * attended, "float32")
        if self.to_given:
            tokens += seeing * ops.cast(self.to_given(normalised(tokens), given), "float32")
        mixed = self.mlp(modulated(tokens, scale, shift))
        return tokens + ops.cast((1 + mlp_gate) * mixed, "float32")
