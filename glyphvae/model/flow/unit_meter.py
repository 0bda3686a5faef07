"""A font's size, from the heights of a few of its glyphs."""

from typing import Any

import keras
import numpy as np
from keras import ops

from glyphvae.model.tensors import Tensor

_LEAST_HEIGHT = 1e-6
# Added to a character's spread of log heights, so that none is trusted without limit.
_LEAST_SPREAD = 0.08


class UnitMeter(keras.layers.Layer):
    """Measures glyphs against their characters' `usual` log heights, as far as it can `trust` each.

    The unit is about a capital's height, so metrics may come in any other.

    Shapes:
        Metrics [fonts, glyphs, 5], with NaN for unknown, and ids [fonts, glyphs] give [fonts].
    """

    def __init__(self, characters: int, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        self.usual = self.add_weight((characters,), "zeros", trainable=False, name="usual")
        self.trust = self.add_weight((characters,), "zeros", trainable=False, name="trust")
        self.built = True

    def adapt(self, metrics: np.ndarray, yardstick: int) -> None:
        """Learns from a corpus's [fonts, characters, 5]. A character that is known stays as it is.

        The known ones give each font's unit. With none, the `yardstick` character's height does.
        """
        known = ops.convert_to_numpy(self.trust) > 0
        logs = np.ma.log(np.ma.masked_invalid(metrics[..., 3] - metrics[..., 1]))
        if known.any():
            excess = logs - ops.convert_to_numpy(self.usual)
            logs -= np.ma.average(excess, 1, ops.convert_to_numpy(self.trust))[:, None]
        else:
            logs -= logs[:, [yardstick]]
        usual = np.ma.median(logs, axis=0).filled(0)
        spread = np.abs(logs - usual).mean(axis=0).filled(1)
        self.usual.assign(ops.where(known, self.usual, usual))
        self.trust.assign(ops.where(known, self.trust, (spread + _LEAST_SPREAD) ** -2.0))

    def call(self, metrics: Tensor, ids: Tensor) -> Tensor:
        heights = metrics[..., 3] - metrics[..., 1]
        unknown = ops.isnan(heights)
        logs = ops.log(ops.maximum(ops.where(unknown, 1.0, heights), _LEAST_HEIGHT))
        trust = ops.where(unknown, 0.0, ops.take(self.trust, ids, axis=0))
        excess = ops.sum(trust * (logs - ops.take(self.usual, ids, axis=0)), axis=1)
        return ops.exp(excess / ops.maximum(ops.sum(trust, axis=1), 1e-6))

    def in_unit(self, metrics: Tensor, ids: Tensor, unit: Tensor) -> Tensor:
        """With no NaN: an unknown box is a square of the usual height, on the baseline."""
        side = ops.exp(ops.take(self.usual, ids, axis=0))[..., None]
        square = side * np.array([0, 0, 1, 1, 1], np.float32)
        return ops.where(ops.isnan(metrics), square, metrics / unit[:, None, None])
