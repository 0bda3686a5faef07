"""What fonts take from their relatives: a place in a linked family, and a source's notices."""

import functools
from collections.abc import Mapping, Sequence

from fontTools.ttLib import TTFont

from glyphvae.fontfile.font import Font
from glyphvae.fontfile.naming import WINDOWS_ENGLISH, read_name

_NOTICES = (0, 13, 14)  # Copyright, licence and the licence's address.
_STYLE_NAMES = (1, 2, 3, 4, 6, 16, 17)
_ITALIC_BOLD_OBLIQUE = 1 << 0 | 1 << 5 | 1 << 9
_USE_TYPO_METRICS = 1 << 7
_LINE = {
    "hhea": ("ascent", "descent", "lineGap"),
    "OS/2": ("sTypoAscender", "sTypoDescender", "sTypoLineGap", "usWinAscent", "usWinDescent"),
}


def credited(font: Font, sources: Sequence[TTFont]) -> Font:
    """A redrawn font with its sources' copyright and licence, which it is still bound by."""

    def credit(tables: TTFont) -> None:
        for name_id in _NOTICES:
            texts = dict.fromkeys(filter(None, (read_name(source, name_id) for source in sources)))
            if texts:
                tables["name"].setName("\n".join(texts), name_id, *WINDOWS_ENGLISH)

    return font.amended(credit) if sources else font


def linked(members: Mapping[str, Font]) -> dict[str, Font]:
    """Fonts of one name and em, by their LINKED_STYLES, as one family with one line spacing."""
    fonts = [member.tables() for member in members.values()]
    line = {
        (tag, field): max((getattr(font[tag], field) for font in fonts), key=abs)
        for tag, fields in _LINE.items()
        for field in fields
    }
    return {
        style: member.amended(functools.partial(_link, style, line))
        for style, member in members.items()
    }


def _link(style: str, line: Mapping[tuple[str, str], int], font: TTFont) -> None:
    """Leaves the style's name as the only claim, from which the font describes itself again."""
    for name_id in _STYLE_NAMES:
        font["name"].removeNames(nameID=name_id)
    font["name"].setName(style, 2, *WINDOWS_ENGLISH)
    font["head"].macStyle &= ~3
    os2 = font["OS/2"]
    os2.fsSelection &= ~(_ITALIC_BOLD_OBLIQUE | _USE_TYPO_METRICS)
    os2.usWeightClass, os2.usWidthClass = 700 if "Bold" in style else 400, 5
    if "Italic" not in style:
        font["post"].italicAngle = 0
    if "STAT" in font:
        del font["STAT"]
    for (tag, field), value in line.items():
        setattr(font[tag], field, value)
