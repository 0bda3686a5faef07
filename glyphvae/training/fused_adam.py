"""Adam in place."""

from typing import Any

import keras

from glyphvae.model.tensors import Tensor
from glyphvae.training.moments import MomentOptimizer


@keras.saving.register_keras_serializable("glyphvae")
class FusedAdam(MomentOptimizer):
    """`keras.optimizers.Adam` with an epsilon of 1e-8, and the same slots in the same order."""

    def __init__(
        self, learning_rate: float, beta_1: float = 0.9, beta_2: float = 0.999, **kwargs: Any
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.beta_1, self.beta_2 = beta_1, beta_2

    def build(self, variables: list[keras.Variable]) -> None:
        if self.built:
            return
        super().build(variables)
        self.first, self.second = self.add_optimizer_variables(variables, ["momentum", "velocity"])

    def update_step(self, gradient: Tensor, variable: Tensor, learning_rate: Tensor) -> None:
        self.adam_step(gradient, variable, learning_rate, (self.beta_1, self.beta_2))

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"beta_1": self.beta_1, "beta_2": self.beta_2}

    @classmethod
    def from_config(cls, config: dict[str, Any], custom_objects: Any = None) -> "FusedAdam":
        """Format 1 checkpoints list two more of Adam's settings, which never varied."""
        own = {name: value for name, value in config.items() if name not in ("epsilon", "amsgrad")}
        return super().from_config(own, custom_objects)
