"""Reads whatever a user gives as the start of a font."""

from dataclasses import replace
from pathlib import Path

from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import Glyph
from glyphvae.sources.fonts import composites, faces
from glyphvae.sources.fonts.draft import GLYPHS_SUFFIXES, UFO_SUFFIXES, Draft
from glyphvae.sources.pictures import decoding
from glyphvae.sources.source import Sight, Source


def read(path: Path, sight: Sight, text: str | None = None) -> Source:
    """The letters in `path`. `text` is what a picture of lettering says."""
    # Each reader is imported when needed: their libraries take longer to load than a font does.
    suffix = path.suffix.lower()
    if suffix in {".svg", *decoding.SUFFIXES} and not path.is_dir():
        pixels = None if suffix == ".svg" else decoding.decode(path)

        from glyphvae.sources.pictures.kinds import read_picture

        source = read_picture(path, pixels, text)
    elif suffix == ".pdf":
        raise InputError(f"{path}: a PDF cannot be read; export the page as PNG or JPEG")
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
        source = _read_font(path, sight)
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
