"""Glyphs whose ink lies in other glyphs: colour letters, and letters built on empty ones."""

import functools
import io
import unicodedata
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import pathops
from fontTools.misc.transform import Identity, Transform
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import has_ink, merged

Parts = list[tuple[str, Transform]]
Uses = Mapping[str, Parts]

_INVISIBLE = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufffc"


def is_visible(char: str) -> bool:
    """Whether an empty glyph for it can only be one that is yet to be drawn."""
    return (
        unicodedata.category(char)[0] not in "CZ"
        and char not in _INVISIBLE
        and "VARIATION SELECTOR" not in unicodedata.name(char, "")
    )


def uses(names: Iterable[str], parts_of: Callable[[str], Parts], empty: Container[str]) -> Uses:
    """For each glyph that is built on `empty` ones, at any depth: which they are, and where."""

    @functools.cache
    def within(name: str) -> Parts:
        found = []
        for part, placing in parts_of(name):
            inner = [(part, Identity)] if part in empty else within(part)
            found += [(leaf, placing.transform(further)) for leaf, further in inner]
        return found

    return {name: within(name) for name in names if within(name)}


def waiting(font: TTFont) -> Uses:
    """`uses` of a font file's empty letters."""
    if "glyf" not in font or "cmap" not in font:
        return {}
    glyf, cmap = font["glyf"], font.getBestCmap() or {}
    blank = {name for name, glyph in glyf.glyphs.items() if not hasattr(glyph, "data")}
    blank = {name for name in blank if not glyf[name].numberOfContours}
    chars = [(chr(code), name) for code, name in cmap.items() if name in blank]
    empty = {n for c, n in chars if is_visible(c)} - {n for c, n in chars if not is_visible(c)}

    def parts_of(name: str) -> Parts:
        parts = glyf[name].components if glyf.glyphs[name].getComponentNames(glyf) else []
        placed = (part.getComponentInfo() for part in parts if hasattr(part, "x"))
        return [(part, Transform(*placing)) for part, placing in placed]

    return uses(font.getGlyphOrder(), parts_of, empty) if empty else {}


def colour_layers(font: TTFont) -> Uses:
    """The glyphs that each COLR glyph is painted through."""
    if "COLR" not in font:
        return {}
    if font["COLR"].version == 0:
        records = font["COLR"].ColorLayers.items()
        return {name: [(layer.name, Identity) for layer in layers] for name, layers in records}
    table, found = font["COLR"].table, {}
    for record in table.BaseGlyphRecordArray.BaseGlyphRecord if table.BaseGlyphRecordArray else ():
        layers = table.LayerRecordArray.LayerRecord[record.FirstLayerIndex :][: record.NumLayers]
        found[record.BaseGlyph] = [(layer.LayerGlyph, Identity) for layer in layers]
    for record in table.BaseGlyphList.BaseGlyphPaintRecord if table.BaseGlyphList else ():
        found[record.BaseGlyph] = list(_painted(record.Paint, table, Identity))
    return found


def pictured(font: TTFont) -> set[str]:
    """The glyphs that are shown as an SVG or a colour bitmap."""
    order, names = font.getGlyphOrder(), set()
    for document in font["SVG "].docList if "SVG " in font else ():
        names.update(order[document.startGlyphID : document.endGlyphID + 1])
    for strike in font["sbix"].strikes.values() if "sbix" in font else ():
        names.update(name for name, glyph in strike.glyphs.items() if glyph.imageData)
    for strike in font["CBLC"].strikes if "CBLC" in font else ():
        names.update(name for index in strike.indexSubTables for name in index.names)
    return names


def _painted(paint: Any, table: Any, placing: Transform) -> Iterator[tuple[str, Transform]]:
    if paint.getFormatName() == "PaintGlyph":
        yield paint.Glyph, placing
    else:
        for child in paint.getChildren(table):
            yield from _painted(child, table, placing.transform(paint.getTransform()))


def silhouette(font: TTFont, name: str, layers: Parts) -> Outline:
    glyphs, paths = font.getGlyphSet(), [pathops.Path() for _ in layers]
    for path, (layer, placing) in zip(paths, layers, strict=True):
        glyphs[layer].draw(TransformPen(path.getPen(glyphSet=glyphs), placing))
    return Outline(merged(pathops.Path(), *paths), glyphs[name].width)


def as_meant(
    glyphs: Mapping[str, Glyph], data: bytes, charset: str, size: int, unfinished: Container[str]
) -> dict[str, Glyph]:
    """A font's rendered `glyphs` with its colour letters, and less those that lack a part."""
    found = dict(glyphs)
    # What fontTools cannot decode is repaired or refused later, when the font is extended.
    with suppress(Exception):
        font = TTFont(io.BytesIO(data), fontNumber=0)
        cmap, layers, lacking = font.getBestCmap(), colour_layers(font), waiting(font)
        for char in charset:
            name = cmap.get(ord(char))
            if name in lacking or name in unfinished:
                found.pop(char, None)
            elif name in layers and char not in found:
                outline = silhouette(font, name, layers[name])
                if has_ink(outline.path):
                    found[char] = Glyph(outline.rasterised((size, size)), outline.metrics)
    return found
