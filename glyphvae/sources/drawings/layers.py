"""A document's fills and strokes as filled paths, in the order in which they are painted.

Markers, patterns, filters and blending are not followed here. Where they change the picture, the
comparison with it shows that, and the picture is traced instead.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
import pathops
from svgelements import Matrix, Viewbox

from glyphvae.sources.drawings import booleans, colours, css, shapes
from glyphvae.sources.drawings.colours import Colour
from glyphvae.sources.drawings.document import SHAPES, Document, length, link_in, view_box

_PATTERN = (0.5, 0.5, 0.5, 1.0)
_UNSEEN = 0.02
_MOST_CUTTING = 200_000  # Layers, times the segments that they are cut by.


class Layer(NamedTuple):
    """The fill or the stroke of an element; `paint` says which.

    A stroke runs along `line` with a pen of `width`. A fill has its edge as `line`, and no width.
    """

    path: pathops.Path
    colour: Colour
    element: Element
    paint: str
    line: pathops.Path
    width: float


@dataclass(frozen=True)
class _Context:
    matrix: Matrix
    viewport: shapes.Size
    style: Mapping[str, str]
    opacity: float = 1.0
    is_clip: bool = False


def layers_of(document: Document, to_sheet: Matrix) -> list[Layer]:
    """Where the renderer lacks a feature, the document is rewritten to do without it."""
    painter = _Painter(document, document.pixel * _scale(to_sheet))
    return painter.children(document.root, _Context(to_sheet, (1, 1), {}))


class _Painter:
    def __init__(self, document: Document, pixel: float) -> None:
        self._named, self._pixel, self._segments = document.named, pixel, 0

    def children(self, element: Element, context: _Context) -> list[Layer]:
        return [layer for child in element for layer in self._layers(child, context)]

    def _layers(self, element: Element, context: _Context) -> list[Layer]:
        if element.tag == "defs":
            return []
        context = _entered(element, context)
        if not _scale(context.matrix) > 0:
            return []
        if element.tag in SHAPES:
            layers = list(self._shape(element, context))
        elif element.tag == "use":
            x, y = (length(element.get(n), s) for n, s in zip("xy", context.viewport, strict=True))
            context = replace(context, matrix=Matrix.translate(x, y) * context.matrix)
            shown = self._named.get(element.get("href", ""))
            layers = [] if shown is None else self._layers(shown, context)
        elif element.tag == "svg":
            layers = self._viewport(element, context)
        else:
            layers = self.children(element, context)
        return self._cut(layers, element, context)

    def _viewport(self, element: Element, context: _Context) -> list[Layer]:
        across, down = context.viewport
        x, y = length(element.get("x"), across), length(element.get("y"), down)
        width = length(element.get("width"), across, across)
        height = length(element.get("height"), down, down)
        if not min(width, height) > 0:
            return []
        box = view_box(element) or (0, 0, width, height)
        fitting = Viewbox.viewbox_transform(
            x, y, width, height, *box, element.get("preserveAspectRatio")
        )
        inside = replace(context, matrix=Matrix(fitting) * context.matrix, viewport=box[2:])
        layers = self.children(element, inside)
        if element.get("overflow") in ("visible", "auto"):
            return layers
        return _within(layers, _moved(booleans.rectangle(x, y, width, height), context.matrix))

    def _cut(self, layers: list[Layer], element: Element, context: _Context) -> list[Layer]:
        """What the element's clipping path and mask leave."""
        for name, units in (("clip-path", "clipPathUnits"), ("mask", "maskContentUnits")):
            cutter = self._named.get(link_in(element.get(name)) or "")
            if cutter is None or not layers:
                continue
            matrix = context.matrix
            if cutter.get(units) == "objectBoundingBox":
                lines = booleans.joined([layer.line for layer in layers])
                left, top, right, bottom = _moved(lines, ~matrix).bounds
                matrix = Matrix(right - left, 0, 0, bottom - top, left, top) * matrix
            inside = _Context(matrix, context.viewport, {}, is_clip=name == "clip-path")
            inside = _entered(cutter, inside)
            parts = self._cut(self.children(cutter, inside), cutter, inside)
            by_alpha = inside.is_clip or cutter.get("mask-type") == "alpha"
            steps = [
                (part.path, by_alpha or max(part.colour[:3]) > 0.25)
                for part in parts
                if part.colour[3] > 0.25
            ]
            # What is left uncut here is caught by the comparison with the picture.
            if len(layers) * sum(len(path) for path, _ in steps) < _MOST_CUTTING:
                with suppress(pathops.PathOpsError):
                    layers = _within(layers, booleans.painted(steps))
        return layers

    def _shape(self, element: Element, context: _Context) -> Iterator[Layer]:
        style = dict(context.style)
        if style.get("visibility") in ("hidden", "collapse"):
            return
        segments = shapes.segments_of(element, context.viewport)
        self._count(len(segments))
        # A stroke is widened before it is transformed, since a squashed shape has a squashed pen.
        zoom = _scale(context.matrix)
        placing = Matrix.scale(1 / zoom) * context.matrix
        drawn = shapes.skia_path(segments, zoom)
        line = _moved(drawn, placing)
        rule = style.get("clip-rule" if context.is_clip else "fill-rule")
        line.fillType = pathops.FillType.EVEN_ODD if rule == "evenodd" else line.fillType
        if context.is_clip:
            yield Layer(line, colours.BLACK, element, "fill", line, 0)
            return
        stated = [
            word for word in style.get("paint-order", "").split() if word in ("fill", "stroke")
        ]
        for paint in dict.fromkeys([*stated, "fill", "stroke"]):
            *shade, alpha = self._colour(style.get(paint, "#000" * (paint == "fill")), style)
            alpha *= context.opacity * length(style.get(f"{paint}-opacity"), default=1)
            if alpha < _UNSEEN:
                continue
            colour = shade[0], shade[1], shade[2], alpha
            if paint == "fill":
                if any(contour.area > 0 or len(contour.points) > 3 for contour in line.contours):
                    yield Layer(line, colour, element, paint, line, 0)
                continue
            plain = self._plain_pen(element, context, drawn)
            element.attrib |= plain
            stroke, width = shapes.stroked(drawn, style | plain, context.viewport, zoom)
            self._count(len(stroke) * 2)
            if len(stroke):
                yield Layer(_moved(stroke, placing), colour, element, paint, line, width)

    def _plain_pen(
        self, element: Element, context: _Context, drawn: pathops.Path
    ) -> dict[str, str]:
        """Attributes that stand for a non-scaling stroke, and for dashes by `pathLength`."""
        plain, zoom = {}, _scale(context.matrix)
        dashes, stretch = shapes.dashes_of(context.style, context.viewport), 1.0
        if element.get("vector-effect") == "non-scaling-stroke":
            stretch = self._pixel / zoom
            plain["stroke-width"] = str(stretch * length(context.style.get("stroke-width"), 0, 1))
        if dashes and (stated := length(element.get("pathLength"))) > 0:
            stretch = shapes.length_of(drawn) / zoom / stated
        if dashes and stretch != 1:
            plain["stroke-dasharray"] = " ".join(str(stretch * dash) for dash in dashes)
            offset = length(context.style.get("stroke-dashoffset"))
            plain["stroke-dashoffset"] = str(stretch * offset)
        return plain

    def _colour(self, paint: str, style: Mapping[str, str]) -> Colour:
        """A gradient's is the mean of its stops."""
        server = self._named.get(link_in(paint) or "")
        if server is None:
            paint = style.get("color", "#000") if paint == "currentColor" else paint
            return colours.parsed(paint) or (0, 0, 0, 0)
        if server.tag == "pattern":
            return _PATTERN
        while not len(server) and "href" in server.attrib:
            server = self._named[server.attrib["href"]]
        stops = np.zeros((max(len(server), 1), 4))
        for stop, values in zip(server, stops, strict=False):
            values[:] = self._colour(stop.get("stop-color", "#000"), server.attrib | stop.attrib)
            values[3] *= length(stop.get("stop-opacity"), default=1)
        red, green, blue = np.average(stops[:, :3], axis=0, weights=stops[:, 3] + 1e-9).tolist()
        return red, green, blue, float(stops[:, 3].mean())

    def _count(self, segments: int) -> None:
        self._segments += segments
        if self._segments > shapes.MAX_SEGMENTS:
            raise shapes.too_many_segments()


