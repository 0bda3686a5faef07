"""What fonts take from their relatives: a place in a linked family, and a source's notices."""

import functools
from collections.abc import Mapping, Sequence

from fontTools.ttLib import TTFont

from glyphvae.fontfile.claims import Claims, claims_of, declare
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.naming import WINDOWS_ENGLISH, family_of, read_name

# Copyright, trademark, maker, designer, their addresses, the licence and its address.
_NOTICES = (0, 7, 8, 9, 11, 12, 13, 14)
_EMBEDDING = (0x2, 0x4, 0x8)  # From the strictest. A font has one of these at most.
_NO_SUBSETS_OR_OUTLINES = 0x300
_USE_TYPO_METRICS = 1 << 7
_LINE = {
    "hhea": ("ascent", "descent", "lineGap"),
    "OS/2": ("sTypoAscender", "sTypoDescender", "sTypoLineGap", "usWinAscent", "usWinDescent"),
}
_AS_IN_REGULAR = (
    ("post", "underlinePosition"),
    ("post", "underlineThickness"),
    ("OS/2", "yStrikeoutPosition"),
    ("OS/2", "yStrikeoutSize"),
    ("OS/2", "usWidthClass"),
)


def credited(font: Font, sources: Sequence[TTFont]) -> Font:
    """A font with the notices of all its sources, and the strictest of their embedding rights."""

    def credit(tables: TTFont) -> None:
        for name_id in _NOTICES:
            texts = dict.fromkeys(filter(None, (read_name(source, name_id) for source in sources)))
            if (text := "\n".join(texts)) != read_name(tables, name_id):
                tables["name"].removeNames(nameID=name_id)
                tables["name"].setName(text, name_id, *WINDOWS_ENGLISH)
        flags = [source["OS/2"].fsType for source in sources if "OS/2" in source]
        usage = next((bit for bit in _EMBEDDING if any(flag & bit for flag in flags)), 0)
        rest = functools.reduce(int.__or__, flags, 0) & _NO_SUBSETS_OR_OUTLINES
        tables["OS/2"].fsType = usage | rest

    return font.amended(credit)


def linked(members: Mapping[str, Font]) -> dict[str, Font]:
    """Fonts of one name and em, by LINKED_STYLES, as a family with one line and underline."""
    fonts = [member.tables() for member in members.values()]
    line = {
        (tag, field): max((getattr(font[tag], field) for font in fonts), key=abs)
        for tag, fields in _LINE.items()
        for field in fields
    }
    line |= {(tag, field): getattr(fonts[0][tag], field) for tag, field in _AS_IN_REGULAR}
    return {
        style: member.amended(functools.partial(_link, style, line))
        for style, member in members.items()
    }


def as_default(font: Font, is_regular: bool) -> Font:
    """A font as the default of a weight axis, where its name and its weight class must agree."""
    claims = claims_of(tables := font.tables())
    wanted = claims.at_weight(400) if is_regular else claims.consistent()
    if wanted.weight == tables["OS/2"].usWeightClass and wanted.style == claims.style:
        return font
    return font.amended(functools.partial(declare, family=font.family, claims=wanted))


def _link(style: str, line: Mapping[tuple[str, str], int], font: TTFont) -> None:
    angle = font["post"].italicAngle if "Italic" in style else 0
    claims = Claims(700 if "Bold" in style else 400, font["OS/2"].usWidthClass, angle, style)
    declare(font, family_of(font, ""), claims)
    font["OS/2"].fsSelection &= ~_USE_TYPO_METRICS
    for (tag, field), value in line.items():
        setattr(font[tag], field, value)
