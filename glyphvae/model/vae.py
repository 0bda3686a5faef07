"""The variational autoencoder: one latent a font, one embedding a character (§3, §4)."""

from typing import Any

import keras
import tensorflow as tf
from keras import ops

from glyphvae.model import likelihoods
from glyphvae.model.font_model import FontModel, dense_gradients, share_of_mean
from glyphvae.model.graphs import Graph, Input
from glyphvae.model.tensors import Tensor, Tensors
from glyphvae.presets import VaePreset

# A posterior that starts narrow lets the decoder learn to read z before noise drowns it.
_START_LOG_VARIANCE = -5.0
IDS, METRICS = Input((1, None), "int32"), Input((1, None, 5))


class GlyphVAE(FontModel):
    """What the paper's model and the small one share. A subclass supplies the networks.

    Example:
        >>> model = saving.create(PRESETS["paper-small"], "ABC")
        >>> model.decode(ops.zeros((1, 32)), ops.array([[0, 2]]))["rasters"].shape
        TensorShape([1, 2, 64, 64])
    """

    preset: VaePreset

    def __init__(self, preset: VaePreset, charset: str, **kwargs: Any) -> None:
        super().__init__(preset, charset, **kwargs)
        self.embedding = keras.layers.Embedding(
            len(charset), preset.embedding_size, keras.initializers.RandomNormal(stddev=1.0)
        )

    def by_character(self) -> list[keras.Variable]:
        return [self.embedding.embeddings]

    def encode(self, inputs: Tensors) -> Tensors:
        """The `mean` and `log_variance` of q(z), the font's `unit`, and the decoder's `memory`."""
        observed, ids = inputs["ids"] >= 0, ops.maximum(inputs["ids"], 0)
        rasters = ops.where(observed[..., None, None], inputs["rasters"], 0.0)
        metrics = ops.where(observed[..., None], inputs["metrics"], float("nan"))
        unit = self.scaler.unit(metrics, ids, observed)
        memory = self._observe(rasters, self.scaler(metrics, ids, unit), ids, observed)
        mean, log_variance = ops.split(ops.cast(memory.pop("posterior"), "float32"), 2, axis=-1)
        log_variance += _START_LOG_VARIANCE
        return {"mean": mean, "log_variance": log_variance, "unit": unit, "memory": memory}

    def decode(
        self, z: Tensor, ids: Tensor, unit: Tensor = None, memory: Tensors | None = None
    ) -> Tensors:
        """The `rasters` and `metrics` of characters in style z. From z alone, they are in ems."""
        rasters, offsets = self._reconstruct(z, ids, memory)
        unit = ops.ones((ops.shape(z)[0],)) if unit is None else unit
        return {"rasters": rasters, "metrics": self.scaler.restore(offsets, ids, unit)}

    def call(self, inputs: Tensors) -> Tensors:
        """Reconstruction via inference (§4.1): decodes the posterior's mean."""
        style = self.encode(inputs)
        return self.decode(style["mean"], inputs["wanted"], style["unit"], style["memory"])

    def train_step(self, batch: Tensors) -> Tensors:
        with tf.GradientTape() as tape:
            terms = share_of_mean(self.negative_elbo(batch)[0])
        weights = self.trainable_weights
        self.descend(self.optimizer, dense_gradients(tape, terms["loss"], weights), weights)
        return terms

    def test_step(self, batch: Tensors) -> Tensors:
        return share_of_mean(self.negative_elbo(batch)[0])

    def negative_elbo(self, batch: Tensors) -> tuple[Tensors, Tensors]:
        """Each font's `loss` with its terms, `log_likelihood` and `kl`; and what was drawn."""
        style = self.encode(batch)
        z = style["mean"] + ops.exp(style["log_variance"] / 2) * batch["noise"]
        cost, drawn = self._cost(batch, ops.maximum(batch["wanted"], 0), z, style)
        kl = likelihoods.kl_from_prior(style["mean"], style["log_variance"])
        return {"loss": kl + cost, "log_likelihood": -cost, "kl": kl}, drawn

    def graphs(self) -> dict[str, Graph]:
        def encode(inputs: Tensors) -> Tensors:
            style = self.encode(inputs)
            flat = {"z": style.pop("mean"), **style.pop("memory"), **style}
            return flat | {"knows_metrics": self.knows_metrics}

        return {"encode": Graph(encode, self._glyph_inputs)}

    @property
    def _glyph_inputs(self) -> dict[str, Input]:
        size = self.preset.raster_size
        return {"rasters": Input((1, None, size, size)), "metrics": METRICS, "ids": IDS}

    @property
    def _style_inputs(self) -> dict[str, Input]:
        return {"z": Input((1, self.preset.latent_size)), "unit": Input((1,))}

    def _ink_cost(self, ink: Tensor, batch: Tensors) -> Tensor:
        """The preset's Cauchy and Gaussian terms, for each font."""
        preset, target, counted = self.preset, batch["target_rasters"], batch["wanted"] >= 0
        cost = ops.zeros_like(target[:, 0, 0, 0])
        if preset.cauchy_weight:
            if preset.cauchy_per == "font":
                cauchy = likelihoods.font_cauchy(target, ink, counted, preset.cauchy_scale)
            else:
                each = likelihoods.coefficient_cauchy(target, ink, preset.cauchy_scale)
                cauchy = likelihoods.font_total(each, counted)
            cost += preset.cauchy_weight * cauchy
        if preset.gaussian_weight:
            squares = likelihoods.font_total(likelihoods.squared_error(target, ink), counted)
            cost += preset.gaussian_weight * squares
        return cost

    def _observe(self, rasters: Tensor, offsets: Tensor, ids: Tensor, observed: Tensor) -> Tensors:
        """The `posterior`'s parameters, and whatever else the decoder remembers."""
        raise NotImplementedError

    def _reconstruct(self, z: Tensor, ids: Tensor, memory: Tensors | None) -> tuple[Tensor, Tensor]:
        """Ink, and offsets from the typical metrics."""
        raise NotImplementedError

    def _cost(
        self, batch: Tensors, ids: Tensor, z: Tensor, style: Tensors
    ) -> tuple[Tensor, Tensors]:
        """-log p(targets | z) for each font, and what was drawn."""
        raise NotImplementedError
