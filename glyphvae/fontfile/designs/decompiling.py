"""A font file as a UFO: its glyphs, components, metrics, names, rights and layout."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np
import ufoLib2
from fontTools.ttLib import TTFont
from ufoLib2.objects import Info

from glyphvae.finishing.kerning import Kerning
from glyphvae.fontfile import original
from glyphvae.fontfile.designs import anchoring, kerning
from glyphvae.fontfile.designs.features import features_for
from glyphvae.fontfile.designs.ufo import MARK_COLOUR
from glyphvae.fontfile.glyph_tables import bearing_shift
from glyphvae.fontfile.gpos import read_kerning
from glyphvae.fontfile.layout import marks, pairs
from glyphvae.fontfile.layout.layout import Layout
from glyphvae.fontfile.naming import LINKED_STYLES, family_of, read_name, style_of

Components = Mapping[str, Sequence[tuple[str, int, int]]]

_EMBEDDING_BITS, _SELECTION_BITS = (1, 2, 3, 8, 9), (1, 2, 3, 4, 7, 8, 9)
_MAX_KERNED_GLYPHS = 8000
_CATEGORIES = {marks.BASE: "base", 2: "ligature", marks.MARK: "mark", 4: "component"}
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


def decompiled(
    font: TTFont, made: Container[str], components: Components, names: Mapping[str, str]
) -> ufoLib2.Font:
    """The glyphs under their new `names`. The `made` ones get a colour mark."""
    ufo, glyphs = ufoLib2.Font(info=_info(font)), font.getGlyphSet()
    for name in names:
        glyph = ufo.newGlyph(names[name])
        glyph.width, pen = glyphs[name].width, glyph.getPointPen()
        for part, x, y in components.get(name, ()):
            pen.addComponent(names[part], (1, 0, 0, 1, x, y))
        if not glyph.components:
            glyphs[name].drawPoints(pen)
        if name in made:
            glyph.markColor = MARK_COLOUR
    for char, name in original.characters(font).items():
        ufo[names[name]].unicodes.append(ord(char))
    ufo.glyphOrder = list(names.values())
    return ufo


def add_layout(ufo: ufoLib2.Font, font: TTFont, layout: Layout, names: Mapping[str, str]) -> None:
    """The UFO's own anchors, categories and features stay."""
    layout = layout._replace(kerning=_all_kerning(font, layout.kerning)).renamed(names)
    if layout.kerning:
        groups, values = kerning.entries(layout.kerning, {})
        ufo.groups.update(groups)
        ufo.kerning.update(values)
    for name, anchors in layout.attachment.anchors.items():
        if not ufo[name].anchors:
            anchoring.add_anchors(ufo[name], anchors)
    if classes := marks.glyph_classes(font):
        stated = {names[n]: _CATEGORIES[c] for n, c in classes.items() if c in _CATEGORIES}
        ufo.lib[anchoring.CATEGORIES] = stated | ufo.lib.get(anchoring.CATEGORIES, {})
    own = ufo.features.text
    ufo.features.text = features_for(layout, ufo.glyphOrder, own).around(own)


def own_components(font: TTFont) -> Components:
    """The TrueType glyphs that are nothing but other glyphs, moved."""
    if "glyf" not in font:
        return {}
    glyf, found = font["glyf"], {}
    for name in font.getGlyphOrder():
        parts = glyf[name].components if glyf[name].isComposite() else []
        if parts and all(hasattr(p, "x") and not hasattr(p, "transform") for p in parts):
            found[name] = [
                (
                    p.glyphName,
                    p.x + bearing_shift(font, name) - bearing_shift(font, p.glyphName),
                    p.y,
                )
                for p in parts
            ]
    return found


def _all_kerning(font: TTFont, grouped: Kerning | None) -> Kerning:
    """With the glyphs that only the source kerns, grouped where their values are equal."""
    ours = grouped.glyphs if grouped else ()
    names = list(dict.fromkeys([*ours, *_kernable(font)]))
    values = read_kerning(font, names)
    kept = np.union1d(np.arange(len(ours)), values.nonzero())
    names, values = [names[at] for at in kept], values[np.ix_(kept, kept)]
    return pairs.among(grouped, names, values) if grouped else Kerning.exact(names, values)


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
