"""Two dense layers."""

from typing import Any

import keras

from glyphvae.model.flow.linear import Linear
from glyphvae.model.flow.parts import gelu
from glyphvae.model.tensors import Tensor


class Mlp(keras.layers.Layer):
    """[..., inputs] to [..., outputs], through a GELU. If `zeroed`, it starts by giving zeros."""

    def __init__(
        self, inputs: int, hidden: int, outputs: int, zeroed: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.up, self.down = Linear(inputs, hidden), Linear(hidden, outputs, zeroed)
        self.built = True

    def call(self, x: Tensor) -> Tensor:
        return self.down(gelu(self.up(x)))
