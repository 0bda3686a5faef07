"""One font at a time, in the vocabulary of glyphs rather than tensors."""

from collections.abc import Mapping

import numpy as np

from glyphvae.glyphs.charsets import most_telling
from glyphvae.glyphs.glyph import Glyph, Metrics, stack
from glyphvae.model import forms
from glyphvae.model.glyph_vae import GlyphVAE
from glyphvae.model.tensors import Tensors

# Attention takes memory in proportion to the glyphs observed times the glyphs drawn.
_DRAWN_AT_ONCE = 64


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
    return model.encode(
        {"rasters": rasters[None], "metrics": metrics[None], "ids": _ids(model, observed)}
    )


def decode(
    model: GlyphVAE, style: Tensors, wanted: str, seed: int | None = None, choice: int = 0
) -> tuple[dict[str, Glyph], dict[str, float]]:
    """`draw` for a style. A `choice` of n passes over the safest form for the nth other one."""
    z, rng = style["mean"], np.random.default_rng(seed)
    if seed is not None:
        z += np.exp(style["log_variance"] / 2) * rng.standard_normal(z.shape, np.float32)
    glyphs, doubts = {}, {}
    for start in range(0, len(wanted), _DRAWN_AT_ONCE):
        chars = wanted[start : start + _DRAWN_AT_ONCE]
        shape = (1, len(chars), model.preset.forms)
        noise = None if seed is None else rng.gumbel(size=shape).astype(np.float32)
        if choice and model.attentive:
            noise = _forcing(model, _ids(model, chars), z, style["memory"], choice)
        drawn = model.decode(z, _ids(model, chars), style["unit"], style["memory"], noise)
        columns = (drawn[name][0].numpy() for name in ("rasters", "metrics", "doubt"))
        for char, raster, box, doubt in zip(chars, *columns, strict=True):
            glyphs[char], doubts[char] = Glyph(raster, Metrics(*box.tolist())), float(doubt)
    return glyphs, doubts


def _forcing(
    model: GlyphVAE, ids: np.ndarray, z: np.ndarray, memory: Tensors, choice: int
) -> np.ndarray:
    """Noise that picks each glyph's form by rank: the safest first, then the likeliest."""
    plan = model.planner(ids, model.embedding(ids), z, memory)
    decisive = 1e4 * np.eye(model.preset.forms, dtype=np.float32)
    ranked = np.argsort(-np.array(plan["prior"][..., 0]) - decisive[forms.choose(plan).numpy()])
    return decisive[ranked[..., choice % model.preset.forms]]


def _ids(model: GlyphVAE, chars: str) -> np.ndarray:
    return np.array([[model.charset.index(char) for char in chars]], np.int32)
