"""Reads whatever a user gives as the start of a font."""

from dataclasses import dataclass
from pathlib import Path

from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import Glyph
from glyphvae.sources.font import first_face


@dataclass(frozen=True)
class Source:
    """`glyphs` holds the characters that the model knows, with metrics in font units."""

    path: Path
    units_per_em: int
    glyphs: dict[str, Glyph]


def read(path: Path, charset: str) -> Source:
    face = first_face(path)
    glyphs = {
        char: Glyph(glyph.raster, glyph.metrics.scaled(face.units_per_em))
        for char, glyph in face.glyphs(charset).items()
    }
    if not glyphs:
        raise InputError(f"{path}: has none of the characters that the model knows")
    return Source(path, face.units_per_em, glyphs)
