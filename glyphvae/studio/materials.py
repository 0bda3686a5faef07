"""Uploads and pen strokes as a source. They pass through files that the server alone names."""

import functools
import math
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

from glyphvae.errors import InputError, blaming
from glyphvae.fontfile import original
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import has_ink
from glyphvae.sources import reading
from glyphvae.sources.drawings.svg import read_svg
from glyphvae.sources.fonts import catalogue
from glyphvae.sources.names import characters_named
from glyphvae.sources.pictures import decoding
from glyphvae.sources.placing import UNITS_PER_EM, seen
from glyphvae.sources.source import Sight, Source
from glyphvae.studio.schema import Drawing, Project, Upload

SUFFIXES = sorted({".svg", *decoding.SUFFIXES, *catalogue.SUFFIXES})
_NAMELESS = "Untitled"
_FARTHEST = 2 * UNITS_PER_EM
_SVG = '<svg viewBox="0 -1000 1300 1300" fill="none" stroke="black" {}>{}</svg>'
_PEN = 'stroke-linecap="round" stroke-linejoin="round"'


def source_of(project: Project, sight: Sight) -> Source:
    """The upload with the drawings, which replace its letters of the same characters."""
    source = Source(Path("the drawings"), UNITS_PER_EM, {}, family=_NAMELESS)
    if project.source:
        source = read_upload(project.source, sight)
    if project.drawings:
        drawn = {
            char: _read_drawing(char, strokes, source.units_per_em)
            for char, strokes in project.drawings.items()
        }
        source = replace(
            source,
            glyphs=source.glyphs | seen(drawn, sight),
            own=source.own | drawn,
            compiled=source.compiled and _without(source.compiled, "".join(drawn)),
        )
    if not source.glyphs:
        raise InputError("there is nothing to start from; draw a letter or give a file")
    return source


# A page sends its two uploads again with every change, and a photo takes seconds to read.
@functools.lru_cache(maxsize=4)
def read_upload(upload: Upload, sight: Sight) -> Source:
    with tempfile.TemporaryDirectory() as scratch:
        names = _store(upload, Path(scratch))
        first = next(iter(names))
        path = first if first.stem == _NAMELESS else Path(scratch)
        with _calling(names | {Path(scratch): "the files"}):
            source = reading.read(path, sight, upload.text or None)
            compiled = None if source.family else source.compiled or _static_font(path)
    family = source.family and _NAMELESS
    return replace(source, path=Path("the upload"), family=family, compiled=compiled)


def _store(upload: Upload, folder: Path) -> dict[Path, str]:
    """Writes the files, and returns what the user calls each."""
    names: dict[Path, str] = {}
    chars = characters_named([PurePosixPath(file.name).stem for file in upload.files])
    for file, named in zip(upload.files, chars, strict=True):
        claimed = PurePosixPath(file.name)
        suffix = next((known for known in SUFFIXES if known == claimed.suffix.lower()), None)
        if suffix is None:
            raise InputError(f"{file.name}: not a font, a picture or an SVG")
        is_whole = upload.text or suffix in catalogue.SUFFIXES
        char = None if is_whole else named
        if char is None and len(upload.files) > 1:
            raise InputError(f"{file.name}: several files must be named as A.svg or b.png are")
        path = folder / ((f"U+{ord(char):04X}" if char else _NAMELESS) + suffix)
        if twin := next((name for p, name in names.items() if p.stem == path.stem), None):
            raise InputError(f"{file.name}: {twin} is {char!r} too")
        path.write_bytes(file.data)
        names[path] = file.name
    return names


def _static_font(path: Path) -> bytes:
    with blaming(path):
        data = original.read(path)
        original.characters(original.load(data))
    return data


def _without(data: bytes, chars: str) -> bytes:
    tables = original.load(data)
    for table in tables["cmap"].tables if "cmap" in tables else []:
        if table.isUnicode():
            table.cmap = {code: name for code, name in table.cmap.items() if chr(code) not in chars}
    return original.dump(tables)


def _read_drawing(char: str, strokes: Drawing, units_per_em: int) -> Outline | Glyph:
    """Read as a lone SVG, since a folder's reader would guess what the guide lines state."""
    paths = "".join(f'<path d="{pen.path}" stroke-width="{pen.width}"/>' for pen in strokes)
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "drawing.svg"
        path.write_text(_SVG.format(_PEN, paths))
        with _calling({path: f"the drawing of {char}"}):
            drawing = read_svg(path).drawing
            is_blank = isinstance(drawing, Outline) and not has_ink(drawing.path)
            if not drawing or is_blank or max(map(abs, drawing.metrics[:4])) > _FARTHEST:
                raise InputError(f"{path}: blank, or beyond {_FARTHEST} units from the origin")
    scale = units_per_em / UNITS_PER_EM
    if isinstance(drawing, Glyph):
        return Glyph(drawing.raster, drawing.metrics.scaled(scale))
    return Outline(drawing.path.transform(scale, 0, 0, scale), math.nan)


@contextmanager
def _calling(names: Mapping[Path, str]) -> Iterator[None]:
    """Makes refusals name what the user gave, rather than the server's copy of it."""
    try:
        yield
    except InputError as error:
        message = str(error).replace(" with --text", "")
        for stored, name in names.items():
            message = message.replace(str(stored), name)
        error.args = (message,)
        raise
