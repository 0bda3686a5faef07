"""Reading and replacing all the outlines of a font, quickly enough for 65,535 of them."""

import ctypes
import io
from collections.abc import Callable

import freetype
import numpy as np
from fontTools.misc.psCharStrings import T2CharString
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph, GlyphCoordinates
from fontTools.ttLib.tables.ttProgram import Program
from tqdm import tqdm

from glyphvae import progress
from glyphvae.fontfile import glyph_tables, original
from glyphvae.fontfile.smoothing import smooth
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.points import ON_CURVE, Points

_STRIKES = ("EBDT", "EBLC", "EBSC", "bdat", "bloc")
_COLOUR_PICTURES = ("CBDT", "sbix", "SVG ")
_STEM_WIDTHS = ("StdHW", "StdVW", "StemSnapH", "StemSnapV")
_ZONES = ("BlueValues", "OtherBlues", "FamilyBlues", "FamilyOtherBlues")


def reader(data: bytes) -> Callable[[str], Points]:
    """From a glyph's name to its points, components drawn in."""
    face, ids = freetype.Face(io.BytesIO(data)), original.load(data).getReverseGlyphMap()

    def array(pointer: ctypes.c_void_p, kind: type, count: int) -> np.ndarray:
        return np.frombuffer(ctypes.string_at(pointer, count * ctypes.sizeof(kind)), kind)

    def read(name: str) -> Points:
        face.load_glyph(ids[name], freetype.FT_LOAD_NO_SCALE)
        slot = face.glyph
        outline = slot.outline._FT_Outline
        count = outline.n_points & 0xFFFF
        return Points(
            array(outline.points, ctypes.c_long, 2 * count).reshape(-1, 2).astype(float),
            array(outline.tags, ctypes.c_ubyte, count) & 3,
            array(outline.contours, ctypes.c_ushort, outline.n_contours).astype(int),
            slot.advance.x,
        )

    return read


def replace_all(
    font: TTFont, old: Callable[[str], Points], new: Callable[[str], Points | Outline]
) -> list[str]:
    """Gives every glyph its `new` shape, and returns what was lost with the `old` ones.

    Points must be of the font's own kind of curves.
    """
    notes, boxes = drop_what_shows_old_shapes(font), []
    write = _write_truetype if "glyf" in font else _write_cff
    names = font.getGlyphOrder()
    for name in tqdm(
        progress.counted(names), "Restyling", len(names), leave=False, delay=2, disable=None
    ):
        shape = new(name)
        if isinstance(shape, Outline):
            bounds = glyph_tables.write_outline(font, name, shape)
        else:
            xy = np.rint(shape.xy).astype(int)
            bounds = (*xy.min(0).tolist(), *xy.max(0).tolist()) if len(xy) else (0, 0, 0, 0)
            write(font, name, shape._replace(xy=xy), bounds)
        font["hmtx"][name] = round(shape.advance), bounds[0]
        if any(bounds):
            boxes.append((*bounds, round(shape.advance) - bounds[2]))
            if "vmtx" in font and len(before := old(name).xy):
                advance, above = font["vmtx"][name]
                font["vmtx"][name] = advance, above + int(before[:, 1].max()) - bounds[3]
    _state_extremes(font, np.array(boxes).reshape(-1, 5))
    return notes


def drop_what_shows_old_shapes(font: TTFont) -> list[str]:
    notes, hinted = [], glyph_tables.is_hinted(font)
    if "glyf" in font:
        font["maxp"].maxSizeOfInstructions = 0
    else:
        cff = font["CFF "].cff
        top = cff.topDictIndex[0]
        cff.GlobalSubrs.items = []
        for private in (owner.Private for owner in getattr(top, "FDArray", [top])):
            for key in (*_STEM_WIDTHS, *_ZONES, "Subrs"):
                private.rawDict.pop(key, None)
                vars(private).pop(key, None)
        top.rawDict.pop("Weight", None)
        # Printers cache glyphs under these.
        for key in ("UniqueID", "XUID", "UIDBase"):
            top.rawDict.pop(key, None)
    if hinted:
        notes.append("The hints were made for the old shapes, and are left out.")
    if any(tag in font for tag in _STRIKES):
        notes.append("The bitmaps for small sizes show the old shapes, and are left out.")
    original.drop(font, "gasp", *glyph_tables.HINTS, *_STRIKES)
    smooth(font)
    if any(tag in font for tag in _COLOUR_PICTURES):
        notes.append("Colour glyphs that are pictures are kept as they were, not restyled.")
    if "COLR" in font and font["COLR"].version:
        font["COLR"].table.ClipList = None
    return notes


def _write_truetype(font: TTFont, name: str, shape: Points, bounds: tuple[int, ...]) -> None:
    glyph, maxp = Glyph(), font["maxp"]
    if len(shape.xy):
        glyph.numberOfContours, glyph.endPtsOfContours = len(shape.ends), shape.ends.tolist()
        glyph.coordinates, glyph.flags = GlyphCoordinates(), bytearray(shape.kinds.tobytes())
        glyph.coordinates.array.frombytes(shape.xy.astype(float).tobytes())
        glyph.xMin, glyph.yMin, glyph.xMax, glyph.yMax = bounds
        glyph.program = Program()
        glyph.program.fromBytecode(b"")
        glyph.compact(font["glyf"], recalcBBoxes=False)
        maxp.maxPoints = max(maxp.maxPoints, len(shape.xy))
        maxp.maxContours = max(maxp.maxContours, len(shape.ends))
    font["glyf"].glyphs[name] = glyph


def _write_cff(font: TTFont, name: str, shape: Points, bounds: tuple[int, ...]) -> None:
    private = glyph_tables.private_of(font, name)
    program: list[int | str] = [round(shape.advance - private.nominalWidthX)]
    start, pen = 0, np.zeros((1, 2), int)
    for stop in (shape.ends + 1).tolist():
        # A closing line is implied, but a closing curve needs its end.
        order = [*range(start, stop), *([] if shape.kinds[stop - 1] == ON_CURVE else [start])]
        points, kinds = shape.xy[order], shape.kinds[order].tolist()
        steps = (points - np.concatenate([pen, points[:-1]])).tolist()
        program += *steps[0], "rmoveto"
        for step, kind, previous in zip(steps[1:], kinds[1:], kinds, strict=False):
            program += step
            if kind == ON_CURVE:
                program.append("rlineto" if previous == ON_CURVE else "rrcurveto")
        start, pen = stop, points[-1:]
    string = T2CharString(program=[*program, "endchar"], private=private)
    string.compile()
    font["CFF "].cff.topDictIndex[0].CharStrings[name] = string


def _state_extremes(font: TTFont, boxes: np.ndarray) -> None:
    """`boxes` has each inked glyph's left, bottom, right, top and right side bearing."""
    head, hhea = font["head"], font["hhea"]
    head.xMin, head.yMin, _, _, hhea.minRightSideBearing = boxes.min(axis=0).tolist()
    _, _, head.xMax, head.yMax, _ = boxes.max(axis=0).tolist()
    hhea.minLeftSideBearing, hhea.xMaxExtent = head.xMin, head.xMax
