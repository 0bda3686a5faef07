"""Reads whatever a user gives as the start of a font."""

from pathlib import Path

from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import Glyph
from glyphvae.sources.font import first_face
from glyphvae.sources.source import Source

__all__ = ["Source", "read"]


def read(path: Path, charset: str, text: str | None = None) -> Source:
    """The letters in `path`. `text` is what a picture of lettering says."""
    face = first_face(path)
    glyphs = {
        char: Glyph(glyph.raster, glyph.metrics.scaled(face.units_per_em))
        for char, glyph in face.glyphs(charset).items()
    }
    if not glyphs:
        raise InputError(f"{path}: has none of the characters that the model knows")
    return Source(path, face.units_per_em, glyphs)
