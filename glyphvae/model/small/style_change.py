"""How a bolder or more slanted style moves a network's features."""

from typing import Any

import keras
from keras import ops

from glyphvae.model.tensors import Shape, Tensor

# About one unit for a bold, and one for an italic.
CHANGE_SCALES = (1.0, 2.0, 5.0)
_HIDDEN = 32


@keras.saving.register_keras_serializable("glyphvae")
class StyleChange(keras.layers.Layer):
    """A step that depends on the features, and is linear in the change: no change, no step.

    Args:
        units: The size of the step, which starts at zero.

    Shapes:
        Features [fonts, ..., n] and a change [fonts, 3] give [fonts, ..., units]. A change is 1 if
        there is one, the log of the strokes' ratio, and the tangent of the added slant.
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units
        self.ways = keras.layers.Dense(
            len(CHANGE_SCALES) * _HIDDEN, "tanh", bias_initializer="random_normal"
        )
        self.step = keras.layers.Dense(units, use_bias=False, kernel_initializer="zeros")

    def build(self, features_shape: Shape, change_shape: Shape) -> None:
        self.ways.build(features_shape)
        self.step.build((None, self.ways.units))

    def call(self, features: Tensor, change: Tensor) -> Tensor:
        sizes = ops.repeat(change * ops.array(CHANGE_SCALES, change.dtype), _HIDDEN, axis=1)
        sizes = ops.reshape(sizes, (-1, *[1] * (len(features.shape) - 2), self.ways.units))
        return self.step(self.ways(features) * sizes)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units}
