"""Attention from the glyphs being drawn to the glyphs observed."""

from collections.abc import Callable
from typing import Any

import keras
from keras import ops

from glyphvae.model.tensors import Shape, Tensor


@ops.custom_gradient
def attend(query: Tensor, key: Tensor, value: Tensor) -> tuple[Tensor, Callable[..., Any]]:
    """`softmax(query @ key.T) @ value`, whose gradient makes one pass over the scores, not four."""
    scores = ops.matmul(query, _transposed(key))
    weights = ops.ones_like(scores) if scores.shape[-1] == 1 else ops.softmax(scores)
    read = ops.matmul(weights, value)

    def gradients(upstream: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        # The softmax subtracts each row's weighted mean, which is known from the small tensors.
        mean = ops.sum(upstream * read, axis=-1, keepdims=True)
        slopes = weights * ops.matmul(
            _beside(upstream, -mean), _transposed(_beside(value, ops.ones_like(value[..., :1])))
        )
        return (
            ops.matmul(slopes, key),
            _transposed(ops.matmul(_transposed(query), slopes)),
            _transposed(ops.matmul(_transposed(upstream), weights)),
        )

    return read, gradients


def _beside(channels: Tensor, more: Tensor) -> Tensor:
    return ops.concatenate([channels, more], axis=-1)


def _transposed(matrices: Tensor) -> Tensor:
    return ops.swapaxes(matrices, 2, 3)


@keras.saving.register_keras_serializable("glyphvae")
class SetAttention(keras.layers.Layer):
    """A residual cross-attention block over a masked set, which may be empty.

    Keras's MultiHeadAttention masks and scales the whole score matrix, which on a CPU costs more
    than its products do. Here the mask rides in one more channel of the keys.

    Args:
        heads: Number of heads.
        head_size: Channels a head.

    Shapes:
        [fonts, queries, channels], memory [fonts, items, any] and booleans [fonts, items] give
        [fonts, queries, channels].

    Example:
        >>> visible = ops.ones((1, 9), "bool")
        >>> SetAttention(2, 8)(ops.ones((1, 4, 16)), ops.ones((1, 9, 6)), visible).shape
        TensorShape([1, 4, 16])
    """

    def __init__(self, heads: int, head_size: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.heads = heads
        self.head_size = head_size

    def build(self, queries_shape: Shape, memory_shape: Shape, visible_shape: Shape) -> None:
        self.norm = keras.layers.RMSNormalization()
        self.query = keras.layers.Dense(self.heads * (self.head_size - 1), use_bias=False)
        self.key = keras.layers.Dense(self.heads * (self.head_size - 1), use_bias=False)
        self.value = keras.layers.Dense(self.heads * self.head_size, use_bias=False)
        self.merge = keras.layers.Dense(
            queries_shape[-1], use_bias=False, kernel_initializer="zeros"
        )
        for layer in (self.norm, self.query):
            layer.build(queries_shape)
        for layer in (self.key, self.value):
            layer.build(memory_shape)
        self.merge.build((None, self.heads * self.head_size))

    def call(self, queries: Tensor, memory: Tensor, visible: Tensor) -> Tensor:
        shown = ops.cast(visible, memory.dtype)[..., None]
        query = self._by_head(self.query(self.norm(queries)))
        key = self._by_head(self.key(memory) * self.head_size**-0.5)
        penalty = ops.tile((shown[:, None] - 1) * 1e4, (1, self.heads, 1, 1))
        read = attend(
            _beside(query, ops.ones_like(query[..., :1])),
            _beside(key, penalty),
            self._by_head(self.value(memory) * shown),
        )
        joined = (*ops.shape(queries)[:2], self.heads * self.head_size)
        return queries + self.merge(ops.reshape(ops.swapaxes(read, 1, 2), joined))

    def _by_head(self, x: Tensor) -> Tensor:
        shape = (*ops.shape(x)[:2], self.heads, x.shape[-1] // self.heads)
        return ops.swapaxes(ops.reshape(x, shape), 1, 2)

    def compute_output_shape(
        self, queries_shape: Shape, memory_shape: Shape, visible_shape: Shape
    ) -> Shape:
        return queries_shape

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"heads": self.heads, "head_size": self.head_size}
