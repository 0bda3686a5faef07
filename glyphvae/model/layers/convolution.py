"""The attentive networks' convolution, with a faster gradient for small grids on a CPU."""

from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf

from glyphvae.model.tensors import Tensor

# In bfloat16, oneDNN finds a kernel's gradient at half its usual rate when rows are this short.
_SHORT_ROW = 8


class Conv2D(keras.layers.Conv2D):
    """Keras's layer with "same" padding. Model files list its weights under the class's name."""

    def __init__(self, filters: int, size: int = 3, strides: int = 1, **kwargs: Any) -> None:
        super().__init__(filters, size, strides, "same", **kwargs)

    def call(self, x: Tensor) -> Tensor:
        small = self.kernel_size == (3, 3) and self.strides == (1, 1) and x.shape[2] <= _SHORT_ROW
        if small and self.compute_dtype == "bfloat16" and not tf.config.get_visible_devices("GPU"):
            return convolve(self.activation, x, *map(tf.convert_to_tensor, self.weights))
        return super().call(x)


def convolve(activation: Callable[[Tensor], Tensor], x: Tensor, *weights: Tensor) -> Tensor:
    """Applies a 3 × 3 kernel, any bias, and an activation that is linear on each side of zero."""

    @tf.custom_gradient
    def layer(x: Tensor, kernel: Tensor, *bias: Tensor) -> tuple[Tensor, Callable[..., Any]]:
        y = tf.nn.conv2d(x, kernel, 1, "SAME")
        y = activation(tf.nn.bias_add(y, *bias) if bias else y)

        def gradients(upstream: Tensor) -> list[Tensor]:
            # The slope at the output is the slope at the input, so oneDNN can fuse the layer's ops.
            with tf.GradientTape() as tape:
                tape.watch(y)
                again = activation(y)
            upstream = tape.gradient(again, y, upstream)
            return [
                tf.nn.conv2d_transpose(upstream, kernel, tf.shape(x), 1),
                _kernel_gradient(x, upstream),
                *[tf.raw_ops.BiasAddGrad(out_backprop=upstream) for _ in bias],
            ]

        return y, gradients

    return layer(x, *weights)


def _kernel_gradient(x: Tensor, upstream: Tensor) -> Tensor:
    """As a forward convolution, whose channels are the batch and whose rows are the channels."""
    _, height, width, channels = x.shape
    by_glyph = tf.transpose(tf.reshape(x, (-1, height * width * channels)))
    volume = tf.reshape(by_glyph, (1, height, width, channels, -1))
    padded = tf.pad(volume, ((0, 0), (1, 1), (1, 1), (0, 0), (0, 0)))
    taps = tf.expand_dims(tf.transpose(upstream, (1, 2, 0, 3)), 2)
    return tf.squeeze(tf.nn.conv3d(padded, taps, [1] * 5, "VALID"), 0)
