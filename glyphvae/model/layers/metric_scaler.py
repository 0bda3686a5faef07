"""Boxes and advances, between the user's units and the network's."""

from typing import Any

import keras
import numpy as np
from keras import ops

from glyphvae.model.tensors import Tensor

# About one standard deviation of log width, log height, bottom and the two side bearings.
_SPREAD = np.array([0.25, 0.15, 0.05, 0.05, 0.05], np.float32)
_SMALLEST = 1e-4


def _shape_and_spacing(metrics: Tensor) -> Tensor:
    left, bottom, right, top, advance = ops.unstack(metrics, 5, axis=-1)
    sides = [ops.log(ops.maximum(side, _SMALLEST)) for side in (right - left, top - bottom)]
    known = [ops.where(ops.isnan(top - bottom + right - left), np.nan, side) for side in sides]
    spaced = ops.where(ops.isnan(advance), np.nan, left)
    return ops.stack([*known, bottom, spaced, advance - right], axis=-1)


@keras.saving.register_keras_serializable("glyphvae")
class MetricScaler(keras.layers.Layer):
    """Turns metrics into offsets from each character's typical ones, and back.

    Fonts fill their em differently and pictures have none, so a font's unit is measured: it is the
    size of its observed glyphs against the typical size of the same characters. A model that is
    given metrics in any unit therefore answers in that unit.

    Args:
        characters: The size of the character set.

    Shapes:
        Metrics and offsets are [fonts, glyphs, 5] with NaN for unknown, ids [fonts, glyphs] and
        units [fonts].
    """

    def __init__(self, characters: int, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        self.characters = characters
        self.typical = self.add_weight(
            shape=(characters, 5), initializer="zeros", trainable=False, name="typical"
        )
        self.built = True

    def adapt(self, metrics: np.ndarray) -> None:
        """Learns the typical metrics from a corpus's [fonts, characters, 5].

        A character that has them already keeps them, since a trained network relies on that.
        """
        known = np.ma.masked_invalid(ops.convert_to_numpy(_shape_and_spacing(metrics)))
        learned = ops.any(self.typical != 0, axis=1, keepdims=True)
        self.typical.assign(ops.where(learned, self.typical, np.ma.median(known, 0).filled(0)))

    def unit(self, metrics: Tensor, ids: Tensor, observed: Tensor) -> Tensor:
        typical = ops.take(self.typical, ids, axis=0)[..., 1]
        excess = _shape_and_spacing(metrics)[..., 1] - typical
        usable = ops.logical_and(observed, ops.isfinite(excess))
        # A tall letter says more about size than a dot or a dash does.
        weights = ops.where(usable, ops.exp(2 * typical), 0.0)
        total = ops.sum(weights * ops.where(usable, excess, 0.0), axis=1)
        return ops.exp(ops.divide_no_nan(total, ops.sum(weights, axis=1)))

    def call(self, metrics: Tensor, ids: Tensor, unit: Tensor) -> Tensor:
        relative = _shape_and_spacing(metrics / unit[:, None, None])
        return (relative - ops.take(self.typical, ids, axis=0)) / _SPREAD

    def restore(self, offsets: Tensor, ids: Tensor, unit: Tensor) -> Tensor:
        """The inverse of calling the layer."""
        relative = offsets * _SPREAD + ops.take(self.typical, ids, axis=0)
        log_width, log_height, bottom, left, bearing = ops.unstack(relative, 5, axis=-1)
        right = left + ops.exp(log_width)
        metrics = [left, bottom, right, bottom + ops.exp(log_height), right + bearing]
        return ops.stack(metrics, axis=-1) * unit[:, None, None]

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"characters": self.characters}


def as_features(offsets: Tensor) -> Tensor:
    """Offsets as a network's input: outliers compressed, and unknowns as zero with a flag."""
    unknown = ops.isnan(offsets)
    values = ops.arcsinh(ops.where(unknown, 0.0, offsets))
    return ops.concatenate([values, ops.cast(unknown, values.dtype)], axis=-1)
