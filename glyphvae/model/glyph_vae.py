"""The variational autoencoder: one latent a font, one embedding a character (§3, §4)."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from glyphvae.glyphs.glyph import SIZE
from glyphvae.model import attentive_networks, forms, likelihoods, paper_networks
from glyphvae.model.criticism import criticism
from glyphvae.model.font_model import FontModel, dense_gradients, share_of_mean
from glyphvae.model.lanes import mean_over_lanes
from glyphvae.model.layers.forgiving_warp import ForgivingWarp, anchor
from glyphvae.model.layers.metric_scaler import as_features
from glyphvae.model.layers.patch_critic import PatchCritic
from glyphvae.model.tensors import Tensor, Tensors
from glyphvae.presets import Preset

# A posterior that starts narrow lets the decoder learn to read z before noise drowns it.
_START_LOG_VARIANCE = -5.0


@keras.saving.register_keras_serializable("glyphvae")
class GlyphVAE(FontModel):
    """The paper's model, or with the attentive architecture, its extension.

    Example:
        >>> model = GlyphVAE(PRESETS["paper-small"], "ABC").create_weights()
        >>> model.decode(ops.zeros((1, 32)), ops.array([[0, 2]]))["rasters"].shape
        TensorShape([1, 2, 64, 64])
    """

    def __init__(self, preset: Preset, charset: str, **kwargs: Any) -> None:
        super().__init__(preset, charset, **kwargs)
        self.attentive = preset.architecture == "attentive"
        self.embedding = keras.layers.Embedding(
            len(charset), preset.embedding_size, keras.initializers.RandomNormal(stddev=1.0)
        )
        if self.attentive:
            self.encoder = attentive_networks.AttentiveEncoder(preset)
            self.planner = attentive_networks.FormPlanner(preset, len(charset))
            self.decoder = attentive_networks.AttentiveDecoder(preset)
        else:
            self.encoder = paper_networks.PaperEncoder(preset)
            dense = preset.architecture == "dense"
            decoder = paper_networks.DenseDecoder if dense else paper_networks.ConvolutionalDecoder
            self.decoder = decoder(preset)
        if preset.warp:
            self.warp = ForgivingWarp()
            self.warp.build((), ())
            self.critic = PatchCritic()
            code = attentive_networks.nothing_observed(preset, 1)["codes"]
            self.critic(ops.zeros((1, 1, SIZE, SIZE)), code)

    def adapt(self, metrics: np.ndarray) -> None:
        super().adapt(metrics)
        if self.attentive:
            offsets = self.scaler(metrics, np.indices(metrics.shape[:2])[1], np.ones(len(metrics)))
            self.planner.metric_prior.adapt(ops.convert_to_numpy(offsets))

    def encode(self, inputs: Tensors) -> Tensors:
        """The `mean` and `log_variance` of q(z), the font's `unit`, and the decoder's memory."""
        observed, ids = inputs["ids"] >= 0, ops.maximum(inputs["ids"], 0)
        rasters = ops.where(observed[..., None, None], inputs["rasters"], 0.0)
        metrics = ops.where(observed[..., None], inputs["metrics"], float("nan"))
        unit = self.scaler.unit(metrics, ids, observed)
        labels, memory = self.embedding(ids), {"visible": observed}
        if self.attentive:
            offsets = self.scaler(metrics, ids, unit)
            labels = ops.concatenate(
                [labels, ops.cast(as_features(offsets), labels.dtype)], axis=-1
            )
            memory["factors"] = self.planner.metric_prior(offsets, ids)[:, None]
        memory |= self.encoder(rasters, labels, observed)
        mean, log_variance = ops.split(ops.cast(memory.pop("posterior"), "float32"), 2, axis=-1)
        log_variance += _START_LOG_VARIANCE
        return {"mean": mean, "log_variance": log_variance, "unit": unit, "memory": memory}

    def decode(
        self,
        z: Tensor,
        ids: Tensor,
        unit: Tensor = None,
        memory: Tensors | None = None,
        form_noise: Tensor = None,
        form_rank: Tensor = None,
    ) -> Tensors:
        """The `rasters` and `metrics` of characters in style z, and the `doubt` about each.

        From z alone, metrics are in ems. Gumbel `form_noise`, [fonts, glyphs, forms], samples each
        glyph's form, where otherwise the safest is taken. `form_rank` asks for the nth other form.
        """
        fonts = ops.shape(z)[0]
        if self.attentive:
            memory = memory or attentive_networks.nothing_observed(self.preset, fonts)
            plan = self.planner(ids, self.embedding(ids), z, memory)
            form = forms.choose(plan, form_noise, form_rank)
            offsets = forms.settled_offsets(plan, form)
            rasters = ops.sigmoid(self._draw(forms.take(plan["code"], form), offsets, z, memory))
        else:
            offsets = ops.zeros((*ops.shape(ids), 5))
            rasters = ops.clip(ops.cast(self.decoder(self.embedding(ids), z), "float32"), 0, 1)
        unit = ops.ones((fonts,)) if unit is None else unit
        # The share of the ink that is grey, which is how the decoder hedges.
        doubt = ops.divide_no_nan(
            ops.sum(rasters * (1 - rasters), (2, 3)), ops.sum(rasters, (2, 3))
        )
        metrics = self.scaler.restore(offsets, ids, unit)
        return {"rasters": rasters, "metrics": metrics, "doubt": doubt}

    def call(self, inputs: Tensors) -> Tensors:
        """Reconstruction via inference (§4.1): decodes the posterior's mean."""
        style = self.encode(inputs)
        return self.decode(style["mean"], inputs["wanted"], style["unit"], style["memory"])

    def train_step(self, batch: Tensors) -> Tensors:
        judging = self.critic.trainable_weights if self.preset.warp else []
        drawing = [w for w in self.trainable_weights if not any(w is other for other in judging)]
        judging = judging if self.preset.critic_weight else []

        def differentiate(fonts: Tensors) -> tuple[Tensors, list[Tensor]]:
            with tf.GradientTape(persistent=True) as tape:
                terms, drawn = self.negative_elbo(fonts)
                if judging:
                    terms |= criticism(self.critic, fonts, drawn)
                terms = share_of_mean(terms)
                looks = terms.get("adversarial", 0.0) + terms.get("brokenness", 0.0)
                objective = terms["loss"] + self.preset.critic_weight * looks
            gradients = dense_gradients(tape, objective, drawing)
            if judging:
                gradients += dense_gradients(tape, terms["critic_loss"], judging)
            return terms, gradients

        terms, gradients = mean_over_lanes(differentiate, batch, self.lanes)
        self.descend(self.optimizer, gradients, drawing + judging)
        return terms

    def test_step(self, batch: Tensors) -> Tensors:
        return share_of_mean(self.negative_elbo(batch)[0])

    def negative_elbo(self, batch: Tensors) -> tuple[Tensors, Tensors]:
        """Each font's `loss` with its terms, `log_likelihood` and `kl`; and what was drawn."""
        style = self.encode(batch)
        z = style["mean"] + ops.exp(style["log_variance"] / 2) * batch["noise"]
        ids, target = ops.maximum(batch["wanted"], 0), batch["target_rasters"]
        if self.attentive:
            memory = style["memory"]
            memory["visible"] = ops.logical_and(memory["visible"], batch["attends"][:, None])
            offsets = self.scaler(batch["target_metrics"], ids, style["unit"])
            plan = self.planner(ids, self.embedding(ids), z, memory)
            form, cost = forms.infer(plan, target, offsets)
            code = forms.take(plan["code"], form)
            drawn = {"output": self._draw(code, offsets, z, memory), "code": code}
        else:
            ink = self.decoder(self.embedding(ids), z, training=True)
            drawn, cost = {"output": ops.cast(ink, "float32")}, 0.0
        cost += self._raster_cost(drawn["output"], target)
        log_likelihood = -ops.sum(ops.where(batch["wanted"] >= 0, cost, 0.0), axis=1)
        kl = likelihoods.kl_from_prior(style["mean"], style["log_variance"])
        return {"loss": kl - log_likelihood, "log_likelihood": log_likelihood, "kl": kl}, drawn

    def _draw(self, code: Tensor, offsets: Tensor, z: Tensor, memory: Tensors) -> Tensor:
        box = offsets[..., forms.BOX]
        # A model trained without metrics has never seen a box, so it must not be shown its guess.
        box = ops.where(self.knows_metrics, box, float("nan"))
        logits = self.decoder(code, as_features(box), z, memory)
        return ops.cast(logits, "float32")

    def _raster_cost(self, output: Tensor, target: Tensor) -> Tensor:
        """-log p(glyph | z). The output is logits if the model is attentive, and ink if not."""
        preset, cost = self.preset, 0.0
        if preset.warp:
            unwarped = ops.sigmoid(output)
            output, flow_cost = self.warp(output, target)
            cost = flow_cost + anchor(unwarped, target)
        ink = ops.sigmoid(output) if self.attentive else output
        if preset.cauchy_weight:
            cost += preset.cauchy_weight * likelihoods.dct_cauchy(target, ink, preset.cauchy_scale)
        if preset.gaussian_weight:
            cost += preset.gaussian_weight * likelihoods.squared_error(target, ink)
        if preset.bernoulli_weight:
            pixels = likelihoods.bernoulli(target, output)
            cost += preset.bernoulli_weight * ops.sum(pixels, axis=(-2, -1))
        return cost
