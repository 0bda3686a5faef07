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
    for start in range(0, len(wanted), _DRAWN_AT_ONCE):
        chars = wanted[start : start + _DRAWN_AT_ONCE]
        shape = (1, len(chars), model.preset.forms)
        noise = None if seed is None else rng.gumbel(size=shape).astype(np.float32)
        ids = _ids(model, chars)
        if (choice or kept) and model.attentive:
            plan = model.planner(ids, model.embedding(ids), z, style["memory"])
            usual = forms.choose(plan, None if choice else noise)[0].numpy()
            first = [(kept or {}).get(char, form) for char, form in zip(chars, usual, strict=True)]
            noise = _forcing(plan, first, choice)
        drawn = model.decode(z, ids, style["unit"], style["memory"], noise)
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


def _forcing(plan: Tensors, first: list[int], choice: int) -> np.ndarray:
    """Noise that picks each glyph's form by rank: the `first` one, then the likeliest."""
    prior = np.array(plan["prior"][..., 0])
    decisive = 1e4 * np.eye(prior.shape[-1], dtype=np.float32)
    return decisive[np.argsort(-prior - decisive[first])[..., choice % len(decisive)]]


def _ids(model: GlyphVAE, chars: str) -> np.ndarray:
    return np.array([[model.charset.index(char) for char in chars]], np.int32)
