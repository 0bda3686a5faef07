"""A moving average of the weights, which draws better than the last step's do."""

import numpy as np
import tensorflow as tf

from glyphvae.model.font_model import FontModel
from glyphvae.model.tensors import Tensor

# Until the preset's own takes over, the average's memory is this share of the steps so far.
_EARLY_MEMORY = 1 / 20


class Averages:
    """Make it between compiling a model and building its optimiser, whose state then includes it.

    Unlike Keras's `use_ema`, it leaves nothing of the random start in a short run's weights.
    """

    def __init__(self, model: FontModel) -> None:
        self._model = model
        self._weights = model.trainable_weights if model.preset.averaging else []
        add = model.optimizer.add_variable_from_reference
        self._averages = [add(weight, "average") for weight in self._weights]
        self._move = tf.function(self._move_by, autograph=False)

    def update(self, steps_taken: int) -> None:
        if self._averages:
            least = 1 - self._model.preset.averaging
            self._move(np.float32(min(1, max(least, 1 / (_EARLY_MEMORY * steps_taken)))))

    def weights(self) -> list[np.ndarray]:
        """As `model.get_weights`."""
        averaged = dict(zip(map(id, self._weights), self._averages, strict=True))
        return [averaged.get(id(weight), weight).numpy() for weight in self._model.weights]

    def _move_by(self, share: Tensor) -> None:
        for average, weight in zip(self._averages, self._weights, strict=True):
            average.value.assign_add(share * (weight.value - average.value))
