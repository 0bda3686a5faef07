"""Gives each of a few cores its own part of a batch.

The attentive model's ops take a millisecond or so each, and threads that share one spend much of
that waiting for each other. Threads that each take whole ops, on their own fonts, never wait.
"""

from collections.abc import Callable
from typing import Any

import joblib
import tensorflow as tf

from glyphvae.model.tensors import Tensors
from glyphvae.presets import Preset

# Each lane pays for a whole set of gradients, which more cores would share better.
_MOST_LANES = 4


def open_lanes(preset: Preset) -> int:
    """The number of lanes that suits this machine, or 1 once TensorFlow has run an op."""
    cores = joblib.cpu_count()
    suited = preset.architecture == "attentive" and not tf.config.get_visible_devices("GPU")
    if not suited or cores > _MOST_LANES or preset.fonts_per_batch % cores:
        return 1
    try:
        tf.config.threading.set_intra_op_parallelism_threads(1)
    except RuntimeError:
        return 1
    return cores


def mean_over_lanes(work: Callable[[Tensors], Any], batch: Tensors, lanes: int) -> Any:
    """The mean of what `work` gives for equal parts of the batch, which run side by side."""
    if lanes == 1:
        return work(batch)
    traced_once = tf.function(work, autograph=False)
    parts = zip(*(tf.split(value, lanes) for value in batch.values()), strict=True)
    results = [traced_once(dict(zip(batch, part, strict=True))) for part in parts]
    return tf.nest.map_structure(lambda *values: tf.add_n(values) * (1 / lanes), *results)
