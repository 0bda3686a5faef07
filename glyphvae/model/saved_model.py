"""A model as a SavedModel that needs nothing but TensorFlow. docs/serving.md has its signatures."""

from collections.abc import Callable
from pathlib import Path

import tensorflow as tf

from glyphvae.model.tensors import Tensor, Tensors
from glyphvae.model.vae import GlyphVAE

_FONTS_AT_ONCE = 4
_DRAWN = ("rasters", "metrics")


class _Servable(tf.Module):
    def __init__(self, model: GlyphVAE) -> None:
        super().__init__()
        # A closure, so that only the variables are saved and not the Keras objects around them.
        self._model = lambda: model
        self.weights = [weight.value for weight in model.weights]
        self.charset = tf.constant(list(model.charset))

    def complete(self, rasters: Tensor, metrics: Tensor, characters: Tensor) -> Tensors:
        inputs = self._inputs(rasters, metrics, characters) | {"wanted": self._every_id(rasters)}
        return self._font_by_font(self._model(), inputs)

    def encode(self, rasters: Tensor, metrics: Tensor, characters: Tensor) -> Tensors:
        style = self._model().encode(self._inputs(rasters, metrics, characters))
        return {"z": style["mean"], "log_variance": style["log_variance"]}

    def decode(self, z: Tensor) -> Tensors:
        inputs = {"z": z, "ids": self._every_id(z)}
        return self._font_by_font(lambda font: self._model().decode(**font), inputs)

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

    def _every_id(self, batch: Tensor) -> Tensor:
        return tf.tile(tf.range(len(self._model().charset))[None], (tf.shape(batch)[0], 1))

    def _font_by_font(self, draw: Callable[[Tensors], Tensors], inputs: Tensors) -> Tensors:
        """A whole batch's layers would take 80 MB a font."""

        def one(font: Tensors) -> Tensors:
            glyphs = draw({name: values[None] for name, values in font.items()})
            return {name: glyphs[name][0] for name in _DRAWN}

        types = dict.fromkeys(_DRAWN, tf.float32)
        drawn = tf.map_fn(
            one, inputs, fn_output_signature=types, parallel_iterations=_FONTS_AT_ONCE
        )
        # Serving's row format needs every output to have a row for each instance.
        return drawn | {"characters": tf.gather(self.charset, self._every_id(drawn["rasters"]))}


def write(model: GlyphVAE, folder: Path) -> None:
    servable = _Servable(model)
    observed = [model.input_signature[name] for name in ("rasters", "metrics")]
    observed.append(tf.TensorSpec((None, None), tf.string, "characters"))
    z = tf.TensorSpec((None, model.preset.latent_size), tf.float32, "z")
    signatures = {
        "serving_default": tf.function(servable.complete, input_signature=observed),
        "encode": tf.function(servable.encode, input_signature=observed),
        "decode": tf.function(servable.decode, input_signature=[z]),
    }
    tf.saved_model.save(servable, str(folder), signatures)
    (folder / "assets.extra").mkdir()
    (folder / "assets.extra" / "charset.txt").write_text(model.charset, "utf-8")
