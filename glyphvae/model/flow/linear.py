"""A dense layer that is one plain matrix product."""

from typing import Any

import keras
from keras import ops

from glyphvae.model.flow.parts import initializer
from glyphvae.model.tensors import Tensor


class Linear(keras.layers.Layer):
    """Flattens the leading axes first, so that every runtime sees a product of two matrices.

    Args:
        inputs, outputs: The sizes of the last axis.
        zeroed: Whether the kernel starts at zero.
    """

    def __init__(self, inputs: int, outputs: int, zeroed: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.kernel = self.add_weight((inputs, outputs), initializer(zeroed), name="kernel")
        self.bias = self.add_weight((outputs,), "zeros", name="bias")
        self.built = True

    def call(self, x: Tensor) -> Tensor:
        inputs, outputs = self.kernel.shape
        rows = ops.matmul(ops.reshape(x, (-1, inputs)), self.kernel) + self.bias
        leading = x.shape[:-1]
        if sum(size is None for size in leading) > 1:
            leading = ops.shape(x)[:-1]
        return ops.reshape(rows, (*(-1 if size is None else size for size in leading), outputs))
