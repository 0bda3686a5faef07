"""Reads whatever a user gives as the start of a font."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glyphvae.errors import InputError
from glyphvae.files import at_home
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.sources import documents, lending
from glyphvae.sources.fonts import catalogue, composites, faces
from glyphvae.sources.fonts.draft import GLYPHS_SUFFIXES, UFO_SUFFIXES, Draft
from glyphvae.sources.pictures import decoding
from glyphvae.sources.pictures.choices import AS_READ, Choices
from glyphvae.sources.source import Sight, Source


def read(
    path: Path,
    sight: Sight,
    text: str | None = None,
    font: str | int | None = None,
    choices: Choices = AS_READ,
) -> Source:
    """The letters in `path`. `text` is what a picture says, and `font` chooses among several."""
    path = at_home(path)
    # Each reader is imported when needed: their libraries take longer to load than a font does.
    suffix = path.suffix.lower()
    if font is not None and (path.is_dir() or _is_picture(path)):
        raise InputError(f"{path}: --font goes only with a PDF or a collection of fonts")
    is_chosen = choices != AS_READ
    if _is_picture(path) or (
        suffix == ".pdf" and documents.is_picture(path, text is not None or is_chosen, font)
    ):
        return read_together([path], sight, [text], choices)
    if is_chosen and path.exists():
        raise InputError(f"{path}: --keep, --drop and --crop go only with a picture")
    if text is not None and path.exists():
        raise InputError(f"{path}: a text goes only with a picture, such as a .png, .jpg or .svg")
    if suffix in UFO_SUFFIXES + GLYPHS_SUFFIXES:
        from glyphvae.sources.fonts.designs import read_design

        draft = read_design(path)
        source = _read_font(path, sight, draft.compiled, draft)
    elif path.is_dir():
        from glyphvae.sources.drawings.folder import read_folder

        source = read_folder(path)
    else:
        compiled, notes = catalogue.chosen(path, font)
        source = replace(_read_font(path, sight, compiled), notes=notes)
    return _as_seen(source, sight)


def read_together(
    paths: Sequence[Path], sight: Sight, texts: Sequence[str | None], choices: Choices = AS_READ
) -> Source:
    """The letters of several pictures or scans, each with its text or None, as one source."""
    paths = [at_home(path) for path in paths]
    if not paths or len(texts) != len(paths):
        raise InputError(f"give one text for each picture, not {len(texts)} for {len(paths)}")
    for path, text in zip(paths, texts, strict=True):
        if not is_picture_or_pdf(path):
            raise InputError(f"{path}: only pictures and scans can be joined into one font")
        if len(paths) > 1 and not _is_picture(path) and text is None and choices == AS_READ:
            documents.refuse_typeset(path)

    from glyphvae.sources.pictures.kinds import read_pictures

    return _as_seen(read_pictures(paths, texts, choices), sight)


def is_picture_or_pdf(path: Path) -> bool:
    return _is_picture(path) or path.suffix.lower() == ".pdf"


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in {".svg", *decoding.SUFFIXES} and not path.is_dir()


def _as_seen(source: Source, sight: Sight) -> Source:
    if source.own:
        from glyphvae.sources.placing import seen

        source = lending.with_bare_letters(source)
        source = replace(source, glyphs=seen(source.own, sight))
    if not source.glyphs:
        raise InputError(f"{source.path}: has none of the characters that the model knows")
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
    em = face.units_per_em
    outlines = {
        char: Outline(face.path_of(char).transform(em, 0, 0, em), glyph.metrics.advance)
        for char, glyph in glyphs.items()
    }
    glyphs = composites.as_meant(glyphs, data, *sight, draft.waiting if draft else ())
    for char, outline in lending.bare_letters(face, glyphs, sight).items():
        glyphs[char] = Glyph(outline.rasterised((sight.size, sight.size)), outline.metrics)
        outlines[char] = outline
    return Source(path, em, glyphs, compiled=compiled, draft=draft, outlines=outlines)
