"""Where each character will stand."""

from typing import Any, NamedTuple

import keras
from keras import ops

from glyphvae.model.flow import features
from glyphvae.model.flow.attention import Attention
from glyphvae.model.flow.linear import Linear
from glyphvae.model.flow.mlp import Mlp
from glyphvae.model.flow.parts import embedding, normalised
from glyphvae.model.flow.sizes import PLANNER_HEADS
from glyphvae.model.tensors import Tensor, Tensors

_BLOCKS, _NUMBERS = 3, 5
_THINNEST = 0.01


class Forms(NamedTuple):
    """A mixture for each character: `log_shares` [fonts, n, forms], and the others [..., 5].

    The five numbers are those of `as_planned`.
    """

    log_shares: Tensor
    means: Tensor
    log_spreads: Tensor

    def metrics(self) -> Tensor:
        left, bottom, width, top, bearing = (self.means[..., n] for n in range(_NUMBERS))
        right, top = left + ops.maximum(width, _THINNEST), ops.maximum(top, bottom + _THINNEST)
        return ops.stack([left, bottom, right, top, right + bearing], axis=-1)


def as_planned(metrics: Tensor) -> Tensor:
    """Left, bottom, width, top and right bearing, which vary more independently than metrics do."""
    left, bottom, right, top, advance = ops.unstack(metrics, _NUMBERS, axis=-1)
    return ops.stack([left, bottom, right - left, top, advance - right], axis=-1)


class Planner(keras.layers.Layer):
    """Proposes a few boxes and advances for each character, by attending to the given glyphs.

    No gradient goes back into the encoder, whose codes are for drawing.

    Shapes:
        Ids [fonts, n] and a style, as `FlowModel` describes it, give `Forms`.
    """

    def __init__(self, size: int, characters: int, latent: int, forms: int, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"autocast": False})
        self.characters, self.given_characters = (embedding(characters, size) for _ in range(2))
        self.codes, self.latent = Linear(size, size), Linear(latent, size)
        self.boxes = Mlp(features.OF_METRICS, size, size)
        self.change = Mlp(features.OF_CHANGE, size, size)
        self.mix = Mlp(size, 2 * size, size)
        self.attentions = [Attention(size, PLANNER_HEADS) for _ in range(_BLOCKS)]
        self.mlps = [Mlp(size, 2 * size, size) for _ in range(_BLOCKS)]
        self.forms = Linear(size, forms * (1 + 2 * _NUMBERS), dtype="float32")
        self.form_count = forms
        self.built = True

    def notes_on(self, codes: Tensor, ids: Tensor, described: Tensor, dropout: Tensor) -> Tensor:
        """What it attends to of each given glyph. `dropout` is a factor on the codes."""
        codes = self.codes(dropout * normalised(ops.stop_gradient(codes)))
        notes = 0.5 * self.given_characters(ids) + codes + 3 * self.boxes(described)
        return ops.cast(normalised(notes + self.mix(normalised(notes))), "float32")

    def call(self, ids: Tensor, style: Tensors) -> Forms:
        font = self.latent(ops.stop_gradient(style["z"]))
        font += self.change(features.of_change(style["change"]))
        x = ops.cast(0.5 * self.characters(ids) + font[:, None], "float32")
        for attention, mlp in zip(self.attentions, self.mlps, strict=True):
            seen = attention(
                normalised(x), attention.remember(style["notes"], style.get("visible"))
            )
            x += style["seeing"][:, None, None] * ops.cast(seen, "float32")
            x += ops.cast(mlp(normalised(x)), "float32")
        shape = (*ops.shape(ids), self.form_count, 1 + 2 * _NUMBERS)
        forms = ops.reshape(self.forms(normalised(x)), shape)
        return Forms(
            log_shares=ops.log_softmax(forms[..., 0]),
            means=0.15 * forms[..., 1 : 1 + _NUMBERS],
            log_spreads=ops.maximum(0.5 * forms[..., 1 + _NUMBERS :] - 2.5, -5.3),
        )
