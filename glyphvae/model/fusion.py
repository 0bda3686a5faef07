"""XLA for long chains of cheap ops. Its convolutions and products are slower than oneDNN's."""

import functools
from collections.abc import Callable
from typing import Any

import tensorflow as tf

from glyphvae.model.tensors import Tensor

_compiled = tf.function(jit_compile=True, autograph=False)


def fused(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Compiles a function of tensors. Its gradient runs it again, which beats keeping its steps."""
    forward = _compiled(function)

    @_compiled
    def backward(upstream: Tensor, *arguments: Tensor) -> Any:
        with tf.GradientTape() as tape:
            tape.watch(arguments)
            result = function(*arguments)
        return [tf.convert_to_tensor(g) for g in tape.gradient(result, arguments, upstream)]

    @functools.wraps(function)
    @tf.custom_gradient
    def both(*arguments: Tensor) -> tuple[Tensor, Callable[[Tensor], Any]]:
        # Unstopped, an outer tape would have the forward pass keep its steps after all.
        result = forward(*map(tf.stop_gradient, arguments))
        return result, lambda upstream: backward(upstream, *map(tf.stop_gradient, arguments))

    return both
