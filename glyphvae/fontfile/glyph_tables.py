"""Putting glyphs into a font's TrueType or CFF tables."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, combinations
from typing import Any

import numpy as np
from fontTools import agl
from fontTools.fontBuilder import FontBuilder
from fontTools.misc.arrayTools import offsetRect, sectRect
from fontTools.misc.psCharStrings import SimpleT2Decompiler, T2CharString
from fontTools.misc.roundTools import noRound
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import OVERLAP_COMPOUND, Glyph

from glyphvae.fontfile import original
from glyphvae.fontfile.smoothing import DROPOUT_CONTROL
from glyphvae.glyphs.outline import NOTDEF, Addition, Outline
from glyphvae.glyphs.shapes import box, merged

_CURVE_ERROR_IN_EMS = 0.001
HINTS = ("cvt ", "fpgm", "prep")
_SAMPLED_FOR_HINTS = 100
_TRUETYPE_ONLY = ("glyf", "loca", "gasp", *HINTS)
_MAX_GLYPHS = 2**16 - 1
_STANDARD_NAMES = 258  # They take the first numbers in a `post` table.


def has_room(font: TTFont, count: int) -> bool:
    return len(font.getGlyphOrder()) + count <= _MAX_GLYPHS


def add_glyphs(font: TTFont, additions: Mapping[str, Addition]) -> dict[str, str]:
    """Fills placeholders and appends the rest, so that no glyph id changes.

    Returns the glyph name for every character and key.
    """
    # These are decoded by the glyph count, so they must be read before it changes.
    for tag in ("glyf", "hmtx", "vmtx", "post", "sbix", "GDEF"):
        font.get(tag)
    names = _name_glyphs(font, additions)
    order = list(dict.fromkeys([*font.getGlyphOrder(), *(names[key] for key in additions)]))
    (_add_truetype if "glyf" in font else _add_cff)(font, additions, names)
    font.setGlyphOrder(order)
    for key, (outline, _) in additions.items():
        if "vmtx" in font:
            above = font["hhea"].ascent - round(box(outline.path).top)
            font["vmtx"][names[key]] = font["head"].unitsPerEm, above
    _map_characters(font, {ord(key): name for key, name in names.items() if len(key) == 1})
    return names


def _name_glyphs(font: TTFont, additions: Mapping[str, Addition]) -> dict[str, str]:
    names = original.characters(font) | {NOTDEF: font.getGlyphName(0)}
    users = Counter(names.values())
    taken = set(font.getGlyphOrder())
    is_cid = "CFF " in font and hasattr(_top_dict(font), "ROS")
    free_cids = _free_cids(font) if is_cid else None
    for key in additions:
        if key == NOTDEF or users[names.get(key, "")] == 1:
            continue
        name = next(free_cids) if free_cids else _usual_name(key)
        while name in taken:
            name += ".new"
        names[key] = name
        taken.add(name)
    return names


def _usual_name(key: str) -> str:
    if len(key) > 1:
        return key
    return agl.UV2AGL.get(ord(key), f"uni{ord(key):04X}" if ord(key) < 2**16 else f"u{ord(key):X}")


def _top_dict(font: TTFont) -> Any:
    return font["CFF "].cff.topDictIndex[0]


def _last_cid(font: TTFont) -> int:
    return max((int(name[3:]) for name in _top_dict(font).charset[1:]), default=0)


def _free_cids(font: TTFont) -> Iterator[str]:
    """Gaps come last, since a character collection may give their numbers a meaning."""
    last, taken = _last_cid(font), set(font.getGlyphOrder())
    names = (f"cid{cid:05}" for cid in chain(range(last + 1, _MAX_GLYPHS), range(last, 0, -1)))
    return (name for name in names if name not in taken)


def _map_characters(font: TTFont, cmap: dict[int, str]) -> None:
    # Readers prefer a symbol map to a Unicode one, so it would hide the new characters.
    kept = [
        table
        for table in (font["cmap"].tables if "cmap" in font else [])
        if table.format == 14 or not (table.isUnicode() or table.isSymbol())
    ]
    FontBuilder(font=font).setupCharacterMap(cmap, allowFallback=True)
    font["cmap"].tables += kept


def _quadratic(outline: Outline, font: TTFont) -> Glyph:
    pen = TTGlyphPen(None)
    error = _CURVE_ERROR_IN_EMS * font["head"].unitsPerEm
    outline.path.draw(Cu2QuPen(pen, error, reverse_direction=True))
    glyph = pen.glyph(round=noRound)
    # All at once, which the pen would do a number at a time.
    numbers = np.frombuffer(glyph.coordinates.array)
    numbers[:] = np.floor(numbers + 0.5)
    return glyph


def _add_truetype(font: TTFont, additions: Mapping[str, Addition], names: dict[str, str]) -> None:
    glyf, maxp = font["glyf"], font["maxp"]
    for key, (outline, components) in sorted(additions.items(), key=lambda a: bool(a[1][1])):
        if not components:
            write_outline(font, names[key], outline)
            continue
        pen = TTGlyphPen(glyf.glyphs)
        for part, x, y in components:
            pen.addComponent(names[part], (1, 0, 0, 1, x + bearing_shift(font, names[part]), y))
        glyph = pen.glyph()
        if _overlaps(glyph, glyf):
            glyph.components[0].flags |= OVERLAP_COMPOUND
        points, contours, depth = glyph.getCompositeMaxpValues(glyf)
        _raise(maxp, maxCompositePoints=points, maxCompositeContours=contours)
        _raise(maxp, maxComponentDepth=depth, maxComponentElements=len(components))
        _set_metrics(font, names[key], outline, _put_truetype(font, names[key], glyph))


def bearing_shift(font: TTFont, name: str) -> int:
    """Readers shift a glyph by this to agree with its side bearing, but not as a component."""
    return font["hmtx"][name][1] - getattr(font["glyf"][name], "xMin", 0)


def _overlaps(glyph: Glyph, glyf: Any) -> bool:
    """Whether the components' boxes do. Unless it is told, a rasteriser shows a seam there."""
    parts = ((glyf[part.glyphName], part.x, part.y) for part in glyph.components)
    boxes = [offsetRect((p.xMin, p.yMin, p.xMax, p.yMax), x, y) for p, x, y in parts]
    return any(sectRect(*two)[0] for two in combinations(boxes, 2))


