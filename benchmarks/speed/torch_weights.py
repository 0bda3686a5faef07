"""The `paper` preset's weights, in the order and layout of `torch_baseline.PaperModel`."""

from collections.abc import Iterator

import keras
import numpy as np


def parameters(model: keras.Model) -> Iterator[np.ndarray]:
    encoder, decoder = model.encoder, model.decoder
    *convolutions, after_flatten = encoder.per_glyph.layers
    yield model.embedding.embeddings.numpy()
    yield from _plain(convolutions)
    kernel, bias = after_flatten.get_weights()
    yield from (kernel.reshape(8, 8, 256, -1).transpose(3, 2, 0, 1).reshape(len(bias), -1), bias)
    yield from _plain([*encoder.per_font.layers, decoder.seed.layers[0]])
    yield from _reordered(decoder.seed.layers[1], (8, 8, 256), (2, 0, 1))
    for transposed, refiner in zip(decoder.transposed, decoder.refiners, strict=True):
        yield from _plain([transposed.kernel_hidden])
        yield from _reordered(transposed.kernel_output, transposed.kernel_shape, (3, 2, 0, 1))
        yield from _plain([transposed.bias_hidden, transposed.bias_output, *refiner.layers])


def _plain(layers: list[keras.Layer]) -> Iterator[np.ndarray]:
    for layer in layers:
        for array in layer.get_weights():
            yield array.transpose(3, 2, 0, 1) if array.ndim == 4 else array.T


def _reordered(dense: keras.Layer, shape: tuple, axes: tuple) -> Iterator[np.ndarray]:
    """A dense layer whose output is reshaped to `shape` here, and to those `axes` in PyTorch."""
    order = np.arange(dense.units).reshape(shape).transpose(axes).ravel()
    yield from (array.take(order, axis=-1).T for array in dense.get_weights())
