"""The devices and processes that train together."""

import functools
import json
import os
from collections.abc import Callable

import numpy as np
import tensorflow as tf

from glyphvae.errors import InputError
from glyphvae.model.font_model import FontModel
from glyphvae.model.lanes import open_lanes
from glyphvae.model.tensors import Tensor, Tensors
from glyphvae.presets import PAPER, Preset


class Cluster:
    """A `tf.distribute` strategy by name. Only the chief validates and writes files.

    `mirrored` replicates over every GPU or, with none, over every logical CPU device.
    `multi_worker` does so in each process that TF_CONFIG lists. `single` gives a few cores a lane
    each, if the preset gains by it.
    """

    def __init__(self, name: str, preset: Preset = PAPER) -> None:
        self.lanes = open_lanes(preset) if name == "single" else 1
        self._alone = name != "multi_worker"
        self.is_chief = self._alone or _is_chief()
        self.strategy = _strategy(name)
        self._gather = tf.function(self._from_every_replica)

    def stepper(self, model: FontModel, dataset: tf.data.Dataset) -> Callable[[], Tensors]:
        """A function that trains on the dataset's next batch, each replica on its own fonts."""
        options = tf.data.Options()
        options.experimental_distribute.auto_shard_policy = (
            tf.data.experimental.AutoShardPolicy.DATA
        )
        batches = iter(self.strategy.experimental_distribute_dataset(dataset.with_options(options)))

        @tf.function(autograph=False)
        def step() -> Tensors:
            shares = self.strategy.run(model.train_step, (next(batches),))
            return {k: self.strategy.reduce("SUM", v, axis=None) for k, v in shares.items()}

        return step

    def largest(self, *values: float) -> list[float]:
        """Each value's maximum over the workers, so that all of them decide alike."""
        if self._alone:
            return list(values)
        return self._gather(np.array([values], np.float64)).numpy().max(axis=0).tolist()

    def _from_every_replica(self, row: Tensor) -> Tensor:
        return self.strategy.gather(self.strategy.run(tf.identity, (row,)), axis=0)


@functools.cache
def _strategy(name: str) -> tf.distribute.Strategy:
    """One a process: a second would reuse the first's collective keys for other tensors."""
    if name == "single":
        return tf.distribute.get_strategy()
    if name == "multi_worker":
        return tf.distribute.MultiWorkerMirroredStrategy()
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    return tf.distribute.MirroredStrategy([device.name for device in devices])


def _is_chief() -> bool:
    try:
        config = json.loads(os.environ["TF_CONFIG"])
        kind, index = config["task"]["type"], config["task"]["index"]
        config["cluster"][kind][index]
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(
            "--strategy=multi_worker needs TF_CONFIG to list the cluster and name this task in it"
        ) from error
    return (kind, index) == ("chief" if "chief" in config["cluster"] else "worker", 0)
