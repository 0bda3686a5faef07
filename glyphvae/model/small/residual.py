"""The residual block of the attentive networks."""

from typing import Any

import keras
from keras import ops

from glyphvae.model.tensors import Shape, Tensor


def conv(filters: int, size: int = 3, strides: int = 1, **kwargs: Any) -> keras.layers.Conv2D:
    return keras.layers.Conv2D(filters, size, strides, "same", **kwargs)


@keras.saving.register_keras_serializable("glyphvae")
class Residual(keras.layers.Layer):
    """`x + second(relu(first(x)))`, starting as the identity.

    Args:
        hidden_units: Channels between the two layers.
        kernel_sizes: The sides of two convolutions over [n, h, w, channels], or None for two
            dense layers after a normalisation.

    Example:
        >>> Residual(32, (3, 1))(ops.ones((2, 8, 8, 16))).shape
        TensorShape([2, 8, 8, 16])
    """

    def __init__(
        self, hidden_units: int, kernel_sizes: tuple[int, int] | None = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.hidden_units = hidden_units
        self.kernel_sizes = kernel_sizes

    def build(self, input_shape: Shape) -> None:
        hidden, channels = self.hidden_units, input_shape[-1]
        if self.kernel_sizes is None:
            self.branch = [
                keras.layers.RMSNormalization(),
                keras.layers.Dense(hidden, "relu"),
                keras.layers.Dense(channels, kernel_initializer="zeros"),
            ]
        else:
            first, second = self.kernel_sizes
            self.branch = [
                conv(hidden, first, activation="relu"),
                conv(channels, second, use_bias=False, kernel_initializer="zeros"),
            ]
        for layer in self.branch:
            layer.build(input_shape)
            input_shape = layer.compute_output_shape(input_shape)

    def call(self, x: Tensor) -> Tensor:
        change = x
        for layer in self.branch:
            change = layer(change)
        return ops.add(x, change)

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return input_shape

    def get_config(self) -> dict[str, Any]:
        config = {"hidden_units": self.hidden_units, "kernel_sizes": self.kernel_sizes}
        return super().get_config() | config
