"""SVG files to outlines. Nothing that a file refers to is ever opened."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pathops
import svgelements

from glyphvae.errors import InputError, brief
from glyphvae.files import require_file

MAX_MEGABYTES, MAX_ELEMENTS, MAX_SEGMENTS = 2, 2000, 20_000

_WORKING_SIZE = 2000  # Skia's tolerances are absolute, so shapes are brought to about this size.
_UNDRAWN = {"symbol", "mask", "marker"}
_CAPS = {"round": pathops.LineCap.ROUND_CAP, "square": pathops.LineCap.SQUARE_CAP}
_JOINS = {"round": pathops.LineJoin.ROUND_JOIN, "bevel": pathops.LineJoin.BEVEL_JOIN}


class Sheet(NamedTuple):
    """An SVG's ink and the height of its canvas, in its viewBox's units but with y upwards.

    It `states_baseline`, as the line y = 0, if its viewBox starts above that line and is not
    merely centred on the origin. `right` is the x of the canvas's right edge.
    """

    path: pathops.Path
    height: float
    states_baseline: bool
    right: float
    title: str


def read_svg(path: Path) -> Sheet:
    require_file(path, "an SVG", MAX_MEGABYTES)
    data = path.read_bytes()
    try:
        root = ElementTree.fromstring(data)
        _prepare(path, root)
        stream = io.BytesIO(ElementTree.tostring(root))
        document = svgelements.SVG.parse(stream, reify=False, on_error="raise")
        box = document.viewbox
        to_user = ~svgelements.Matrix(document.viewbox_transform)
        height = float(box.height if box else document.height)
        right = float(box.x + box.width if box else document.width)
        zoom = _WORKING_SIZE / height
        ink = _painted(path, document, to_user * svgelements.Matrix.scale(zoom))
    except InputError:
        raise
    except Exception as error:  # svgelements has no exception of its own.
        raise InputError(f"{path}: damaged or unsupported SVG ({brief(error)})") from error
    ink = ink.transform(1 / zoom, 0, 0, -1 / zoom, 0, 0)
    ink.reverse()
    crosses = bool(box) and box.y < 0 <= box.y + height
    is_centred = crosses and np.allclose([right, height], [-box.x, -2 * box.y])
    return Sheet(ink, height, crosses and not is_centred, right, root.findtext("{*}title", ""))


def _prepare(path: Path, root: ElementTree.Element) -> None:
    """Refuses what would take too long to expand, and hides what svgelements would wrongly draw."""
    named = {f"#{element.get('id')}": element for element in root.iter()}
    waiting = [root]
    for _ in range(MAX_ELEMENTS):
        if not waiting:
            break
        element = waiting.pop()
        waiting += element
        if _tag(element) == "use":
            links = (link for key, link in element.items() if key.endswith("href"))
            waiting += [named[link] for link in links if link in named]
    if waiting:
        raise InputError(f"{path}: more than the limit of {MAX_ELEMENTS} elements")
    for parent in list(root.iter()):
        for index, element in enumerate(parent):
            if _tag(element) in _UNDRAWN:
                parent[index] = ElementTree.Element("defs")
                parent[index].append(element)


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _painted(path: Path, document: svgelements.SVG, to_canvas: svgelements.Matrix) -> pathops.Path:
    """Paints the shapes in order. The colour of a background, or else white, erases."""
    layers: list[tuple[pathops.Path, float]] = []
    segments = 0
    for element in document.elements():
        if isinstance(element, svgelements.Image) or getattr(element, "text", None):
            raise InputError(f"{path}: holds live text or a bitmap; convert it to outlines")
        if element.values.get("mask", "none") != "none":
            raise InputError(f"{path}: uses a mask; flatten it to outlines")
        if _is_clipped(element):
            raise InputError(f"{path}: a clipping path hides part of it; flatten it to outlines")
        if isinstance(element, svgelements.Shape):
            segments += len(element.segments(transformed=False))
            if segments > MAX_SEGMENTS:
                raise InputError(f"{path}: more than the limit of {MAX_SEGMENTS} segments")
            layers += _layers(element, element.transform * to_canvas)
    paper = 1.0
    if len(layers) > 1 and _starts_with_background(layers):
        paper = layers.pop(0)[1]
    elif all(shade > 0.85 for _, shade in layers):
        paper = 0.0
    ink = pathops.Path()
    for shape, shade in layers:
        erases = abs(shade - paper) < 0.15
        ink = pathops.op(ink, shape, pathops.PathOp.DIFFERENCE if erases else pathops.PathOp.UNION)
    return ink


def _is_clipped(element: svgelements.SVGElement) -> bool:
    """Editors clip a drawing to its artboard, which hides nothing and is let through."""
    clip = getattr(element, "clip_path", None)
    if not clip or not (box := element.bbox()):
        return False
    frame = _skia_path(svgelements.Path(clip[0]), 1)
    left, top, right, bottom = frame.bounds
    sides = np.array([right - left, bottom - top])
    scale = abs(element.transform.determinant) ** 0.5
    holds = all(1.02 * scale * sides >= np.subtract(box[2:], box[:2]))
    return not (len(clip) == 1 and frame.area > 0.98 * sides.prod() and holds)


def _starts_with_background(layers: list[tuple[pathops.Path, float]]) -> bool:
    """That is a rectangle as tall as the canvas, with something of another shade on it."""
    (shape, shade), *above = layers
    left, top, right, bottom = shape.bounds
    fills = bottom - top > 0.98 * _WORKING_SIZE and shape.area > 0.98 * (right - left) * (
        bottom - top
    )
    return fills and any(abs(other - shade) >= 0.15 for _, other in above)


def _layers(
    shape: svgelements.Shape, matrix: svgelements.Matrix
) -> Iterator[tuple[pathops.Path, float]]:
    """The fill and the stroke as filled paths, each with its shade from 0 for black to 1."""
    style = shape.values
    if style.get("visibility") in ("hidden", "collapse") or float(style.get("opacity", 1)) < 0.1:
        return
    # A stroke is widened before it is transformed, since a squashed shape has a squashed pen.
    zoom = abs(matrix.determinant) ** 0.5
    if not zoom:
        return
    placing = svgelements.Matrix.scale(1 / zoom) * matrix
    for colour, stroked in ((shape.fill, False), (shape.stroke, True)):
        if colour is None or colour.value is None or colour.opacity < 0.1:
            continue
        path = _skia_path(shape, zoom)
        if stroked:
            if not shape.stroke_width > 0:
                continue
            path.stroke(
                shape.stroke_width * zoom,
                _CAPS.get(style.get("stroke-linecap"), pathops.LineCap.BUTT_CAP),
                _JOINS.get(style.get("stroke-linejoin"), pathops.LineJoin.MITER_JOIN),
                float(style.get("stroke-miterlimit", 4)),
            )
            path.convertConicsToQuads()
        path = path.transform(*(getattr(placing, entry) for entry in "abcdef"))
        if not stroked and style.get("fill-rule") == "evenodd":
            path.fillType = pathops.FillType.EVEN_ODD
        yield pathops.simplify(path), float(np.mean([colour.red, colour.green, colour.blue])) / 255


def _skia_path(shape: svgelements.Shape, zoom: float) -> pathops.Path:
    def numbers(*points: svgelements.Point) -> list[float]:
        return [zoom * value for point in points for value in (point.x, point.y)]

    path = pathops.Path()
    for segment in shape.segments(transformed=False):
        match segment:
            case svgelements.Move():
                path.moveTo(*numbers(segment.end))
            case svgelements.Close():
                path.close()
            case svgelements.Line():
                path.lineTo(*numbers(segment.end))
            case svgelements.QuadraticBezier():
                path.quadTo(*numbers(segment.control, segment.end))
            case _:
                is_arc = isinstance(segment, svgelements.Arc)
                for curve in segment.as_cubic_curves() if is_arc else [segment]:
                    path.cubicTo(*numbers(curve.control1, curve.control2, curve.end))
    return path
