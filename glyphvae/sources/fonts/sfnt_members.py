"""The fonts in a TTF, an OTF, a web font or a collection."""

import functools
import io
from pathlib import Path

from fontTools.ttLib import TTFont

from glyphvae.sources.fonts import faces, legacy_maps
from glyphvae.sources.fonts.found import FoundFont, found_in_file
from glyphvae.sources.fonts.programs import Program
from glyphvae.sources.fonts.wrapping import dumped


def fonts_in(path: Path) -> list[FoundFont]:
    data = faces.read_sfnt(path)
    return [_found(path, data, number) for number in range(Program(data).face.num_faces)]


def _found(path: Path, data: bytes, number: int) -> FoundFont:
    program = Program(data, number)
    legacy = None
    if not legacy_maps.has_unicode_map(program.face):
        legacy = legacy_maps.characters(program.face, program.has_ink, program.characters())
    return found_in_file(path, program, legacy, functools.partial(_alone, data, number, legacy))


def _alone(data: bytes, number: int, legacy: dict[str, int] | None) -> bytes:
    font = TTFont(io.BytesIO(data), fontNumber=number, recalcBBoxes=False, recalcTimestamp=False)
    if legacy:
        legacy_maps.add_unicode_map(font, legacy)
    return dumped(font)
