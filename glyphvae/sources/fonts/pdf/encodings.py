"""From a PDF's character codes to a program's glyphs, as ISO 32000 has it in 9.6.6 and 9.7.4."""

from collections.abc import Mapping

from fontTools import agl

from glyphvae.sources.fonts import legacy_maps
from glyphvae.sources.fonts.pdf.dictionaries import FontDictionary
from glyphvae.sources.fonts.pdf.labelling import Labels
from glyphvae.sources.fonts.programs import Program

_ALL_CODES = 0xFF00


def of_simple(font: FontDictionary, program: Program) -> Labels:
    """A font of one-byte codes: TrueType, Type 1 or CFF."""
    names, texts, own = font.glyph_names(), font.texts(), program.characters()
    if program.about().is_quadratic:
        glyphs = _truetype_glyphs(program, own, names, font.is_symbolic)
        if legacy_maps.are_serial_numbers([c for c, g in glyphs.items() if program.has_ink(g)]):
            names = {}
        elif not (names or own or texts):
            own = legacy_maps.characters(program.face, program.has_ink, {})
    else:
        glyphs = legacy_maps.byte_map(program.face)
        glyphs |= {c: program.named(n) or own.get(agl.toUnicode(n), 0) for c, n in names.items()}
    return of_codes(glyphs, texts, names)._replace(own=_pairs(own))


def of_codes(
    glyphs: Mapping[int, int], texts: Mapping[int, str], names: Mapping[int, str]
) -> Labels:
    """Each argument is by code."""
    stated = [(glyphs[code], text) for code, text in texts.items() if code in glyphs]
    encoded = [(glyphs[c], agl.toUnicode(name)) for c, name in names.items() if c in glyphs]
    return Labels(stated, encoded, [])


def of_composite(font: FontDictionary, program: Program) -> Labels:
    own, texts = program.characters(), font.cid_texts()
    # A map of every code to itself may be true, or may be there only to be there.
    if own and len(texts) > _ALL_CODES:
        texts = []
    if program.face.is_sfnt and (glyphs := font.glyphs_of_cids()):
        texts = [(glyphs[cid], text) for cid, text in texts if cid < len(glyphs)]
    return Labels([pair for pair in texts if pair[0]], [], _pairs(own), keeps_order=True)


def _truetype_glyphs(
    program: Program, own: Mapping[str, int], names: Mapping[int, str], is_symbolic: bool
) -> dict[int, int]:
    face = program.face
    by_code = legacy_maps.byte_map(face, legacy_maps.SYMBOL, legacy_maps.MAC_ROMAN)
    mac = legacy_maps.byte_map(face, legacy_maps.MAC_ROMAN)
    by_char = {bytes([code]).decode("mac_roman"): glyph for code, glyph in mac.items()} | dict(own)
    by_name = {c: by_char.get(agl.toUnicode(n)) or program.named(n) for c, n in names.items()}
    by_name = {code: glyph for code, glyph in by_name.items() if glyph}
    if not (by_code or by_name):
        return {ord(char): glyph for char, glyph in own.items() if ord(char) < 256}
    return by_code if by_code and (is_symbolic or not by_name) else by_name


def _pairs(own: Mapping[str, int]) -> list[tuple[int, str]]:
    return [(glyph, char) for char, glyph in own.items()]
