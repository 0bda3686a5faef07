"""One font at a time, in the vocabulary of glyphs rather than tensors."""

from collections.abc import Mapping

import numpy as np

from glyphvae.glyphs.glyph import Glyph, Metrics, stack
from glyphvae.model.glyph_vae import GlyphVAE

# Attention takes memory in proportion to the glyphs observed times the glyphs drawn.
MOST_OBSERVED, _DRAWN_AT_ONCE = 32, 64


def draw(
    model: GlyphVAE, given: Mapping[str, Glyph], wanted: str, seed: int | None = None
) -> tuple[dict[str, Glyph], dict[str, float]]:
    """The `wanted` characters in the style and units of `given`, and the doubt about each.

    Without a seed each glyph takes its safest form. With one, z and the forms are sampled.
    """
    observed = _most_telling("".join(char for char in model.charset if char in given))
    rasters, metrics, _ = stack(given, observed)
    style = model.encode(
        {"rasters": rasters[None], "metrics": metrics[None], "ids": _ids(model, observed)}
    )
    z, rng = style["mean"], np.random.default_rng(seed)
    if seed is not None:
        z += np.exp(style["log_variance"] / 2) * rng.standard_normal(z.shape, np.float32)
    glyphs, doubts = {}, {}
    for start in range(0, len(wanted), _DRAWN_AT_ONCE):
        chars = wanted[start : start + _DRAWN_AT_ONCE]
        shape = (1, len(chars), model.preset.forms)
        noise = None if seed is None else rng.gumbel(size=shape).astype(np.float32)
        drawn = model.decode(z, _ids(model, chars), style["unit"], style["memory"], noise)
        columns = (drawn[name][0].numpy() for name in ("rasters", "metrics", "doubt"))
        for char, raster, box, doubt in zip(chars, *columns, strict=True):
            glyphs[char], doubts[char] = Glyph(raster, Metrics(*box.tolist())), float(doubt)
    return glyphs, doubts


def _most_telling(chars: str) -> str:
    """Letters before digits before signs, and evenly spread if there are too many."""
    chosen = ""
    for tier in (str.isalpha, str.isalnum, str.isprintable):
        pool = [char for char in chars if tier(char) and char not in chosen]
        picks = np.linspace(0, len(pool) - 1, min(len(pool), MOST_OBSERVED - len(chosen)))
        chosen += "".join(pool[round(pick)] for pick in picks)
    return chosen


def _ids(model: GlyphVAE, chars: str) -> np.ndarray:
    return np.array([[model.charset.index(char) for char in chars]], np.int32)
