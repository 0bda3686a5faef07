"""What the observed glyphs' metrics alone say about the others'."""

from typing import Any

import keras
import numpy as np
from keras import ops

from glyphvae.model.small.factor_analysis import factor_analysis
from glyphvae.model.tensors import Tensor

_MOST_FACTORS = 160
# In the units of offsets, which are about one standard deviation.
_OUTLIER = 6.0


@keras.saving.register_keras_serializable("glyphvae")
class MetricPrior(keras.layers.Layer):
    """A Gaussian over all of a font's metric offsets, conditioned on those that are known.

    That h is as wide as n, and E as tall as H, are linear facts. A network learns them slowly and
    roughly, and a factor analysis of the corpus has them exactly.

    Args:
        characters: The size of the character set.

    Shapes:
        Offsets [fonts, glyphs, 5] with NaN for unknown, and their ids [fonts, glyphs], give the
        posterior mean of each font's factors, [fonts, factors].
    """

    def __init__(self, characters: int, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        self.characters = characters
        shape = (characters, 5)
        factors = min(_MOST_FACTORS, 5 * characters)
        # `expected` runs inside other layers, whose lower precision must not reach these.
        fixed = {"trainable": False, "autocast": False}
        self.mean = self.add_weight(shape, "zeros", name="mean", **fixed)
        self.noise = self.add_weight(shape, "ones", name="noise", **fixed)
        self.loadings = self.add_weight((*shape, factors), "zeros", name="loadings", **fixed)
        self.built = True

    def adapt(self, offsets: np.ndarray) -> None:
        """Fits a corpus's [fonts, characters, 5], in which a font may lack characters."""
        fitted = factor_analysis(offsets.clip(-_OUTLIER, _OUTLIER), self.loadings.shape[-1])
        for weight, value in zip((self.mean, self.noise, self.loadings), fitted, strict=True):
            weight.assign(value)

    def call(self, offsets: Tensor, ids: Tensor) -> Tensor:
        known = ops.isfinite(offsets)
        surprise = ops.clip(ops.where(known, offsets, 0.0), -2 * _OUTLIER, 2 * _OUTLIER)
        surprise -= ops.take(self.mean, ids, axis=0)
        trust = ops.cast(known, "float32") * ops.rsqrt(ops.take(self.noise, ids, axis=0))
        fonts, factors = ops.shape(ids)[0], self.loadings.shape[-1]
        loadings = ops.take(self.loadings, ids, axis=0) * trust[..., None]
        loadings = ops.reshape(loadings, (fonts, -1, factors))
        # Solved among the known offsets, which are usually far fewer than the factors.
        covariance = ops.matmul(loadings, ops.swapaxes(loadings, 1, 2))
        weights = ops.linalg.solve(
            covariance + ops.eye(ops.shape(loadings)[1]),
            ops.reshape(surprise * trust, (fonts, -1, 1)),
        )
        return ops.sum(loadings * weights, axis=1)

    def expected(self, factors: Tensor, ids: Tensor) -> Tensor:
        """The offsets [fonts, glyphs, 5] of characters in fonts with these factors."""
        varying = ops.sum(ops.take(self.loadings, ids, axis=0) * factors[:, None, None], axis=-1)
        return ops.take(self.mean, ids, axis=0) + varying

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"characters": self.characters}
