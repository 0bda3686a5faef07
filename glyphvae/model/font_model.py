"""What every model that completes fonts has in common."""

import dataclasses
import itertools
from collections.abc import Iterable
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from glyphvae.model.graphs import Arrays, Graph
from glyphvae.model.layers.metric_scaler import MetricScaler
from glyphvae.model.tensors import Tensor, Tensors
from glyphvae.modelfile import FORMAT_VERSION
from glyphvae.presets import Preset, stored


class FontModel(keras.Model):
    """Completes fonts over one character set.

    Its input is a dictionary that describes each font's observed glyphs:

        rasters   [fonts, glyphs, h, w]    ink in [0, 1]
        metrics   [fonts, glyphs, 5]       in any unit; NaN where unknown
        ids       [fonts, glyphs]          positions in `charset`; -1 pads a font with fewer
        wanted    [fonts, n]               the ids to draw

    Its output holds the `rasters` and `metrics` of the wanted glyphs. A training batch adds
    `target_rasters`, `target_metrics` and each font's `noise`, `attends` and `change`, and may
    pad `wanted` with -1.
    """

    # The layer that knows the characters' usual metrics.
    SCALER: type[keras.Layer] = MetricScaler

    def __init__(self, preset: Preset, charset: str, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"dtype": "float32"})
        self.preset = preset
        self.charset = charset
        # The parts of a training batch that run side by side.
        self.lanes = 1
        self.scaler = self.SCALER(len(charset))

    @property
    def input_signature(self) -> dict[str, tf.TensorSpec]:
        size = self.preset.raster_size
        return {
            "rasters": tf.TensorSpec((None, None, size, size), tf.float32, "rasters"),
            "metrics": tf.TensorSpec((None, None, 5), tf.float32, "metrics"),
            "ids": tf.TensorSpec((None, None), tf.int32, "ids"),
            "wanted": tf.TensorSpec((None, None), tf.int32, "wanted"),
        }

    def graphs(self) -> dict[str, Graph]:
        """What this network's generator runs."""
        return {}

    def create_weights(self) -> Self:
        """Builds every layer, by following one glyph's shapes through the model."""
        glyph = {
            name: keras.KerasTensor((1, 1, *spec.shape[2:]), spec.dtype.name)
            for name, spec in self.input_signature.items()
        }
        self.compute_output_spec(glyph)
        self.build(None)
        return self

    def by_character(self) -> list[keras.Variable]:
        """The learned weights whose rows belong to characters, equally many each, in order."""
        return []

    def measured_by_character(self) -> list[keras.Variable]:
        """Those that `adapt` sets."""
        return [self.scaler.typical]

    def paired_with(self, other: "FontModel") -> list[tuple[keras.Variable, keras.Variable]]:
        """Each weight with its counterpart. Raises ValueError if the networks differ."""
        return list(zip(self.weights, other.weights, strict=True))

    def adapt(self, metrics: np.ndarray) -> None:
        """Before training, learns what is usual from a corpus's [fonts, characters, 5] metrics."""
        self.scaler.adapt(metrics)

    def adapt_to_batches(self, batches: Iterable[Arrays]) -> None:
        """And, if it has any use for them, from a few training batches."""

    @property
    def knows_metrics(self) -> Tensor:
        """False after training on pictures alone, such as Capitals64's."""
        return ops.any(self.scaler.typical != 0)

    def descend(
        self, optimizer: keras.Optimizer, gradients: list[Tensor], *groups: list[keras.Variable]
    ) -> None:
        """Applies this replica's share of the gradient, clipped by each group's whole norm.

        Keras's `global_clipnorm` clips each replica's share, which gives another update than one
        device would make.
        """
        if self.preset.clip_norm:
            whole = tf.distribute.get_replica_context().all_reduce("SUM", gradients)
            factors: list[Tensor] = []
            for group in groups:
                norm = tf.linalg.global_norm(whole[len(factors) : len(factors) + len(group)])
                factors += [tf.minimum(1.0, self.preset.clip_norm / norm)] * len(group)
            gradients = [factor * part for factor, part in zip(factors, gradients, strict=True)]
        # A weight that is updated while a gradient still needs it has to be copied first.
        optimizer.apply(tf.tuple(gradients), [*itertools.chain(*groups)])

    def get_config(self) -> dict[str, Any]:
        preset = dataclasses.asdict(self.preset)
        return {"format_version": FORMAT_VERSION, "preset": preset, "charset": self.charset}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(stored(config["preset"]), config["charset"]).create_weights()

    def get_build_config(self) -> None:
        """`from_config` builds the model, so Keras need not."""


def dense_gradients(
    tape: tf.GradientTape, loss: Tensor, weights: list[keras.Variable]
) -> list[Tensor]:
    """Whole tensors, also for embeddings and for weights that the loss does not reach."""
    gradients = tape.gradient(loss, weights, unconnected_gradients="zero")
    return [tf.convert_to_tensor(gradient) for gradient in gradients]


def share_of_mean(per_font: Tensors) -> Tensors:
    """This replica's part of each value's mean over the whole batch. The parts sum to the mean."""
    here = ops.sum(ops.ones_like(next(iter(per_font.values()))))
    fonts = tf.distribute.get_replica_context().all_reduce("SUM", ops.stop_gradient(here))
    return {name: ops.sum(values) / fonts for name, values in per_font.items()}