def _put_truetype(font: TTFont, name: str, glyph: Glyph) -> tuple[int, ...]:
    glyph.recalcBounds(font["glyf"])
    font["glyf"].glyphs[name] = glyph
    return glyph.xMin, glyph.yMin, glyph.xMax, glyph.yMax


def write_outline(font: TTFont, name: str, outline: Outline) -> tuple[int, ...]:
    """Gives a glyph this shape and advance, and returns its box."""
    if "glyf" in font:
        glyph = _quadratic(outline, font)
        _raise(font["maxp"], maxPoints=len(glyph.coordinates), maxContours=glyph.numberOfContours)
        bounds = _put_truetype(font, name, glyph)
    else:
        _top_dict(font).CharStrings[name] = _cubic(outline, private_of(font, name))
        bounds = tuple(map(round, box(outline.path)))
    _set_metrics(font, name, outline, bounds)
    return bounds


def private_of(font: TTFont, name: str) -> Any:
    """The private dictionary that a CFF glyph's width is counted from."""
    top = _top_dict(font)
    if not hasattr(top, "ROS"):
        return top.Private
    return top.FDArray[top.FDSelect[top.CharStrings.charStrings[name]]].Private


def _cubic(outline: Outline, private: Any = None, rounded: bool = True) -> T2CharString:
    width = round(outline.advance) - (private.nominalWidthX if private else 0)
    pen = T2CharStringPen(width, None, roundTolerance=0.5 if rounded else 0)
    outline.path.draw(pen)
    return pen.getCharString(private)


