"""Character maps from before Unicode: Windows' symbol map, and Mac Roman."""

from collections.abc import Callable, Collection

import freetype
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont

SYMBOL, MAC_ROMAN = (3, 0), (1, 0)
_SYMBOL_PAGES = (0, 0xF000, 0xF100, 0xF200)
_POSTSCRIPT_PLATFORM = 7


def has_unicode_map(face: freetype.Face) -> bool:
    """Whether the file itself has one: the map that FreeType makes up has no format."""
    unicode = freetype.FT_ENCODING_UNICODE
    return any(table.encoding == unicode and table.cmap_format >= 0 for table in face.charmaps)


def unicode_map(face: freetype.Face) -> dict[int, int]:
    """Glyphs by code point. FreeType makes such a map from glyph names where it can."""
    try:
        face.select_charmap(freetype.FT_ENCODING_UNICODE)
    except freetype.FT_Exception:
        return {}
    return {code: glyph for code, glyph in face.get_chars() if glyph and code <= 0x10FFFF}


def byte_map(face: freetype.Face, *kinds: tuple[int, int]) -> dict[int, int]:
    """Glyphs by one-byte code, from the first of these maps or else a PostScript encoding."""
    maps = {(table.platform_id, table.encoding_id): table for table in face.charmaps}
    built_in = (kind for kind in maps if kind[0] == _POSTSCRIPT_PLATFORM)
    for kind in (*kinds, *built_in):
        if kind in maps:
            face.set_charmap(maps[kind])
            codes = face.get_chars()
            return {c & 0xFF: glyph for c, glyph in codes if glyph and c & ~0xFF in _SYMBOL_PAGES}
    return {}


def characters(
    face: freetype.Face, has_ink: Callable[[int], bool], named: dict[str, int]
) -> dict[str, int]:
    """What glyphs' names and a TrueType font's legacy map stand for. Names are the surer."""
    named = {char: glyph for char, glyph in named.items() if char.isprintable()}
    known = set(named.values())
    for kind, encoding in ((SYMBOL, "cp1252"), (MAC_ROMAN, "mac_roman")):
        if codes := byte_map(face, kind):
            if are_serial_numbers([code for code, glyph in codes.items() if has_ink(glyph)]):
                break
            coded = {bytes([c]).decode(encoding, "ignore"): glyph for c, glyph in codes.items()}
            return {
                c: glyph for c, glyph in coded.items() if c >= " " and glyph not in known
            } | named
    return named


def are_serial_numbers(inked: Collection[int]) -> bool:
    """Many producers number a subset's glyphs as they come, from 0, 1 or `!`.

    A space, and a ligature or two, may leave gaps among the codes that have ink.
    """
    if not inked:
        return False
    first, last = min(inked), max(inked)
    is_run = first <= ord('"') and last - first < len(inked) + 3
    return is_run and (first < ord("!") or last < ord("z"))


def add_unicode_map(font: TTFont, glyphs: dict[str, int]) -> None:
    """What a symbol font had at U+F020 and up stays there too."""
    symbol = font["cmap"].getcmap(*SYMBOL) if "cmap" in font else None
    private = {c: name for c, name in symbol.cmap.items() if c > 0xFF} if symbol else {}
    names = {ord(char): font.getGlyphName(glyph) for char, glyph in glyphs.items()}
    FontBuilder(font=font).setupCharacterMap(private | names)
