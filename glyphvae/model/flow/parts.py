"""Keras's own layers as this network starts them, and its normalisation."""

import keras
from keras import ops

from glyphvae.model.tensors import Tensor


def initializer(zeroed: bool) -> keras.Initializer:
    """A residual branch ends in a `zeroed` layer, so that a new network is shallow."""
    if zeroed:
        return keras.initializers.Zeros()
    return keras.initializers.VarianceScaling(1 / 3, "fan_in", "uniform")


def convolution(inputs: int, outputs: int, zeroed: bool = False) -> keras.Layer:
    layer = keras.layers.Conv2D(
        outputs,
        3,
        padding="same",
        data_format="channels_last",
        kernel_initializer=initializer(zeroed),
    )
    layer.build((None, None, None, inputs))
    return layer


def embedding(characters: int, size: int) -> keras.Layer:
    layer = keras.layers.Embedding(characters, size, keras.initializers.RandomNormal(stddev=1.0))
    layer.build()
    return layer


def normalised(x: Tensor) -> Tensor:
    """Layer normalisation with nothing learned, worked out in float32."""
    exact = ops.cast(x, "float32")
    centred = exact - ops.mean(exact, axis=-1, keepdims=True)
    variance = ops.mean(ops.square(centred), axis=-1, keepdims=True)
    return ops.cast(centred * ops.rsqrt(variance + 1e-5), x.dtype)


def modulated(x: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
    return ops.cast(normalised(x), scale.dtype) * (1 + scale) + shift


def gelu(x: Tensor) -> Tensor:
    return ops.gelu(x, approximate=True)
