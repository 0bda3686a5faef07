"""The paper's model, extended with attention, metrics, forms and changes of style."""

from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from glyphvae.model import likelihoods
from glyphvae.model.font_model import FontModel, dense_gradients, share_of_mean
from glyphvae.model.graphs import Graph, Input
from glyphvae.model.lanes import mean_over_lanes
from glyphvae.model.layers.metric_scaler import as_features
from glyphvae.model.small import forms, networks
from glyphvae.model.small.criticism import criticism
from glyphvae.model.small.forgiving_warp import ForgivingWarp, anchor
from glyphvae.model.small.patch_critic import PatchCritic
from glyphvae.model.tensors import Tensor, Tensors
from glyphvae.model.vae import IDS, METRICS, GlyphVAE
from glyphvae.presets import SmallPreset


@keras.saving.register_keras_serializable("glyphvae")
class SmallVAE(GlyphVAE):
    """A planner proposes each glyph's forms and boxes, and a decoder draws one in a given box."""

    preset: SmallPreset

    def __init__(self, preset: SmallPreset, charset: str, **kwargs: Any) -> None:
        super().__init__(preset, charset, **kwargs)
        self.encoder = networks.AttentiveEncoder(preset)
        self.planner = networks.FormPlanner(preset, len(charset))
        self.decoder = networks.AttentiveDecoder(preset)
        if preset.warp:
            self.warp = ForgivingWarp()
            self.warp.build((), ())
            self.critic = PatchCritic()
            blank = ops.zeros((1, 1, networks.SIZE, networks.SIZE))
            self.critic(blank, networks.nothing_observed(preset, 1)["codes"])

    def by_character(self) -> list[keras.Variable]:
        return [*super().by_character(), self.planner.form.embeddings]

    def paired_with(self, other: FontModel) -> list[tuple[keras.Variable, keras.Variable]]:
        """The metric prior is fitted afresh, and only one of the two may have learned changes."""
        if not isinstance(other, SmallVAE):
            return super().paired_with(other)

        def shared(model: SmallVAE) -> list[keras.Variable]:
            planner, decoder = model.planner, model.decoder
            left_out: list[keras.Layer | None] = [planner.metric_prior]
            if not (self.preset.restyled and other.preset.restyled):
                left_out += [planner.change_code, planner.change_metrics, decoder.change_patches]
            skipped = {id(weight) for layer in filter(None, left_out) for weight in layer.weights}
            return [weight for weight in model.weights if id(weight) not in skipped]

        return list(zip(shared(self), shared(other), strict=True))

    def adapt(self, metrics: np.ndarray) -> None:
        super().adapt(metrics)
        offsets = self.scaler(metrics, np.indices(metrics.shape[:2])[1], np.ones(len(metrics)))
        self.planner.metric_prior.adapt(ops.convert_to_numpy(offsets))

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

    def graphs(self) -> dict[str, Graph]:
        def offsets(inputs: Tensors) -> Tensor:
            return self.scaler(inputs["metrics"], inputs["ids"], inputs["unit"])

        def infer(inputs: Tensors) -> Tensors:
            proposed = self._propose(inputs["z"], inputs["ids"], inputs)
            return {"forms": forms.infer(proposed, inputs["rasters"], offsets(inputs))[0]}

        def plan(inputs: Tensors) -> Tensors:
            proposed = self._propose(inputs["z"], inputs["ids"], inputs)
            form = forms.choose(proposed, inputs["noise"], inputs["rank"][0])
            settled = forms.settled_offsets(proposed, form)
            metrics = self.scaler.restore(settled, inputs["ids"], inputs["unit"])
            return {"metrics": metrics, "code": forms.take(proposed["code"], form)}

        def draw(inputs: Tensors) -> Tensors:
            logits = self._draw(inputs["code"], offsets(inputs), inputs["z"], inputs)
            return {"rasters": ops.sigmoid(logits)}

        blank = networks.nothing_observed(self.preset, 1)
        codes, patches = (Input((1, None, blank[name].shape[-1])) for name in ("codes", "patches"))
        seen = {"ids": IDS, "visible": Input((1, None), "bool"), "change": Input((1, 3))}
        factors = Input((1, 1, self.planner.metric_prior.loadings.shape[-1]))
        planning = self._style_inputs | seen | {"codes": codes, "factors": factors}
        choices = {"noise": Input((1, None, self.preset.forms)), "rank": Input((1,), "int32")}
        drawing = {"patches": patches, "code": codes, "metrics": METRICS}
        return super().graphs() | {
            "infer": Graph(infer, planning | self._glyph_inputs),
            "plan": Graph(plan, planning | choices),
            "draw": Graph(draw, self._style_inputs | seen | drawing),
        }

    def _observe(self, rasters: Tensor, offsets: Tensor, ids: Tensor, observed: Tensor) -> Tensors:
        labels = self.embedding(ids)
        labels = ops.concatenate([labels, ops.cast(as_features(offsets), labels.dtype)], axis=-1)
        return self.encoder(rasters, labels, observed) | {
            "visible": observed,
            "factors": self.planner.metric_prior(offsets, ids)[:, None],
            "change": ops.zeros((ops.shape(ids)[0], 3)),
        }

    def _reconstruct(self, z: Tensor, ids: Tensor, memory: Tensors | None) -> tuple[Tensor, Tensor]:
        memory = memory or networks.nothing_observed(self.preset, ops.shape(z)[0])
        proposed = self._propose(z, ids, memory)
        form = forms.choose(proposed)
        offsets = forms.settled_offsets(proposed, form)
        logits = self._draw(forms.take(proposed["code"], form), offsets, z, memory)
        return ops.sigmoid(logits), offsets

    def _cost(
        self, batch: Tensors, ids: Tensor, z: Tensor, style: Tensors
    ) -> tuple[Tensor, Tensors]:
        visible = ops.logical_and(style["memory"]["visible"], batch["attends"][:, None])
        memory = style["memory"] | {"visible": visible, "change": batch["change"]}
        target = batch["target_rasters"]
        offsets = self.scaler(batch["target_metrics"], ids, style["unit"])
        proposed = self._propose(z, ids, memory)
        form, cost = forms.infer(proposed, target, offsets)
        code = forms.take(proposed["code"], form)
        output = logits = self._draw(code, offsets, z, memory)
        if self.preset.warp:
            logits, flow_cost = self.warp(output, target)
            cost += flow_cost + anchor(ops.sigmoid(output), target)
        if self.preset.bernoulli_weight:
            pixels = ops.sum(likelihoods.bernoulli(target, logits), axis=(-2, -1))
            cost += self.preset.bernoulli_weight * pixels
        cost = likelihoods.font_total(cost, batch["wanted"] >= 0)
        return cost + self._ink_cost(ops.sigmoid(logits), batch), {"output": output, "code": code}

    def _propose(self, z: Tensor, ids: Tensor, memory: Tensors) -> Tensors:
        return self.planner(ids, self.embedding(ids), z, memory)

    def _draw(self, code: Tensor, offsets: Tensor, z: Tensor, memory: Tensors) -> Tensor:
        # A model trained without metrics has never seen a box, so it must not be shown its guess.
        box = ops.where(self.knows_metrics, offsets[..., forms.BOX], float("nan"))
        return ops.cast(self.decoder(code, as_features(box), z, memory), "float32")
