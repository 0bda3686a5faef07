"""The encoders and decoders of Appendix A. docs/paper.md lists where it leaves a choice."""

from typing import Any

import keras
import numpy as np
from keras import ops

from glyphvae.model.layers.hyper_conv_transpose import HyperConvTranspose
from glyphvae.model.layers.masked_set_max_pooling import MaskedSetMaxPooling
from glyphvae.model.tensors import Shape, Tensor, Tensors, each_glyph, merge_fonts, split_fonts
from glyphvae.presets import ConvolutionalPreset, VaePreset

_SIZE, _HIDDEN, _TAPS = VaePreset.raster_size, 128, 5


def _dense(*sizes: int) -> list[keras.Layer]:
    return [keras.layers.Dense(size, "relu", kernel_initializer="he_normal") for size in sizes]


def _conv(filters: int, dtype: str | None = None) -> keras.Layer:
    return keras.layers.Conv2D(filters, _TAPS, padding="same", dtype=dtype)


def _norm_relu() -> list[keras.Layer]:
    instance_norm = keras.layers.GroupNormalization(-1, epsilon=1e-5, center=False, scale=False)
    return [instance_norm, keras.layers.ReLU()]


def convolve_labelled(pixels: Tensor, labels: Tensor, kernel: Tensor) -> Tensor:
    """The convolution of glyphs beside their labels as constant planes, without making the planes.

    A constant plane adds to each pixel those of its taps that fall inside the grid.
    """
    reached = np.arange(_SIZE)[:, None] + np.arange(_TAPS) - _TAPS // 2
    inside = ((reached >= 0) & (reached < _SIZE)).astype(np.float32)
    taps = ops.einsum("gl,yxlf->gyxf", labels, kernel[:, :, 1:])
    reach = ops.cast(np.kron(inside, inside), taps.dtype)
    planes = ops.matmul(reach, ops.reshape(taps, (-1, _TAPS**2, kernel.shape[-1])))
    ink = ops.conv(pixels[..., None], kernel[:, :, :1], padding="same")
    return ink + ops.reshape(planes, ops.shape(ink))


class PaperEncoder(keras.layers.Layer):
    """q(z | observed glyphs).

    convolutional: C64-S-I-R-C128-S-I-R-C256-S-I-R-F1024-M-R-F128-R-F128-R-F128-R-F64
    dense: F128-R-F128-R-F128-R-F1024-R-M-F128-R-F128-R-F128-R-F64
    """

    def __init__(self, preset: VaePreset, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.convolutional = preset.architecture == "convolutional"
        layers = []
        if self.convolutional:
            for filters in map(preset.channels, (64, 128, 256)):
                layers += [_conv(filters), keras.layers.MaxPool2D(), *_norm_relu()]
            layers.append(keras.layers.Flatten())
        else:
            layers += _dense(*[preset.channels(_HIDDEN)] * 3)
        # R and M commute, so both encoders rectify before pooling.
        self.per_glyph = keras.Sequential([*layers, *_dense(preset.channels(1024))])
        if self.convolutional:
            self.per_glyph.build((None, _SIZE, _SIZE, 1 + preset.embedding_size))
        self.pool = MaskedSetMaxPooling()
        self.per_font = keras.Sequential(
            [*_dense(_HIDDEN, _HIDDEN, _HIDDEN), keras.layers.Dense(2 * preset.latent_size)]
        )

    def call(self, rasters: Tensor, embedded: Tensor, observed: Tensor) -> Tensors:
        features = split_fonts(self._features(rasters, embedded), rasters)
        return {"posterior": self.per_font(self.pool(features, observed))}

    def _features(self, rasters: Tensor, embedded: Tensor) -> Tensor:
        pixels, labels = merge_fonts(rasters), merge_fonts(embedded)
        if not self.convolutional:
            flat = ops.reshape(pixels, (-1, _SIZE * _SIZE))
            return self.per_glyph(ops.concatenate([flat, labels], axis=-1))
        first, *others = self.per_glyph.layers
        grid = convolve_labelled(pixels, labels, first.kernel) + first.bias
        for layer in others:
            grid = layer(grid)
        return grid


class DenseDecoder(keras.layers.Layer):
    """F128-R-F128-R-F128-R-F128-R-F128-R-F4096, from the embedding and z side by side."""

    def __init__(self, preset: VaePreset, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        hidden = _dense(*[preset.channels(_HIDDEN)] * 5)
        output = [
            keras.layers.Dense(_SIZE * _SIZE, dtype="float32"),
            keras.layers.Reshape((_SIZE, _SIZE), dtype="float32"),
        ]
        self.mlp = keras.Sequential(hidden + output)

    def call(self, embedded: Tensor, z: Tensor) -> Tensor:
        both = ops.concatenate([embedded, each_glyph(z, embedded)], axis=-1)
        return split_fonts(self.mlp(merge_fonts(both)), embedded)


class ConvolutionalDecoder(keras.layers.Layer):
    """The character enters as a coarse grid, and the font only through the filters.

    F128-R-F16384-R-H
    T256,2,1-I-R-C256-I-R-C256-I-R
    T128,2,1-I-R-C128-I-R-C128-I-R
    T64,2,1-I-R-C64-I-R-C64-I-R
    T32,1,0-I-R-C32-I-R-C1, divided by 10
    """

    def __init__(self, preset: ConvolutionalPreset, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.output_scale = preset.output_scale
        sizes = [preset.channels(size) for size in (256, 128, 64, 32)]
        self.seed = keras.Sequential(
            [*_dense(_HIDDEN, 8 * 8 * sizes[0]), keras.layers.Reshape((8, 8, sizes[0]))]
        )
        self.transposed = [
            HyperConvTranspose(size, strides=strides, hidden_units=preset.channels(_HIDDEN))
            for size, strides in zip(sizes, (2, 2, 2, 1), strict=True)
        ]
        self.refiners = []
        for block, size in enumerate(sizes):
            start = [keras.layers.ReLU()] if block < preset.bare_transposes else _norm_relu()
            end = [_conv(size), *_norm_relu()] if block < 3 else [_conv(1, "float32")]
            self.refiners.append(keras.Sequential([*start, _conv(size), *_norm_relu(), *end]))

    def build(self, embedded_shape: Shape, z_shape: Shape) -> None:
        self.seed.build((None, embedded_shape[-1]))
        shape = (None, *self.seed.output_shape)
        for transposed, refiner in zip(self.transposed, self.refiners, strict=True):
            transposed.build(shape, z_shape)
            refiner.build(transposed.compute_output_shape(shape, z_shape)[1:])
            shape = (None, *refiner.output_shape)

    def call(self, embedded: Tensor, z: Tensor, training: bool = False) -> Tensor:
        grid = split_fonts(self.seed(merge_fonts(embedded)), embedded)
        return self.output_scale * self._refined(grid, z, training)

    def _refined(self, grid: Tensor, z: Tensor, training: bool) -> Tensor:
        for transposed, refiner in zip(self.transposed, self.refiners, strict=True):
            grid = split_fonts(refiner(merge_fonts(transposed(grid, z))), grid)
        return ops.squeeze(grid, -1)
