"""The steps from a source to a font, for the interfaces to combine.

    file = inspect_model(None)
    source = reading.read(path, file.charset, text)
    made, doubts = drawing.draw(load_model(file), source.glyphs, wanted(source, file.charset))
    font = build_font(source, made)

TensorFlow starts at `load_model`.
"""

import functools
import math
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from glyphvae import modelfile
from glyphvae.errors import InputError
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.harmonise import harmonise
from glyphvae.fontfile.shapes import moved
from glyphvae.fontfile.trace import trace, trace_each
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.sources.source import Source

if TYPE_CHECKING:
    from glyphvae.model.glyph_vae import GlyphVAE


def inspect_model(model: str | Path | None) -> modelfile.ModelFile:
    """Finds a model that can draw, by default the shipped one, without loading it."""
    file = modelfile.inspect(model)
    file.require_latent()
    return file


@functools.lru_cache(maxsize=1)
def load_model(file: modelfile.ModelFile) -> "GlyphVAE":
    from glyphvae.model import saving

    model = saving.load(file)
    if not model.knows_metrics:
        raise InputError(
            f"{file.path}: trained on pictures with no metrics, so it cannot set a font"
        )
    return model


def wanted(source: Source, charset: str) -> str:
    """What to ask the model for: absent characters, and given ones that need side bearings."""
    spaced = {c for c, glyph in source.glyphs.items() if not math.isnan(glyph.metrics.advance)}
    return "".join(char for char in charset if char not in spaced)


def trace_all(
    given: Mapping[str, Glyph], made: Mapping[str, Glyph], units_per_em: int
) -> dict[str, Outline]:
    """The outlines of `made`, aligned with `given`, which may be empty, and with each other."""
    boxes = harmonise(*({c: g.metrics for c, g in font.items()} for font in (given, made)))
    aligned = (Glyph(glyph.raster, boxes[char]) for char, glyph in made.items())
    return dict(zip(made, trace_each(aligned, units_per_em), strict=True))


def build_font(source: Source, made: Mapping[str, Glyph], name: str | None = None) -> Font:
    """The source's own letters, with the glyphs that the model drew for `wanted`."""
    new = {char: glyph for char, glyph in made.items() if char not in source.glyphs}
    outlines = trace_all(source.glyphs, new, source.units_per_em)
    for char, drawing in source.own.items():
        outline = trace(drawing, source.units_per_em) if isinstance(drawing, Glyph) else drawing
        outlines[char] = _spaced(outline, char, made) if math.isnan(outline.advance) else outline
    if source.family:
        font = Font.new(outlines, source.family if name is None else name, source.units_per_em)
    else:
        font = Font.extend(source.path, outlines, name, source.compiled)
    font.credit(source.path, source.own)
    return font


def _spaced(outline: Outline, char: str, made: Mapping[str, Glyph]) -> Outline:
    """Gives a drawing the side bearings that the model gave its character, or else usual ones."""
    like = made.get(char) or made.get(unicodedata.normalize("NFD", char)[0])
    boxes = [glyph.metrics for glyph in ([like] if like else made.values())]
    before = median([box.left for box in boxes] or [0])
    after = median([box.advance - box.right for box in boxes] or [0])
    left, _, right, _ = outline.path.bounds
    return Outline(moved(outline.path, before - left), max(before + right - left + after, 1))
