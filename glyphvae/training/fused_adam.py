"""Adam in place."""

import keras
import tensorflow as tf

from glyphvae.model.tensors import Tensor


def adam_step(
    variable: Tensor,
    gradient: Tensor,
    moments: tuple[keras.Variable, keras.Variable],
    betas: tuple[float, float],
    learning_rate: Tensor,
    steps_taken: Tensor,
    epsilon: float,
) -> None:
    """Keras's update in one op. Its own makes a dozen passes, and copies of 800 MB matrices."""
    step = tf.cast(steps_taken + 1, tf.float32)
    tf.raw_ops.ResourceApplyAdam(
        var=variable.handle,
        m=moments[0].handle,
        v=moments[1].handle,
        beta1_power=betas[0] ** step,
        beta2_power=betas[1] ** step,
        lr=learning_rate,
        beta1=betas[0],
        beta2=betas[1],
        epsilon=epsilon,
        grad=gradient,
    )


@keras.saving.register_keras_serializable("glyphvae")
class FusedAdam(keras.optimizers.Adam):
    def update_step(self, gradient: Tensor, variable: Tensor, learning_rate: Tensor) -> None:
        index = self._get_variable_index(variable)
        moments = self._momentums[index], self._velocities[index]
        betas = self.beta_1, self.beta_2
        adam_step(variable, gradient, moments, betas, learning_rate, self.iterations, self.epsilon)
