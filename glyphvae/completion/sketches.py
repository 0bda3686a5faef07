"""What a user drew with a pen, traced once and judged."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import has_ink
from glyphvae.sources import plausibility
from glyphvae.sources.placing import UNITS_PER_EM, as_model_sees
from glyphvae.sources.source import Sight, Source
from glyphvae.sources.strokes import Stroke, inked
from glyphvae.tracing.trace import trace


class Sketch(NamedTuple):
    """`seen` is the model's view of it, and `doubt` why it is not its character yet, if so."""

    outline: Outline
    seen: Glyph
    doubt: str
    is_speck: bool


def sketch_of(char: str, strokes: Sequence[Stroke], raster_size: int) -> Sketch | None:
    """None if no ink is left. Lengths are in thousandths of an em."""
    if not (ink := inked(strokes)) or not has_ink((outline := trace(ink, UNITS_PER_EM)).path):
        return None
    pen = max(stroke.points[:, 2].max() for stroke in strokes if not stroke.erases)
    is_speck = plausibility.is_speck(char, ink, float(pen))
    doubt = (
        "It is only a dot so far." if is_speck else plausibility.doubt_of(char, ink, UNITS_PER_EM)
    )
    return Sketch(outline, as_model_sees(outline, raster_size), doubt, is_speck)


def source_of(sketches: Mapping[str, Sketch], sight: Sight, family: str) -> Source:
    seen = {char: sketches[char].seen for char in sight.charset if char in sketches}
    own: dict[str, Outline | Glyph] = {char: one.outline for char, one in sketches.items()}
    return Source(Path("the drawings"), UNITS_PER_EM, seen, own, family)
