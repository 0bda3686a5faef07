"""The transposed convolution whose filters are a function of the font (§3.1)."""

import math
from typing import Any

import keras
from keras import ops

from glyphvae.model.tensors import Shape, Tensor, depth_to_space


@keras.saving.register_keras_serializable("glyphvae")
class HyperConvTranspose(keras.layers.Layer):
    """Appendix A's T: a transposed convolution whose kernel and bias are MLPs of z.

    Padding is the paper's, which is PyTorch's: input pixel i reaches output pixel
    `i * strides + tap - (kernel_size - 1) // 2`. Keras's "same" padding is one pixel off from it.
    Padding is reduced where it would cut the output short.

    Args:
        filters: Output channels.
        kernel_size: The kernel's side, at least `strides`.
        strides: The factor by which the grid grows.
        hidden_units: The hidden width of the two MLPs.

    Shapes:
        [fonts, glyphs, h, w, channels] and z [fonts, latent] give
        [fonts, glyphs, h * strides, w * strides, filters].

    Example:
        >>> HyperConvTranspose(8)(ops.ones((2, 26, 4, 4, 16)), ops.ones((2, 32))).shape
        TensorShape([2, 26, 8, 8, 8])
    """

    def __init__(
        self,
        filters: int,
        kernel_size: int = 5,
        strides: int = 2,
        hidden_units: int = 128,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.filters = filters
        self.kernel_size = kernel_size
        self.strides = strides
        self.hidden_units = hidden_units

    def build(self, features_shape: Shape, z_shape: Shape) -> None:
        self.kernel_shape = (self.kernel_size, self.kernel_size, self.filters, features_shape[-1])
        deviation = math.sqrt(2 / self.kernel_shape[-1]) * self.strides / self.kernel_size
        # The last bias is the kernel that all fonts share. It starts as an ordinary He kernel,
        # and each font's departure from it starts small.
        self.kernel_hidden = keras.layers.Dense(self.hidden_units, "relu")
        self.kernel_output = keras.layers.Dense(
            math.prod(self.kernel_shape),
            kernel_initializer=keras.initializers.RandomNormal(
                stddev=0.3 * deviation / math.sqrt(self.hidden_units)
            ),
            bias_initializer=keras.initializers.RandomNormal(stddev=deviation),
        )
        self.bias_hidden = keras.layers.Dense(self.hidden_units, "relu")
        self.bias_output = keras.layers.Dense(self.filters)
        for layer in (self.kernel_hidden, self.bias_hidden):
            layer.build(z_shape)
        for layer in (self.kernel_output, self.bias_output):
            layer.build((None, self.hidden_units))

    def generate(self, z: Tensor) -> tuple[Tensor, Tensor]:
        """Kernels [fonts, side, side, filters, channels] and biases [fonts, filters]."""
        # Calling the layer would let oneDNN fuse in the bias, which at a million outputs is a
        # hundred times slower.
        own = ops.matmul(self.kernel_hidden(z), self.kernel_output.kernel)
        shared = ops.reshape(self.kernel_output.bias, self.kernel_shape)
        kernels = ops.reshape(own, (-1, *self.kernel_shape)) + shared
        return kernels, self.bias_output(self.bias_hidden(z))

    def call(self, features: Tensor, z: Tensor) -> Tensor:
        kernels, biases = self.generate(z)
        if self.kernel_size == self.strides:
            return self._without_overlap(features, kernels, biases)
        return ops.map(self._one_font, (features, kernels, biases))

    def _one_font(self, font: tuple[Tensor, Tensor, Tensor]) -> Tensor:
        features, kernel, bias = font
        full = ops.conv_transpose(features, kernel, self.strides, "valid")
        start = min((self.kernel_size - 1) // 2, self.kernel_size - self.strides)
        height, width = (side * self.strides for side in features.shape[1:3])
        size = (ops.shape(features)[0], height, width, self.filters)
        return ops.slice(full, (0, start, start, 0), size) + bias

    def _without_overlap(self, features: Tensor, kernels: Tensor, biases: Tensor) -> Tensor:
        """Each output pixel has one source, so all fonts are one batched matrix product."""
        fonts, glyphs, height, width, channels = ops.shape(features)
        taps = self.strides**2
        blocks = ops.matmul(
            ops.reshape(features, (fonts, -1, channels)),
            ops.swapaxes(ops.reshape(kernels, (fonts, taps * self.filters, channels)), 1, 2),
        )
        blocks = blocks + ops.tile(biases, (1, taps))[:, None]
        grid = depth_to_space(
            ops.reshape(blocks, (-1, height, width, taps * self.filters)), self.strides
        )
        return ops.reshape(grid, (fonts, glyphs, *grid.shape[1:]))

    def compute_output_shape(self, features_shape: Shape, z_shape: Shape) -> Shape:
        fonts, glyphs, height, width, _ = features_shape
        return (fonts, glyphs, height * self.strides, width * self.strides, self.filters)

    def get_config(self) -> dict[str, Any]:
        names = ("filters", "kernel_size", "strides", "hidden_units")
        return super().get_config() | {name: getattr(self, name) for name in names}
