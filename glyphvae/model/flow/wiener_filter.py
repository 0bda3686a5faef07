"""The best linear guess at a noisy glyph."""

from typing import Any

import keras
import numpy as np
from keras import ops
from scipy import fft

from glyphvae.model.flow.canvas import SIZE
from glyphvae.model.tensors import Tensor

# The orthonormal DCT-II, a frequency a row.
_BASIS = fft.dct(np.eye(SIZE), axis=0, norm="ortho").astype(np.float32)


class WienerFilter(keras.layers.Layer):
    """Fades each frequency by its share of noise, so the network is spared those that hold no more.

    Shapes:
        Canvases [..., 128, 128] and their noise's deviations [...] give [glyphs, 128, 128].
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        self.spectrum = self.add_weight((SIZE, SIZE), "ones", trainable=False, name="spectrum")
        self.built = True

    @property
    def is_adapted(self) -> bool:
        return bool(ops.any(self.spectrum != 1))

    def adapt(self, clean: np.ndarray) -> None:
        """Learns each frequency's mean square from [glyphs, 128, 128]."""
        self.spectrum.assign(np.square(_BASIS @ clean @ _BASIS.T).mean(axis=0))

    def call(self, noisy: Tensor, level: Tensor) -> Tensor:
        # Each transform also transposes, so the spectrum is met on its side.
        spectrum = ops.transpose(self.spectrum)
        kept = spectrum / (spectrum + ops.square(ops.reshape(level, (-1, 1, 1))))
        return _transformed(kept * _transformed(noisy, _BASIS.T), _BASIS)


def _transformed(x: Tensor, matrix: np.ndarray) -> Tensor:
    """(matrixᵀ · x · matrix)ᵀ, as two plain products."""

    def along_rows(x: Tensor) -> Tensor:
        return ops.reshape(ops.matmul(ops.reshape(x, (-1, SIZE)), matrix), (-1, SIZE, SIZE))

    return along_rows(ops.swapaxes(along_rows(x), 1, 2))
