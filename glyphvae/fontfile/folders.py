"""A font as a folder: a UFO to edit, or one picture a glyph."""

import io
import math
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from xml.sax.saxutils import escape

import numpy as np
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont
from fontTools.ufoLib import UFOWriter
from PIL import Image, ImageDraw, ImageFont

from glyphvae.fontfile import original
from glyphvae.fontfile.gpos import classes, read_kerning
from glyphvae.fontfile.naming import LINKED_STYLES, read_name
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import Box, box, has_ink

PIXELS_PER_EM = 256
_MAX_KERNED_GLYPHS = 8000
_UFO_NAMES = {
    "copyright": 0,
    "styleMapFamilyName": 1,
    "postscriptFontName": 6,
    "trademark": 7,
    "openTypeNameManufacturer": 8,
    "openTypeNameDesigner": 9,
    "openTypeNameDescription": 10,
    "openTypeNameManufacturerURL": 11,
    "openTypeNameDesignerURL": 12,
    "openTypeNameLicense": 13,
    "openTypeNameLicenseURL": 14,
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
    "postscriptUnderlinePosition": ("post", "underlinePosition"),
    "postscriptUnderlineThickness": ("post", "underlineThickness"),
}


def write_ufo(data: bytes, family: str, folder: Path) -> None:
    """Glyphs, metrics, names and pair kerning. Compiled features and hints have no UFO form."""
    font = original.load(data)
    codes: dict[str, list[int]] = {}
    for char, name in original.characters(font).items():
        codes.setdefault(name, []).append(ord(char))
    with UFOWriter(folder) as writer:
        glyphs, layer = font.getGlyphSet(), writer.getGlyphSet()
        for name in font.getGlyphOrder():
            glyph = SimpleNamespace(width=glyphs[name].width, unicodes=codes.get(name, []))
            layer.writeGlyph(name, glyph, glyphs[name].drawPoints)
        layer.writeContents()
        writer.writeLayerContents()
        writer.writeLib({"public.glyphOrder": font.getGlyphOrder()})
        writer.writeInfo(_ufo_info(font, family))

        names = _kernable(font)
        firsts, seconds, values = classes(names, read_kerning(font, names))
        lefts = {f"public.kern1.{group[0]}": list(group) for group in firsts}
        rights = {f"public.kern2.{group[0]}": list(group) for group in seconds}
        writer.writeGroups(lefts | rights)
        left, right = list(lefts), list(rights)
        writer.writeKerning(
            {(left[i], right[j]): int(values[i, j]) for i, j in np.argwhere(values)}
        )


def _kernable(font: TTFont) -> list[str]:
    """Every glyph, or in a huge font the characters that come before the ideographs."""
    names = font.getGlyphOrder()
    if len(names) <= _MAX_KERNED_GLYPHS:
        return names
    return [name for char, name in original.characters(font).items() if char < "\u2e80"]


def _ufo_info(font: TTFont, family: str) -> SimpleNamespace:
    linked_style = LINKED_STYLES[font["head"].macStyle & 3]
    major, minor = divmod(round(1000 * abs(font["head"].fontRevision)), 1000)
    return SimpleNamespace(
        familyName=family,
        styleName=read_name(font, 17) or read_name(font, 2),
        styleMapStyleName=linked_style.lower(),
        versionMajor=major,
        versionMinor=minor,
        postscriptIsFixedPitch=bool(font["post"].isFixedPitch),
        **{key: read_name(font, name_id) or None for key, name_id in _UFO_NAMES.items()},
        **{key: getattr(font[tag], field, None) for key, (tag, field) in _UFO_FIELDS.items()},
    )


def _framed(font: TTFont) -> Iterator[tuple[str, Outline, Box]]:
    """Each visible character, in a frame of the line's height that holds its advance and ink."""
    names = original.characters(font)
    drawn = original.outlines(font, set(names.values()))
    top, bottom = font["OS/2"].usWinAscent, -font["OS/2"].usWinDescent
    for char, name in names.items():
        path, advance = outline = drawn[name]
        if has_ink(path) and unicodedata.category(char)[0] != "C":
            left, right = (
                math.floor(min(box(path).left, 0)),
                math.ceil(max(box(path).right, advance)),
            )
            yield char, outline, Box(left, bottom, right, top)


def _file_name(char: str) -> str:
    """The code point, since a and A are one name on many systems, and / and ? are none."""
    return f"U+{ord(char):04X}"


def write_svgs(data: bytes, family: str, folder: Path) -> None:
    """Coordinates are font units with y downwards and the origin on the baseline."""
    folder.mkdir()
    for char, outline, frame in _framed(original.load(data)):
        pen = SVGPathPen(None, ntos="{:g}".format)
        outline.path.draw(TransformPen(pen, (1, 0, 0, -1, 0, 0)))
        (folder / f"{_file_name(char)}.svg").write_text(
            '<svg xmlns="http://www.w3.org/2000/svg" '
            f'viewBox="{frame.left} {-frame.top} {frame.width} {frame.height}">\n'
            f"<title>{escape(f'{family}: {char}')}</title>\n"
            f'<path d="{pen.getCommands()}"/>\n</svg>\n',
            encoding="utf-8",
        )


def write_pngs(data: bytes, folder: Path) -> None:
    """Black on white, all on one baseline."""
    folder.mkdir()
    font = original.load(data)
    face = ImageFont.truetype(io.BytesIO(data), PIXELS_PER_EM, layout_engine=ImageFont.Layout.BASIC)
    scale, margin = PIXELS_PER_EM / font["head"].unitsPerEm, PIXELS_PER_EM // 32
    for char, _, frame in _framed(font):
        size = round(scale * frame.width) + 2 * margin, round(scale * frame.height) + 2 * margin
        picture = Image.new("L", size, "white")
        origin = margin - round(scale * frame.left), margin + round(scale * frame.top)
        ImageDraw.Draw(picture).text(origin, char, "black", face, "ls")
        picture.save(folder / f"{_file_name(char)}.png")
