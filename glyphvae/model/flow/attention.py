"""Attention whose queries and keys are normalised head by head."""

from typing import Any, NamedTuple

import keras
from keras import ops

from glyphvae.model.flow.linear import Linear
from glyphvae.model.flow.parts import normalised
from glyphvae.model.tensors import Tensor


class Memory(NamedTuple):
    """What is attended to, ready for any number of queries.

    `keys` are [groups, heads, size, items] and `values` [groups, heads, items, size]. `visible` is
    [groups, items], or None if no item is padding.
    """

    keys: Tensor
    values: Tensor
    visible: Tensor = None


class Attention(keras.layers.Layer):
    """From [..., channels] to the items of a `Memory`, whose groups share out the queries in order.

    Args:
        sharpness: The first log of each head's factor on its scores.
        zeroed: Whether it starts by giving zeros.

    Example:
        >>> layer = Attention(32, heads=4)
        >>> layer(ops.ones((6, 64, 32)), layer.remember(ops.ones((2, 10, 32)))).shape
        TensorShape([6, 64, 32])
    """

    def __init__(
        self, channels: int, heads: int, sharpness: float = 0, zeroed: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.heads, self.size = heads, channels // heads
        self.query, self.key_value = Linear(channels, channels), Linear(channels, 2 * channels)
        self.out = Linear(channels, channels, zeroed)
        start = keras.initializers.Constant(sharpness)
        self.sharpness = self.add_weight((heads,), start, name="log_scale")
        self.built = True

    def remember(self, items: Tensor, visible: Tensor = None) -> Memory:
        """`items` are [groups, items, channels]."""
        keys, values = (self._by_head(x, items) for x in ops.split(self.key_value(items), 2, -1))
        keys, values = ops.transpose(normalised(keys), (0, 2, 3, 1)), ops.swapaxes(values, 1, 2)
        return Memory(keys, values, visible)

    def call(self, x: Tensor, memory: Memory) -> Tensor:
        factors = ops.exp(self.sharpness)[:, None] * self.size**-0.5
        queries = normalised(self._by_head(self.query(x), memory.keys)) * factors
        scores = ops.matmul(ops.swapaxes(queries, 1, 2), memory.keys)
        if memory.visible is not None:
            scores += ops.cast(ops.where(memory.visible, 0.0, -1e9), scores.dtype)[:, None, None]
        seen = ops.swapaxes(ops.matmul(ops.softmax(scores), memory.values), 1, 2)
        return self.out(ops.reshape(seen, ops.shape(x)))

    def _by_head(self, x: Tensor, like: Tensor) -> Tensor:
        """[groups, items, heads, size], in as many groups as `like` has."""
        return ops.reshape(x, (ops.shape(like)[0], -1, self.heads, self.size))
