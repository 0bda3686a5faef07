"""A preset's optimiser."""

import keras

from glyphvae.presets import Preset
from glyphvae.training.fused_adam import FusedAdam
from glyphvae.training.muon import Muon


def make_optimizer(preset: Preset) -> keras.Optimizer:
    decay = preset.weight_decay or None
    if preset.optimizer == "muon":
        betas = (0.95, 0.98) if preset.architecture == "flow" else (0.9, 0.99)
        optimizer = Muon(preset.learning_rate, *betas, weight_decay=decay)
    else:
        beta_1 = 0.5 if preset.architecture == "glyphnet" else 0.9
        optimizer = FusedAdam(preset.learning_rate, beta_1, weight_decay=decay)
    optimizer.exclude_from_weight_decay(var_names=["bias", "scale", "embeddings"])
    return optimizer
