"""Every preset at a size that tests can afford."""

from dataclasses import asdict

import numpy as np

from glyphvae.model import saving
from glyphvae.presets import PRESETS
from glyphvae.training.flow_batches import batches_for

SMALL = {"width": 0.0625, "fonts_per_batch": 4, "latent_size": 8, "embedding_size": 8}
_SMALL_FLOW = {"depth": 1, "targets_per_font": 2, "observed_counts": (1, 2)}


def tiny_preset(name, **changes):
    own = {key: value for key, value in SMALL.items() if key in asdict(PRESETS[name])}
    return PRESETS[name].changed(own | (_SMALL_FLOW if name == "flow" else {}) | changes)


def tiny_model(name, corpus, **changes):
    """With random weights throughout, since layers that start at zero would hide mistakes."""
    model = saving.create(tiny_preset(name, **changes), corpus.charset)
    model.adapt(np.array(corpus.metrics))
    rng = np.random.default_rng(0)
    for weight in model.trainable_weights:
        weight.assign_add(rng.normal(0, 0.03, weight.shape))
    return model


def batch_of(model, corpus, step=0):
    return batches_for(model.preset)(corpus, corpus.split("train"), model.preset, seed=0)[step]


def inputs_of(model, corpus):
    batch = batch_of(model, corpus)
    return {name: batch[name] for name in model.input_signature} | {
        "wanted": batch["wanted"].clip(0)
    }
