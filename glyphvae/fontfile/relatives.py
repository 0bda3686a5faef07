"""What fonts take from their relatives: a place in a linked family, and a source's notices."""

import functools
from collections.abc import Mapping, Sequence

from fontTools.ttLib import TTFont

from glyphvae.fontfile.claims import Claims, claims_of, declare
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.naming import WINDOWS_ENGLISH, family_of, read_name

_Fields = dict[tuple[str, str], int]  # By table and name.

# Copyright, trademark, maker, designer, their addresses, the licence and its address.
_NOTICES = (0, 7, 8, 9, 11, 12, 13, 14)
_EMBEDDING = (0x2, 0x4, 0x8)  # From the strictest. A font has one of these at most.
_NO_SUBSETS_OR_OUTLINES = 0x300
_USE_TYPO_METRICS = 1 << 7
_LINE = {"ascent": "sTypoAscender", "descent": "sTypoDescender", "lineGap": "sTypoLineGap"}
_CLIPPING = {"usWinAscent": "yMax", "usWinDescent": "yMin"}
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
    shared = _line(fonts) | {(tag, f): getattr(fonts[0][tag], f) for tag, f in _AS_IN_REGULAR}
    by_typo_metrics = fonts[0]["OS/2"].fsSelection & _USE_TYPO_METRICS

    def link(style: str, font: TTFont) -> None:
        angle, os2 = font["post"].italicAngle if "Italic" in style else 0, font["OS/2"]
        claims = Claims(700 if "Bold" in style else 400, os2.usWidthClass, angle, style)
        declare(font, family_of(font, ""), claims)
        os2.fsSelection = os2.fsSelection & ~_USE_TYPO_METRICS | by_typo_metrics
        _set(font, shared)

    return {style: font.amended(functools.partial(link, style)) for style, font in members.items()}


def as_default(font: Font, is_regular: bool) -> Font:
    """A font as the default of a weight axis, where its name and its weight class must agree."""
    claims, line = claims_of(tables := font.tables()), _line([tables])
    wanted = claims.at_weight(400) if is_regular else claims.consistent()

    def settle(own: TTFont) -> None:
        if (wanted.weight, wanted.style) != (own["OS/2"].usWeightClass, claims.style):
            declare(own, font.family, wanted)
        _set(own, line)

    return font.amended(settle)


def _line(fonts: Sequence[TTFont]) -> _Fields:
    """One line for all of the fonts, on every system."""
    line = {}
    for field, twin in _LINE.items():
        line["hhea", field] = max((getattr(font["hhea"], field) for font in fonts), key=abs)
        line["OS/2", twin] = line["hhea", field]
    for field, ink in _CLIPPING.items():
        stated = max(getattr(font["OS/2"], field) for font in fonts)
        # A few letters out of a large font come with the room that its other scripts needed.
        line["OS/2", field] = min(stated, 2 * max(abs(getattr(f["head"], ink)) for f in fonts))
    return line


def _set(font: TTFont, fields: _Fields) -> None:
    for (tag, field), value in fields.items():
        setattr(font[tag], field, value)
