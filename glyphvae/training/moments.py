"""An optimiser that keeps moments of each weight's gradient, and Adam's update in place."""

import keras
import tensorflow as tf

from glyphvae.model.tensors import Tensor


class MomentOptimizer(keras.optimizers.Optimizer):
    """A subclass builds `first` and `second`, with an entry for each weight."""

    first: list[keras.Variable]
    second: list[keras.Variable | None]

    def build(self, variables: list[keras.Variable]) -> None:
        super().build(variables)
        # A distribution strategy hands `update_step` each device's copy of a weight in turn.
        copies = tf.distribute.get_strategy().experimental_local_results
        self.places = {id(copy): n for n, v in enumerate(variables) for copy in copies(v.value)}

    def moments_of(self, variable: Tensor) -> tuple[keras.Variable, keras.Variable | None]:
        place = self.places[id(variable)]
        return self.first[place], self.second[place]

    def adam_step(
        self, gradient: Tensor, variable: Tensor, rate: Tensor, betas: tuple[float, float]
    ) -> None:
        """Keras's update in one op. Its own makes a dozen passes, and copies of 800 MB matrices."""
        step = tf.cast(self.iterations + 1, tf.float32)
        first, second = self.moments_of(variable)
        assert second is not None
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=first.handle,
            v=second.handle,
            beta1_power=betas[0] ** step,
            beta2_power=betas[1] ** step,
            lr=rate,
            beta1=betas[0],
            beta2=betas[1],
            epsilon=1e-8,
            grad=gradient,
        )