def _add_cff(font: TTFont, additions: Mapping[str, Addition], names: dict[str, str]) -> None:
    top = _top_dict(font)
    strings, is_cid = top.CharStrings, hasattr(top, "ROS")
    for key, (outline, _) in additions.items():
        name = names[key]
        if name not in strings:
            strings.charStrings[name] = len(strings.charStringsIndex)
            strings.charStringsIndex.append(None)
            top.charset = [*top.charset, name]
            if is_cid:
                top.FDSelect.append(top.FDSelect[0])
        write_outline(font, name, outline)
    head = font["head"]
    top.FontBBox = [head.xMin, head.yMin, head.xMax, head.yMax]
    top.numGlyphs = len(top.charset)
    if is_cid:
        _raise(top, CIDCount=_last_cid(font) + 1)


def _set_metrics(font: TTFont, name: str, outline: Outline, bounds: tuple[int, ...]) -> None:
    left, bottom, right, top = bounds
    head, hhea, advance = font["head"], font["hhea"], round(outline.advance)
    font["hmtx"][name] = advance, left
    head.xMin, head.yMin = min(head.xMin, left), min(head.yMin, bottom)
    hhea.minLeftSideBearing = min(hhea.minLeftSideBearing, left)
    hhea.minRightSideBearing = min(hhea.minRightSideBearing, advance - right)
    _raise(head, xMax=right, yMax=top)
    _raise(hhea, xMaxExtent=right)


def _raise(table: Any, **least: int) -> None:
    for field, value in least.items():
        setattr(table, field, max(getattr(table, field), value))


def is_hinted(font: TTFont) -> bool:
    if "glyf" in font:
        programs = [font.getTableData(tag) for tag in HINTS if tag in font]
        return font["maxp"].maxSizeOfInstructions > 0 or programs not in ([], [DROPOUT_CONTROL])
    strings, names = _top_dict(font).CharStrings, font.getGlyphOrder()
    for name in names[:: len(names) // _SAMPLED_FOR_HINTS + 1]:
        string = strings[name]
        reader = SimpleT2Decompiler(getattr(string.private, "Subrs", []), string.globalSubrs)
        reader.execute(string)
        if reader.hintCount:
            return True
    return False


def with_other_curves(data: bytes) -> bytes:
    """A TrueType font as CFF, or the reverse. Hints belong to one format, and are lost."""
    font = original.load(data)
    was_truetype = "glyf" in font
    font.setGlyphOrder([NOTDEF, *font.getGlyphOrder()[1:]])
    drawn = original.outlines(font, font.getGlyphOrder())
    for tag in {*_TRUETYPE_ONLY, "CFF ", "VORG"} & {*font.keys()}:
        del font[tag]
    builder = FontBuilder(font=font)
    builder.isTTF = not was_truetype
    builder.setupMaxp()
    if was_truetype:
        # Unrounded, a cubic is exactly the quadratic it stands for.
        strings = {name: _cubic(_as_postscript(o), rounded=False) for name, o in drawn.items()}
        builder.setupCFF("Untitled", {}, strings, {})
        lefts = {name: round(box(outline.path).left) for name, outline in drawn.items()}
    else:
        font.sfntVersion = "\0\1\0\0"
        builder.setupGlyf({name: _quadratic(outline, font) for name, outline in drawn.items()})
        lefts = {name: font["glyf"][name].xMin for name in drawn}
    builder.setupHorizontalMetrics({name: (o.advance, lefts[name]) for name, o in drawn.items()})
    if "post" in font:
        post, named = font["post"], not was_truetype and has_room(font, _STANDARD_NAMES)
        post.formatType, post.extraNames, post.mapping = (2.0 if named else 3.0), [], {}
    font.recalcBBoxes = True
    return original.dump(font)


def _as_postscript(outline: Outline) -> Outline:
    """CFF runs its contours the other way, and does not allow them to overlap."""
    return outline._replace(path=merged(outline.path))
