"""The Muon optimiser (Jordan et al., 2024), for convolutions as well as matrices."""

import math
from typing import Any

import keras
from keras import ops

from glyphvae.model.tensors import Tensor

_MOMENTUM, _SECOND_MOMENT = 0.9, 0.99
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
# The root mean square of a typical Adam update, so that one learning rate serves both.
_UPDATE_SIZE = 0.2


def _is_hidden_kernel(variable: keras.Variable) -> bool:
    shape = variable.shape
    return variable.name == "kernel" and min(math.prod(shape[:-1]), shape[-1]) >= 8


def orthogonalise(matrix: Tensor, dtype: str) -> Tensor:
    """Brings a matrix's singular values near 1, keeping its singular vectors."""
    if matrix.shape[0] > matrix.shape[1]:
        return ops.transpose(orthogonalise(ops.transpose(matrix), dtype))
    a, b, c = _NEWTON_SCHULZ
    x = ops.cast(matrix * ops.rsqrt(ops.sum(ops.square(matrix)) + 1e-20), dtype)
    for _ in range(5):
        gram = ops.matmul(x, ops.transpose(x))
        step = b * gram + c * ops.matmul(gram, gram) + a * ops.eye(x.shape[0], dtype=dtype)
        x = ops.matmul(step, x)
    return ops.cast(x, matrix.dtype)


@keras.saving.register_keras_serializable("glyphvae")
class Muon(keras.optimizers.Optimizer):
    """Orthogonalised momentum for kernels, and Adam for biases, embeddings and thin heads.

    `keras.optimizers.Muon` leaves convolution kernels to Adam, and they do most of the work here.
    """

    def __init__(self, learning_rate: float, **kwargs: Any) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.product_dtype = keras.config.dtype_policy().compute_dtype

    def build(self, variables: list[keras.Variable]) -> None:
        if self.built:
            return
        super().build(variables)
        self.first = [self.add_variable_from_reference(v, "momentum") for v in variables]
        self.second = [
            None if _is_hidden_kernel(v) else self.add_variable_from_reference(v, "velocity")
            for v in variables
        ]

    def update_step(self, gradient: Tensor, variable: Tensor, learning_rate: Tensor) -> None:
        index = self._get_variable_index(variable)
        first = _MOMENTUM * self.first[index] + (1 - _MOMENTUM) * gradient
        self.assign(self.first[index], first)
        if self.second[index] is None:
            ahead = ops.reshape(
                _MOMENTUM * first + (1 - _MOMENTUM) * gradient, (-1, first.shape[-1])
            )
            size = _UPDATE_SIZE * math.sqrt(max(ahead.shape))
            update = ops.reshape(orthogonalise(ahead, self.product_dtype), first.shape)
        else:
            second = _SECOND_MOMENT * self.second[index] + (1 - _SECOND_MOMENT) * gradient**2
            self.assign(self.second[index], second)
            step = ops.cast(self.iterations + 1, "float32")
            size = ops.sqrt(1 - _SECOND_MOMENT**step) / (1 - _MOMENTUM**step)
            update = first / (ops.sqrt(second) + 1e-8)
        self.assign_sub(variable, (learning_rate * size) * update)
