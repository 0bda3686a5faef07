"""Reads whatever a user gives as the start of a font."""

from dataclasses import replace
from pathlib import Path

from glyphvae.errors import InputError
from glyphvae.files import at_home
from glyphvae.glyphs.glyph import Glyph
from glyphvae.sources import documents
from glyphvae.sources.fonts import catalogue, composites, faces
from glyphvae.sources.fonts.draft import GLYPHS_SUFFIXES, UFO_SUFFIXES, Draft
from glyphvae.sources.pictures import decoding
from glyphvae.sources.source import Sight, Source


def read(
    path: Path, sight: Sight, text: str | None = None, font: str | int | None = None
) -> Source:
    """The letters in `path`. `text` is what a picture says, and `font` chooses among several."""
    path = at_home(path)
    # Each reader is imported when needed: their libraries take longer to load than a font does.
    suffix = path.suffix.lower()
    if font is not None and (path.is_dir() or suffix in {".svg", *decoding.SUFFIXES}):
        raise InputError(f"{path}: --font goes only with a PDF or a collection of fonts")
    if suffix in {".svg", *decoding.SUFFIXES} and not path.is_dir():
        pixels = None if suffix == ".svg" else decoding.decode(path)

        from glyphvae.sources.pictures.kinds import read_picture

        source = read_picture(path, pixels, text)
    elif suffix == ".pdf" and documents.is_picture(path, text is not None, font):
        from glyphvae.sources.merging import merged
        from glyphvae.sources.pictures.kinds import read_picture
        from glyphvae.sources.scans import pages_of

        source = merged([read_picture(path, page, text) for page in pages_of(path)])
    elif text is not None and path.exists():
        raise InputError(f"{path}: a text goes only with a picture, such as a .png, .jpg or .svg")
    elif suffix in UFO_SUFFIXES + GLYPHS_SUFFIXES:
        from glyphvae.sources.fonts.designs import read_design

        draft = read_design(path)
        source = _read_font(path, sight, draft.compiled, draft)
    elif path.is_dir():
        from glyphvae.sources.drawings.folder import read_folder

        source = read_folder(path)
    else:
        compiled, notes = catalogue.chosen(path, font)
        source = replace(_read_font(path, sight, compiled), notes=notes)
    if source.own:
        from glyphvae.sources.placing import seen

        source = replace(source, glyphs=seen(source.own, sight))
    if not source.glyphs:
        raise InputError(f"{path}: has none of the characters that the model knows")
    return source


def _read_font(
    path: Path, sight: Sight, compiled: bytes | None = None, draft: Draft | None = None
) -> Source:
    data = compiled or faces.read_sfnt(path)
    face = faces.first_face(path, data)
    glyphs = {
        char: Glyph(glyph.raster, glyph.metrics.scaled(face.units_per_em))
        for char, glyph in face.glyphs(*sight).items()
    }
    glyphs = composites.as_meant(glyphs, data, *sight, draft.waiting if draft else ())
    return Source(path, face.units_per_em, glyphs, compiled=compiled, draft=draft)
