"""The flow model as a whole: its inference, its graphs and its training step."""

from collections.abc import Iterable
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf
from keras import ops

from glyphvae.model import likelihoods
from glyphvae.model.flow import features, losses
from glyphvae.model.flow.attention import Memory
from glyphvae.model.flow.canvas import BORDER, INNER, NOISE_LEVELS, SIZE, SOFTNESS, USUAL_UNIT
from glyphvae.model.flow.denoiser import Denoiser
from glyphvae.model.flow.encoder import Encoder
from glyphvae.model.flow.planner import Forms, Planner
from glyphvae.model.flow.sizes import TOKEN_HEADS, Sizes
from glyphvae.model.flow.stem import TOKENS
from glyphvae.model.flow.unit_meter import UnitMeter
from glyphvae.model.font_model import FontModel, dense_gradients, share_of_mean
from glyphvae.model.graphs import Arrays, Graph, Input
from glyphvae.model.tensors import Tensor, Tensors
from glyphvae.presets import FlowPreset

_SPECTRUM_GLYPHS = 1000


@keras.saving.register_keras_serializable("glyphvae")
class FlowModel(FontModel):
    """The paper's factorisation with a denoiser for a decoder, which commits to one shape.

    A style is a dictionary of:

        z         [fonts, latent]
        unit      [fonts]                      the network's unit, in that of the metrics
        change    [fonts, 3]                   1 if there is one, log stroke ratio, added slant
        seeing    [fonts]                      0 to draw from z alone
        tokens    [fonts, glyphs * 64, token]  the given glyphs, for the denoiser
        notes     [fonts, glyphs, style]       and for the planner
        visible   [fonts, glyphs]              false for padding; optional

    Its output also has the glyphs' `fields`. `training.flow_batches` describes its batches.

    Example:
        >>> model = saving.create(PRESETS["flow"].changed({"width": 0.125}), "ABC")
        >>> model.decode(ops.zeros((1, 64)), ops.array([[0, 2]]))["fields"].shape
        TensorShape([1, 2, 124, 124])
    """

    preset: FlowPreset
    SCALER = UnitMeter

    def __init__(self, preset: FlowPreset, charset: str, **kwargs: Any) -> None:
        super().__init__(preset, charset, **kwargs)
        self.sizes = sizes = Sizes.of(preset)
        self.encoder = Encoder(sizes, len(charset), preset.latent_size)
        self.planner = Planner(sizes.style, len(charset), preset.latent_size, preset.forms)
        self.denoiser = Denoiser(sizes, len(charset), preset.latent_size, preset.depth)

    def create_weights(self) -> Self:
        """Its layers are made with theirs."""
        self.build(None)
        return self

    def build(self, input_shape: Any) -> None:
        self.built = True

    def by_character(self) -> list[keras.Variable]:
        tables = [part.characters for part in (self.encoder, self.planner, self.denoiser)]
        return [table.embeddings for table in (*tables, self.planner.given_characters)]

    def measured_by_character(self) -> list[keras.Variable]:
        return [self.scaler.usual, self.scaler.trust]

    def adapt(self, metrics: np.ndarray) -> None:
        """The yardstick is H or, where few fonts have one, the tallest common character."""
        heights = np.ma.masked_invalid(metrics[..., 3] - metrics[..., 1])
        common = 2 * heights.count(axis=0) > heights.count(axis=0).max()
        merits = np.ma.median(heights, axis=0).filled(0) + 1e9 * (np.array([*self.charset]) == "H")
        self.scaler.adapt(metrics, int(np.argmax(common * merits)))

    def adapt_to_batches(self, batches: Iterable[Arrays]) -> None:
        if self.denoiser.filter.is_adapted:
            return
        fields = [batch["target_fields"][batch["wanted"] >= 0] for batch in batches]
        sample = np.concatenate([some[: _SPECTRUM_GLYPHS // len(fields)] for some in fields])
        self.denoiser.filter.adapt(np.tanh(sample / SOFTNESS))

    @property
    def knows_metrics(self) -> bool:
        return True

    def encode(self, inputs: Tensors) -> Tensors:
        """The `mean` and `log_variance` of q(z), the font's `unit`, and the rest as `memory`."""
        visible, ids = inputs["ids"] >= 0, ops.maximum(inputs["ids"], 0)
        rasters = ops.where(visible[..., None, None], inputs["rasters"], 0.0)
        metrics = ops.where(visible[..., None], inputs["metrics"], float("nan"))
        unspaced = ops.logical_and(visible, ops.isnan(metrics[..., 4]))
        spaced = 1 - ops.max(ops.cast(unspaced, "float32"), axis=1, keepdims=True)
        unit = self.scaler(metrics, ids)
        metrics = self.scaler.in_unit(metrics, ids, unit)
        described = features.of_metrics(metrics, spaced)
        read = self.encoder(rasters, ids, metrics, described, visible)
        notes = self.planner.notes_on(read.pop("codes"), ids, described, inputs.get("dropout", 1.0))
        memory = {"tokens": read.pop("tokens"), "notes": notes, "visible": visible}
        return read | {"unit": unit, "memory": memory}

    def decode(
        self, z: Tensor, ids: Tensor, unit: Tensor = None, memory: Tensors | None = None
    ) -> Tensors:
        """The likeliest glyphs of characters in style z. From z alone, metrics are in ems."""
        ones = ops.ones_like(z[:, 0])
        style = (memory or self._nothing_seen(ones)) | {
            "z": z,
            "unit": USUAL_UNIT * ones if unit is None else unit,
            "change": ops.zeros((ops.shape(z)[0], 3)),
            "seeing": ones if memory else 0 * ones,
        }
        metrics = _likeliest(self.planner(ids, style)) * style["unit"][:, None, None]
        given, levels = self.denoiser.remember(style), ops.array(NOISE_LEVELS)

        def step(number: Tensor, state: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
            now, then = levels[number], levels[number + 1]
            return self._step(state[0], now, then, ids, metrics, style, given)

        calm = ops.zeros((*ops.shape(ids), SIZE, SIZE))
        _, fields = ops.fori_loop(0, len(NOISE_LEVELS) - 1, step, (calm, calm))
        return {"fields": fields[..., INNER, INNER], "rasters": _ink(fields), "metrics": metrics}

    def call(self, inputs: Tensors) -> Tensors:
        style = self.encode(inputs)
        return self.decode(style["mean"], inputs["wanted"], style["unit"], style["memory"])

    def train_step(self, batch: Tensors) -> Tensors:
        with tf.GradientTape() as tape:
            terms = share_of_mean(self._terms(batch))
            objective = terms["loss"] + terms["planning"]
        planning = self.planner.trainable_weights
        drawing = self.encoder.trainable_weights + self.denoiser.trainable_weights
        gradients = dense_gradients(tape, objective, drawing + planning)
        # Clipped apart, since the planner's gradient is much the larger.
        self.descend(self.optimizer, gradients, drawing, planning)
        return terms

    def test_step(self, batch: Tensors) -> Tensors:
        return share_of_mean(self._terms(batch))

    def graphs(self) -> dict[str, Graph]:
        def encode(inputs: Tensors) -> Tensors:
            style = self.encode(inputs)
            del style["memory"]["visible"]
            return {"z": style.pop("mean"), **style.pop("memory"), **style}

        def plan(inputs: Tensors) -> Tensors:
            forms = self.planner(inputs["ids"], inputs)
            metrics = forms.metrics() * inputs["unit"][:, None, None, None]
            return {"log_shares": forms.log_shares, "metrics": metrics}

        def keys(inputs: Tensors) -> Tensors:
            tensors = [x for memory in self.denoiser.remember(inputs) for x in memory[:2]]
            return dict(zip(remembered, tensors, strict=True))

        def denoise(inputs: Tensors) -> Tensors:
            given = [Memory(inputs[f"keys_{n}"], inputs[f"values_{n}"]) for n in looking]
            asked = (inputs[name] for name in ("noisy", "level", "next_level", "ids", "metrics"))
            noisy, fields = self._step(*asked, inputs, given)  # type: ignore[call-arg]
            return {"noisy": noisy, "fields": fields}

        side, head = self.preset.raster_size, self.sizes.token // TOKEN_HEADS
        ids, metrics, one = Input((1, None), "int32"), Input((1, None, 5)), Input((1,))
        z = Input((1, self.preset.latent_size))
        asked = {"ids": ids, "z": z, "unit": one, "change": Input((1, 3)), "seeing": one}
        looking, remembered = range(0, self.preset.depth, 2), {}
        for number in looking:
            remembered[f"keys_{number}"] = Input((1, TOKEN_HEADS, head, None))
            remembered[f"values_{number}"] = Input((1, TOKEN_HEADS, None, head))
        glyphs = {"rasters": Input((1, None, side, side)), "metrics": metrics, "ids": ids}
        one_glyph = {"ids": Input((1, 1), "int32"), "metrics": Input((1, 1, 5))}
        noise = {"noisy": Input((1, 1, SIZE, SIZE)), "level": one, "next_level": one}
        return {
            "encode": Graph(encode, glyphs),
            "plan": Graph(plan, asked | {"notes": Input((1, None, self.sizes.style))}),
            "keys": Graph(keys, {"tokens": Input((1, None, self.sizes.token))}),
            "denoise": Graph(denoise, asked | remembered | one_glyph | noise, int8=True),
        }

    def _step(
        self,
        noisy: Tensor,
        level: Tensor,
        next_level: Tensor,
        ids: Tensor,
        metrics: Tensor,
        style: Tensors,
        given: list[Memory],
    ) -> tuple[Tensor, Tensor]:
        """One of Euler's steps: the canvases with less noise, and the fields that they suggest."""
        levels = level * ops.ones_like(metrics[..., 0])
        boxes = metrics / style["unit"][:, None, None]
        fields = self.denoiser(noisy, levels, ids, boxes, style, given)
        expected = ops.tanh(fields)
        return expected + (next_level / level) * (noisy - expected), fields

    def _terms(self, batch: Tensors) -> Tensors:
        """Each font's. `loss` chooses the best model, so it omits the far larger `planning`."""
        read, ids = self.encode(batch), ops.maximum(batch["wanted"], 0)
        style = read["memory"] | {
            "z": read["mean"] + ops.exp(read["log_variance"] / 2) * batch["noise"],
            "change": batch["change"],
            "seeing": ops.cast(batch["attends"], "float32"),
        }
        metrics = self.scaler.in_unit(batch["target_metrics"], ids, read["unit"])
        targets, levels = ops.tanh(batch["target_fields"] / SOFTNESS), batch["levels"]
        noisy = targets + levels[..., None, None] * batch["pixel_noise"]
        fields = self.denoiser(noisy, levels, ids, metrics, style, self.denoiser.remember(style))

        real = ops.cast(batch["wanted"] >= 0, "float32")
        shares = real / ops.maximum(ops.sum(real, axis=1, keepdims=True), 1)
        drawing = ops.sum(shares * losses.drawing(fields, targets), axis=1)
        planning = ops.sum(shares * losses.planning(self.planner(ids, style), metrics), axis=1)
        kl = likelihoods.kl_from_prior(read["mean"], read["log_variance"])
        loss = drawing + self.preset.kl_weight * kl
        return {"loss": loss, "drawing": drawing, "kl": kl, "planning": planning}

    def _nothing_seen(self, like: Tensor) -> Tensors:
        """Keras warns of a softmax over one item, so there are two notes."""
        fonts = ops.shape(like)[0]
        return {
            "tokens": ops.zeros((fonts, TOKENS, self.sizes.token)),
            "notes": ops.zeros((fonts, 2, self.sizes.style)),
        }


def _likeliest(forms: Forms) -> Tensor:
    chosen = ops.one_hot(ops.argmax(forms.log_shares, axis=-1), forms.log_shares.shape[-1])
    return ops.sum(chosen[..., None] * forms.metrics(), axis=-2)


def _ink(fields: Tensor) -> Tensor:
    """Coverage within the border, from the level and the slope, which vanishes in a hairline."""
    before, after = (slice(BORDER + step, SIZE - BORDER + step) for step in (-1, 1))
    across = fields[..., INNER, after] - fields[..., INNER, before]
    down = fields[..., after, INNER] - fields[..., before, INNER]
    slope = ops.sqrt(ops.square(across) + ops.square(down)) / 2
    return ops.clip(0.5 + fields[..., INNER, INNER] / ops.maximum(slope, 0.5 / SOFTNESS), 0, 1)
