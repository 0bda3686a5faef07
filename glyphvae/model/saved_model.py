"""A model as a SavedModel that needs nothing but TensorFlow. docs/serving.md has its signatures."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import tensorflow as tf

from glyphvae.model.flow.model import FlowModel
from glyphvae.model.tensors import Tensor, Tensors, merge_fonts
from glyphvae.model.vae import GlyphVAE

_FONTS_AT_ONCE, _FLOW_GLYPHS_AT_ONCE = 4, 8


class _Servable(tf.Module):
    def __init__(self, model: GlyphVAE | FlowModel) -> None:
        super().__init__()
        # A closure, so that only the variables are saved and not the Keras objects around them.
        self._model = lambda: model
        self.weights = [weight.value for weight in model.weights]
        self.charset = tf.constant(list(model.charset))

    def complete(self, rasters: Tensor, metrics: Tensor, characters: Tensor) -> Tensors:
        def decoding(font: Tensors) -> Tensors:
            style = self._model().encode(font)
            return {"z": style["mean"], "unit": style["unit"], "memory": style["memory"]}

        return self._font_by_font(decoding, self._inputs(rasters, metrics, characters))

    def encode(self, rasters: Tensor, metrics: Tensor, characters: Tensor) -> Tensors:
        style = self._model().encode(self._inputs(rasters, metrics, characters))
        return {"z": style["mean"], "log_variance": style["log_variance"]}

    def decode(self, z: Tensor) -> Tensors:
        return self._font_by_font(dict, {"z": z})

    def _inputs(self, rasters: Tensor, metrics: Tensor, characters: Tensor) -> Tensors:
        matches = tf.equal(characters[..., None], self.charset)
        known = tf.reduce_any(matches, axis=-1)
        unknown = tf.boolean_mask(characters, ~known & tf.not_equal(characters, ""))
        checks = [
            tf.Assert(tf.size(unknown) == 0, ["not in the model's character set:", unknown]),
            tf.Assert(tf.reduce_all(tf.reduce_any(known, 1)), ["a font has no observed glyph"]),
            tf.Assert(
                tf.reduce_all(~known[..., None, None] | ((rasters > -0.01) & (rasters < 1.01))),
                ["rasters must be ink coverage in [0, 1]"],
            ),
        ]
        with tf.control_dependencies(checks):
            ids = tf.where(known, tf.argmax(matches, axis=-1, output_type=tf.int32), -1)
        return {"rasters": rasters, "metrics": metrics, "ids": ids}

    def _font_by_font(self, decoding: Callable[[Tensors], Tensors], inputs: Tensors) -> Tensors:
        """Every character, given `decode`'s other arguments for one font.

        A whole batch's layers would take 80 MB a font, and the flow model's far more.
        """
        model = self._model()
        count, is_flow = len(model.charset), isinstance(model, FlowModel)
        at_once = min(count, _FLOW_GLYPHS_AT_ONCE) if is_flow else count
        ids = np.resize(np.arange(count, dtype=np.int32), (math.ceil(count / at_once), 1, at_once))
        types = dict.fromkeys(["rasters", "metrics"] + ["fields"] * is_flow, tf.float32)

        def one(font: Tensors) -> Tensors:
            style = decoding({name: values[None] for name, values in font.items()})
            glyphs = tf.map_fn(
                lambda some: model.decode(ids=some, **style),
                tf.constant(ids),
                fn_output_signature=types,
                parallel_iterations=1,
            )
            return {name: merge_fonts(x[:, 0])[:count] for name, x in glyphs.items()}

        drawn = tf.map_fn(
            one, inputs, fn_output_signature=types, parallel_iterations=_FONTS_AT_ONCE
        )
        # Serving's row format needs every output to have a row for each instance.
        fonts = tf.shape(drawn["rasters"])[0]
        return drawn | {"characters": tf.tile(self.charset[None], (fonts, 1))}


def write(model: GlyphVAE | FlowModel, folder: Path) -> None:
    servable = _Servable(model)
    observed = [model.input_signature[name] for name in ("rasters", "metrics")]
    observed.append(tf.TensorSpec((None, None), tf.string, "characters"))
    z = tf.TensorSpec((None, model.preset.latent_size), tf.float32, "z")
    signatures = {
        "serving_default": tf.function(servable.complete, observed, autograph=False),
        "encode": tf.function(servable.encode, observed, autograph=False),
        "decode": tf.function(servable.decode, [z], autograph=False),
    }
    tf.saved_model.save(servable, str(folder), signatures)
    (folder / "assets.extra").mkdir()
    (folder / "assets.extra" / "charset.txt").write_text(model.charset, "utf-8")
