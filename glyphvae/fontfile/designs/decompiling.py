"""A font file as a UFO: its glyphs, metrics, names, rights and pair kerning."""

from collections.abc import Container, Mapping
from typing import Any

import numpy as np
import ufoLib2
from fontTools.ttLib import TTFont
from ufoLib2.objects import Info

from glyphvae.fontfile import original
from glyphvae.fontfile.designs.ufo import MARK_COLOUR
from glyphvae.fontfile.gpos import classes, read_kerning
from glyphvae.fontfile.naming import LINKED_STYLES, family_of, read_name, style_of

_EMBEDDING_BITS, _SELECTION_BITS = (1, 2, 3, 8, 9), (1, 2, 3, 4, 7, 8, 9)
_MAX_KERNED_GLYPHS = 8000
_UFO_NAMES = {
    "copyright": 0,
    "styleMapFamilyName": 1,
    "openTypeNameUniqueID": 3,
    "openTypeNameVersion": 5,
    "postscriptFontName": 6,
    "trademark": 7,
    "openTypeNameManufacturer": 8,
    "openTypeNameDesigner": 9,
    "openTypeNameDescription": 10,
    "openTypeNameManufacturerURL": 11,
    "openTypeNameDesignerURL": 12,
    "openTypeNameLicense": 13,
    "openTypeNameLicenseURL": 14,
    "openTypeNameSampleText": 19,
}
_UFO_FIELDS = {
    "unitsPerEm": ("head", "unitsPerEm"),
    "ascender": ("OS/2", "sTypoAscender"),
    "descender": ("OS/2", "sTypoDescender"),
    "xHeight": ("OS/2", "sxHeight"),
    "capHeight": ("OS/2", "sCapHeight"),
    "italicAngle": ("post", "italicAngle"),
    "openTypeHheaAscender": ("hhea", "ascent"),
    "openTypeHheaDescender": ("hhea", "descent"),
    "openTypeHheaLineGap": ("hhea", "lineGap"),
    "openTypeOS2TypoLineGap": ("OS/2", "sTypoLineGap"),
    "openTypeOS2WinAscent": ("OS/2", "usWinAscent"),
    "openTypeOS2WinDescent": ("OS/2", "usWinDescent"),
    "openTypeOS2WeightClass": ("OS/2", "usWeightClass"),
    "openTypeOS2WidthClass": ("OS/2", "usWidthClass"),
    "openTypeOS2VendorID": ("OS/2", "achVendID"),
    "postscriptUnderlinePosition": ("post", "underlinePosition"),
    "postscriptUnderlineThickness": ("post", "underlineThickness"),
}


def decompiled(font: TTFont, made: Container[str], renamed: Mapping[str, str]) -> ufoLib2.Font:
    """The `made` glyphs get a colour mark, and the `renamed` ones other names."""
    ufo, glyphs = ufoLib2.Font(info=_info(font)), font.getGlyphSet()
    names = {name: renamed.get(name, name) for name in font.getGlyphOrder()}
    if len(set(names.values())) < len(names):
        names = {name: name for name in names}
    for name in names:
        glyph = ufo.newGlyph(names[name])
        glyph.width = glyphs[name].width
        glyphs[name].drawPoints(glyph.getPointPen())
        if name in made:
            glyph.markColor = MARK_COLOUR
    for char, name in original.characters(font).items():
        ufo[names[name]].unicodes.append(ord(char))
    ufo.glyphOrder = list(names.values())

    kerned = _kernable(font)
    firsts, seconds, values = classes([names[n] for n in kerned], read_kerning(font, kerned))
    lefts = {f"public.kern1.{group[0]}": list(group) for group in firsts}
    rights = {f"public.kern2.{group[0]}": list(group) for group in seconds}
    ufo.groups.update(lefts | rights)
    left, right = list(lefts), list(rights)
    ufo.kerning.update({(left[i], right[j]): int(values[i, j]) for i, j in np.argwhere(values)})
    return ufo


def _kernable(font: TTFont) -> list[str]:
    """Every glyph, or in a huge font the characters that come before the ideographs."""
    names = font.getGlyphOrder()
    if len(names) <= _MAX_KERNED_GLYPHS:
        return names
    return [name for char, name in original.characters(font).items() if char < "\u2e80"]


def _info(font: TTFont) -> Info:
    os2, linked_style = font["OS/2"], LINKED_STYLES[font["head"].macStyle & 3]
    major, minor = divmod(round(1000 * abs(font["head"].fontRevision)), 1000)
    stated: dict[str, Any] = {key: read_name(font, n) or None for key, n in _UFO_NAMES.items()}
    stated |= {key: getattr(font[tag], field, None) for key, (tag, field) in _UFO_FIELDS.items()}
    return Info(
        familyName=family_of(font, ""),
        styleName=style_of(font),
        styleMapStyleName=linked_style.lower(),
        versionMajor=major,
        versionMinor=minor,
        postscriptIsFixedPitch=bool(font["post"].isFixedPitch),
        openTypeOS2Type=[bit for bit in _EMBEDDING_BITS if os2.fsType >> bit & 1],
        openTypeOS2Selection=[bit for bit in _SELECTION_BITS if os2.fsSelection >> bit & 1],
        **stated,
    )
