"""One font at a time, in the vocabulary of glyphs rather than tensors."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import tensorflow as tf

from glyphvae.glyphs.charsets import most_telling
from glyphvae.glyphs.glyph import Glyph, Metrics, stack
from glyphvae.model import forms
from glyphvae.model.glyph_vae import GlyphVAE
from glyphvae.model.tensors import Tensors

# Attention takes memory in proportion to the glyphs observed times the glyphs drawn. The paper's
# decoder has none, and pays for its filters on each call.
_ATTENDING_AT_ONCE, _DRAWN_AT_ONCE = 16, 32


def draw(
    model: GlyphVAE, given: Mapping[str, Glyph], wanted: str, seed: int | None = None
) -> tuple[dict[str, Glyph], dict[str, float]]:
    """The `wanted` characters in the style and units of `given`, and the doubt about each.

    Without a seed each glyph takes its safest form. With one, z and the forms are sampled.
    """
    return decode(model, encode(model, given), wanted, seed)


def encode(model: GlyphVAE, given: Mapping[str, Glyph]) -> Tensors:
    """The style of one font, as `GlyphVAE.encode` gives it."""
    observed = most_telling("".join(char for char in model.charset if char in given))
    rasters, metrics, _ = stack(given, observed)
    return _encoder(model)(
        {"rasters": rasters[None], "metrics": metrics[None], "ids": _ids(model, observed)}
    )


def decode(
    model: GlyphVAE,
    style: Tensors,
    wanted: str,
    seed: int | None = None,
    choice: int = 0,
    kept: Mapping[str, int] | None = None,
) -> tuple[dict[str, Glyph], dict[str, float]]:
    """`draw` for a style.

    Characters in `kept` take the forms that it names. A `choice` of n passes over each glyph's
    usual form for the nth other one.
    """
    z, rng = style["mean"], np.random.default_rng(seed)
    if seed is not None:
        z = z + np.exp(style["log_variance"] / 2) * rng.standard_normal(z.shape, np.float32)
    glyphs, doubts = {}, {}
    at_once = _ATTENDING_AT_ONCE if model.attentive else _DRAWN_AT_ONCE
    for start in range(0, len(wanted), at_once):
        chars = wanted[start : start + at_once]
        noise = np.full((1, len(chars), model.preset.forms), np.nan, np.float32)
        if seed is not None and not choice:
            noise[:] = rng.gumbel(size=noise.shape)
        for place, char in enumerate(chars):
            if kept and char in kept:
                noise[0, place] = forms.DECISIVE * (np.arange(model.preset.forms) == kept[char])
        decoder = _decoder(model, remembers=style["memory"] is not None)
        drawn = decoder(z, _ids(model, chars), style["unit"], style["memory"], noise, choice)
        columns = (drawn[name][0].numpy() for name in ("rasters", "metrics", "doubt"))
        for char, raster, box, doubt in zip(chars, *columns, strict=True):
            glyphs[char], doubts[char] = Glyph(raster, Metrics(*box.tolist())), float(doubt)
    return glyphs, doubts


def forms_of(model: GlyphVAE, style: Tensors, given: Mapping[str, Glyph]) -> dict[str, int]:
    """The form that best explains each given glyph, if the model has forms."""
    if not model.attentive:
        return {}
    chars = "".join(given)
    (rasters, metrics, _), ids = stack(given, chars), _ids(model, chars)
    plan = model.planner(ids, model.embedding(ids), style["mean"], style["memory"])
    inferred, _ = forms.infer(plan, rasters[None], model.scaler(metrics[None], ids, style["unit"]))
    return dict(zip(chars, inferred[0].numpy().tolist(), strict=True))


@functools.lru_cache(maxsize=1)
def _encoder(model: GlyphVAE) -> Any:
    observed = {name: spec for name, spec in model.INPUT_SIGNATURE.items() if name != "wanted"}
    return _graph(model.encode, observed)


@functools.lru_cache(maxsize=2)
def _decoder(model: GlyphVAE, remembers: bool) -> Any:
    style = tf.nest.map_structure(tf.TensorSpec.from_tensor, _encoder(model).structured_outputs)
    memory = style["memory"] if remembers else None
    noise, rank = tf.TensorSpec((None, None, model.preset.forms)), tf.TensorSpec((), tf.int32)
    ids = model.INPUT_SIGNATURE["wanted"]
    return _graph(model.decode, style["mean"], ids, style["unit"], memory, noise, rank)


def _graph(method: Callable[..., Tensors], *signature: Any) -> Any:
    """Four times as fast as calling the layers, and traced once for any number of glyphs."""
    return tf.function(method, autograph=False).get_concrete_function(*signature)


def _ids(model: GlyphVAE, chars: str) -> np.ndarray:
    return np.array([[model.charset.index(char) for char in chars]], np.int32)
