"""Type 3 fonts, whose glyphs are small drawings. Chromium and Matplotlib embed fonts so."""

import re
from collections.abc import Sequence
from typing import Any

import pathops
from pdfminer.pdfdevice import PDFDevice
from pdfminer.pdfinterp import PDFGraphicState, PDFPageInterpreter, PDFResourceManager
from pdfminer.pdftypes import resolve_all

from glyphvae.glyphs import shapes
from glyphvae.glyphs.outline import Outline
from glyphvae.sources.fonts.pdf import encodings
from glyphvae.sources.fonts.pdf.dictionaries import FontDictionary, entries
from glyphvae.sources.fonts.pdf.labelling import Labels
from glyphvae.sources.fonts.programs import SMALL_FORM

_USUAL_UNITS, _USUAL_HEIGHT = 1000, 0.75
_SHORTEST, _TALLEST = 0.05, 3  # In ems.
# Chromium names a glyph by its index in the whole font.
_INDEXED = re.compile("g[0-9A-F]{1,4}")
_CAPS = {1: pathops.LineCap.ROUND_CAP, 2: pathops.LineCap.SQUARE_CAP}
_JOINS = {1: pathops.LineJoin.ROUND_JOIN, 2: pathops.LineJoin.BEVEL_JOIN}


def read(fonts: list[FontDictionary]) -> tuple[int, dict[int, Outline], Labels]:
    """The units in an em and the numbered glyphs, of the pieces of one font."""
    units = round(1 / (abs(resolve_all(fonts[0].get("FontMatrix"))[0]) or 1))
    units = units if 256 <= units <= 16384 else _USUAL_UNITS
    keeps_order = all(_INDEXED.fullmatch(name) for f in fonts for name in f.get("CharProcs"))
    outlines, labels = {}, Labels([], [], [], keeps_order)
    for piece, font in enumerate(fonts):
        names, glyphs = font.glyph_names(), {}
        matrix = [units * number for number in resolve_all(font.get("FontMatrix"))]
        widths = dict(enumerate(resolve_all(font.get("Widths")), font.get("FirstChar")))
        for code, name in names.items():
            if (path := _drawing(font, name, matrix)) is not None:
                glyphs[code] = int(name[1:], 16) if keeps_order else piece << 8 | code
                outlines[glyphs[code]] = Outline(path, abs(widths.get(code, 0) * matrix[0]))
        stated, encoded, *_ = encodings.of_codes(glyphs, font.texts(), names)
        labels.stated.extend(stated)
        labels.encoded.extend(encoded)
    tallest = max((abs(y) for path, _ in outlines.values() for y in path.bounds[1::2]), default=0)
    scale = 1 / _size(tallest / units)
    outlines = {
        glyph: Outline(path.transform(scale, 0, 0, scale), advance * scale)
        for glyph, (path, advance) in outlines.items()
    }
    return units, outlines, labels


def _drawing(font: FontDictionary, name: str, matrix: Any) -> pathops.Path | None:
    """None if the glyph holds a picture, or is not wanted."""
    procedure = entries(font.get("CharProcs")).get(name)
    if name in (".notdef", "g0") or SMALL_FORM.search(name) or procedure is None:
        return None
    painter = _Painter(resources := PDFResourceManager(), canvas := _Canvas(resources))
    painter.render_contents({}, [procedure], matrix)
    return None if painter.met_picture else _joined(canvas.inks)


def _size(tallest: float) -> float:
    """The em, which is 1 unless the producer put the text's size into the glyphs."""
    return tallest / _USUAL_HEIGHT if tallest > _TALLEST or 0 < tallest < _SHORTEST else 1


class _Painter(PDFPageInterpreter):
    met_picture = False

    def do_EI(self, obj: object) -> None:
        self.met_picture = True

    def do_Do(self, xobjid_arg: object) -> None:
        self.met_picture = True


class _Canvas(PDFDevice):
    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.inks: list[pathops.Path] = []

    def paint_path(
        self, state: PDFGraphicState, stroke: bool, fill: bool, evenodd: bool, path: Sequence[Any]
    ) -> None:
        ink = _path(path).transform(*self.ctm or ())
        ink.fillType = pathops.FillType.EVEN_ODD if evenodd else pathops.FillType.WINDING
        if fill:
            self.inks.append(_closed(ink))
        if stroke and state.linewidth:
            cap = _CAPS.get(resolve_all(state.linecap), pathops.LineCap.BUTT_CAP)
            join = _JOINS.get(resolve_all(state.linejoin), pathops.LineJoin.MITER_JOIN)
            ink.stroke(state.linewidth, cap, join, state.miterlimit or 10)
            ink.convertConicsToQuads()
            self.inks.append(ink)


def _path(segments: Sequence[Any]) -> pathops.Path:
    path, at = pathops.Path(), [0.0, 0.0]
    for operator, *numbers in segments:
        if operator == "h":
            path.close()
            continue
        whole = {"v": at + numbers, "y": numbers + numbers[-2:]}.get(operator, numbers)
        {"m": path.moveTo, "l": path.lineTo}.get(operator, path.cubicTo)(*whole)
        at = numbers[-2:]
    return path


def _closed(path: pathops.Path) -> pathops.Path:
    """Filling closes every contour."""
    closed = pathops.Path(fillType=path.fillType)
    for contour in path.contours:
        contour.close()
        closed.addPath(contour)
    return closed


def _joined(paths: list[pathops.Path]) -> pathops.Path:
    """A lone non-zero fill is the font's own outline, and keeps its points."""
    if len(paths) == 1 and paths[0].fillType == pathops.FillType.WINDING:
        paths[0].clockwise = False
        return paths[0]
    return shapes.merged(*(pathops.simplify(path) for path in paths)) if paths else pathops.Path()