def _entered(element: Element, context: _Context) -> _Context:
    matrix = Matrix(element.get("transform", ""))
    if origin := element.get("transform-origin", "").split():
        shares = {"left": "0%", "top": "0%", "center": "50%", "right": "100%", "bottom": "100%"}
        words = [*origin, "center"][:2]
        if words[0] in ("top", "bottom") or words[1] in ("left", "right"):
            words.reverse()
        x, y = (length(shares.get(w, w), s) for w, s in zip(words, context.viewport, strict=True))
        matrix = Matrix.translate(-x, -y) * matrix * Matrix.translate(x, y)
    return replace(
        context,
        matrix=matrix * context.matrix,
        style={**context.style, **css.inherited(element.attrib)},
        opacity=context.opacity * length(element.get("opacity"), default=1),
    )


def _within(layers: list[Layer], region: pathops.Path) -> list[Layer]:
    cut = (layer._replace(path=booleans.intersection(layer.path, region)) for layer in layers)
    return [layer for layer in cut if len(layer.path)]


def _scale(matrix: Matrix) -> float:
    return abs(matrix.determinant) ** 0.5


def _moved(path: pathops.Path, matrix: Matrix) -> pathops.Path:
    return path.transform(*(getattr(matrix, entry) for entry in "abcdef"))
