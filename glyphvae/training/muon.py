"""The Muon optimiser (Jordan et al., 2024), for convolutions as well as matrices."""

import math
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from glyphvae.model.tensors import Tensor
from glyphvae.training.moments import MomentOptimizer

_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
# The root mean square of a typical Adam update, so that one learning rate serves both.
_UPDATE_SIZE = 0.2


def _is_hidden_kernel(variable: keras.Variable) -> bool:
    shape = variable.shape
    return variable.name == "kernel" and min(math.prod(shape[:-1]), shape[-1]) >= 8


def orthogonalise(matrix: Tensor, dtype: str) -> Tensor:
    """Brings a matrix's singular values near 1, keeping its singular vectors."""
    tall, eye = matrix.shape[0] > matrix.shape[1], np.eye(min(matrix.shape), dtype=np.float32)
    # With x scaled, a + b·gram + c·gram² is (gram + inner)² + outer: two sums in place of four ops.
    a, b, c = _NEWTON_SCHULZ
    scale, inner = c**0.25, b / (2 * math.sqrt(c))
    inner, outer = (tf.cast(size * eye, dtype) for size in (inner, a - inner**2))
    x = tf.cast(matrix * (scale * tf.math.rsqrt(2 * tf.nn.l2_loss(matrix) + 1e-20)), dtype)
    for _ in range(5):
        root = tf.matmul(x, x, transpose_a=tall, transpose_b=not tall) + inner
        step = tf.matmul(root, root) + outer
        x = tf.matmul(x, step) if tall else tf.matmul(step, x)
    return tf.cast(x, matrix.dtype) * (1 / scale)


@keras.saving.register_keras_serializable("glyphvae")
class Muon(MomentOptimizer):
    """Orthogonalised momentum for kernels, and Adam for biases, embeddings and thin heads.

    `keras.optimizers.Muon` leaves convolution kernels to Adam, and they do most of the work here.
    """

    def __init__(
        self, learning_rate: float, momentum: float = 0.9, beta_2: float = 0.99, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.momentum, self.beta_2 = momentum, beta_2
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
        kept, second = self.moments_of(variable)
        if second is None:
            fresh = (1 - self.momentum) * gradient
            first = self.momentum * kept + fresh
            self.assign(kept, first)
            ahead = tf.reshape(self.momentum * first + fresh, (-1, first.shape[-1]))
            size = _UPDATE_SIZE * math.sqrt(max(ahead.shape))
            update = tf.reshape(orthogonalise(ahead, self.product_dtype), first.shape)
            self.assign_sub(variable, (learning_rate * size) * update)
        else:
            self.adam_step(gradient, variable, learning_rate, (self.momentum, self.beta_2))

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"momentum": self.momentum, "beta_2": self.beta_2}
