"""Type 1 and bare CFF files."""

import functools
from dataclasses import replace
from pathlib import Path

import numpy as np
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont, newTable

from glyphvae.errors import InputError, brief
from glyphvae.sources.fonts.found import FoundFont, found_in_file
from glyphvae.sources.fonts.programs import Program
from glyphvae.sources.fonts.wrapping import dumped, wrapped


def is_type1(data: bytes) -> bool:
    """PFB puts six bytes before the text."""
    text = data[6:] if data.startswith(b"\x80\x01") else data
    return text.startswith((b"%!PS-AdobeFont", b"%!FontType1", b"%!PS-Adobe-3.0 Resource-Font"))


def is_cff(data: bytes) -> bool:
    """Version 1.0, and a header of four bytes."""
    return data.startswith(b"\1\0\4")


def font_in(path: Path, data: bytes) -> FoundFont:
    program = Program(data)
    whole = functools.partial(_compiled, path, data, program)
    return found_in_file(path, program, program.characters(), whole)


def _compiled(path: Path, data: bytes, program: Program) -> bytes:
    """Every glyph, with a CFF font's hints and the kerning of an .afm beside the file."""
    glyphs = {program.name_of(glyph): glyph for glyph in range(program.face.num_glyphs)}
    names = {char: program.name_of(glyph) for char, glyph in program.characters().items()}
    about = program.about()
    about = replace(about, postscript_name=about.postscript_name or path.stem)
    font = wrapped(about, {name: program.outline(glyph) for name, glyph in glyphs.items()}, names)
    if is_cff(data):
        _restore_charstrings(font, data)
    for metrics in (path.with_suffix(".afm"), path.with_suffix(".AFM")):
        if metrics.is_file():
            _add_kerning(font, metrics)
            break
    return dumped(font)


def _restore_charstrings(font: TTFont, data: bytes) -> None:
    """OpenType ignores a matrix that slants or stretches, so such a font stays redrawn."""
    (table := newTable("CFF ")).decompile(data, font)
    top, scale = table.cff.topDictIndex[0], 1 / font["head"].unitsPerEm
    if np.allclose(top.FontMatrix, [scale, 0, 0, scale, 0, 0], rtol=1e-3):
        # fontTools does not know the names of a font that leaves them to the default charset.
        top.charset = font.getGlyphOrder()
        font["CFF "] = table


def _add_kerning(font: TTFont, path: Path) -> None:
    from fontTools import afmLib

    try:
        metrics = afmLib.AFM(str(path))
    except (afmLib.error, ValueError) as error:
        raise InputError(f"{path}: damaged metrics ({brief(error)})") from error
    # An AFM file has 1000 units an em, whatever its font has.
    scale, known = font["head"].unitsPerEm / 1000, set(font.getGlyphOrder())
    rules = [
        f"pos \\{first} \\{second} {round(scale * metrics[first, second])};"
        for first, second in metrics.kernpairs()
        if {first, second} <= known
    ]
    if rules:
        systems = "languagesystem DFLT dflt; languagesystem latn dflt;"
        feature = f"{systems} feature kern {{ {' '.join(rules)} }} kern;"
        FontBuilder(font=font).addOpenTypeFeatures(feature)
