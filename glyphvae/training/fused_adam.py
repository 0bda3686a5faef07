"""Adam in place."""

import keras
import tensorflow as tf

from glyphvae.model.tensors import Tensor


@keras.saving.register_keras_serializable("glyphvae")
class FusedAdam(keras.optimizers.Adam):
    """Keras's update in one op. Its own makes a dozen passes, and copies of 800 MB matrices."""

    def update_step(self, gradient: Tensor, variable: Tensor, learning_rate: Tensor) -> None:
        index = self._get_variable_index(variable)
        step = tf.cast(self.iterations + 1, tf.float32)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self._momentums[index].handle,
            v=self._velocities[index].handle,
            beta1_power=self.beta_1**step,
            beta2_power=self.beta_2**step,
            lr=learning_rate,
            beta1=self.beta_1,
            beta2=self.beta_2,
            epsilon=self.epsilon,
            grad=gradient,
        )
