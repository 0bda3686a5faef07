"""One SVG shape as a path, and its stroke as another."""

import math
from collections.abc import Mapping
from contextlib import suppress
from xml.etree.ElementTree import Element

import pathops
import svgelements
from fontTools.pens.perimeterPen import PerimeterPen

from glyphvae.sources.drawings.css import Unsupported
from glyphvae.sources.drawings.document import length

MAX_SEGMENTS = 50_000

_CAPS = {"round": pathops.LineCap.ROUND_CAP, "square": pathops.LineCap.SQUARE_CAP}
_JOINS = {"round": pathops.LineJoin.ROUND_JOIN, "bevel": pathops.LineJoin.BEVEL_JOIN}
_ACROSS, _DOWN = ("x", "cx", "x1", "x2", "width", "rx"), ("y", "cy", "y1", "y2", "height", "ry")
_MOST_CHARACTERS = 100 * MAX_SEGMENTS

Size = tuple[float, float]


def too_many_segments() -> Unsupported:
    return Unsupported(f"has more than the limit of {MAX_SEGMENTS} segments")


def segments_of(element: Element, viewport: Size) -> svgelements.Path:
    """As in a viewer, a path ends at its first error, and a shape with no size is nothing."""
    data = _path_data(element, viewport)
    if len(data) > _MOST_CHARACTERS:
        raise too_many_segments()
    segments = svgelements.Path()
    if data.lstrip().startswith(("M", "m")):
        with suppress(ValueError, TypeError):
            segments.parse(data)
    return segments


def _path_data(element: Element, viewport: Size) -> str:
    if element.tag == "path":
        return element.get("d", "")
    if element.tag in ("polyline", "polygon"):
        return f"M{element.get('points', '')}{'Z' * (element.tag == 'polygon')}"
    x, cx, x1, x2, width, rx = (length(element.get(name), viewport[0]) for name in _ACROSS)
    y, cy, y1, y2, height, ry = (length(element.get(name), viewport[1]) for name in _DOWN)
    if element.tag == "line":
        return f"M{x1} {y1}L{x2} {y2}"
    rx, ry = rx if "rx" in element.attrib else ry, ry if "ry" in element.attrib else rx
    if element.tag == "rect":
        rounding = (min(rx, width / 2), min(ry, height / 2)) if min(rx, ry) > 0 else (0, 0)
        return (
            svgelements.Rect(x, y, width, height, *rounding).d() if min(width, height) > 0 else ""
        )
    if element.tag == "circle":
        rx = ry = length(element.get("r"), diagonal(viewport))
    arc = f"A{rx} {ry} 0 0 1"
    return f"M{cx + rx} {cy}{arc} {cx - rx} {cy}{arc} {cx + rx} {cy}Z" if min(rx, ry) > 0 else ""


def diagonal(viewport: Size) -> float:
    """What a percentage is of, when it runs neither across nor down."""
    return math.hypot(*viewport) / math.sqrt(2)


def skia_path(segments: svgelements.Path, zoom: float) -> pathops.Path:
    def numbers(*points: svgelements.Point) -> list[float]:
        return [zoom * value for point in points for value in (point.x, point.y)]

    path = pathops.Path()
    for segment in segments:
        if segment.end is None:
            break
        match segment:
            case svgelements.Move():
                path.moveTo(*numbers(segment.end))
            case svgelements.Close():
                path.close()
            case svgelements.QuadraticBezier():
                path.quadTo(*numbers(segment.control, segment.end))
            case svgelements.CubicBezier():
                path.cubicTo(*numbers(segment.control1, segment.control2, segment.end))
            case svgelements.Arc() if segment.sweep:
                eighths = math.ceil(abs(segment.sweep) / (math.pi / 4) - 1e-6)
                for curve in segment.as_cubic_curves(max(eighths, 1)):
                    path.cubicTo(*numbers(curve.control1, curve.control2, curve.end))
            case _:
                path.lineTo(*numbers(segment.end))
    return path


def dashes_of(style: Mapping[str, str], viewport: Size) -> list[float]:
    """Dashes and gaps in turn; none for a solid stroke."""
    words = style.get("stroke-dasharray", "").replace(",", " ").split()
    dashes = [length(word, diagonal(viewport)) for word in words]
    return dashes * (1 + len(dashes) % 2) if sum(dashes) > 0 and min(dashes) >= 0 else []


def stroked(
    line: pathops.Path, style: Mapping[str, str], viewport: Size, zoom: float
) -> tuple[pathops.Path, float]:
    """The stroke around a `line` that is enlarged by `zoom`, and its width."""
    width = zoom * length(style.get("stroke-width"), diagonal(viewport), 1)
    if not width > 0 or not line.points:
        return pathops.Path(), 0
    dashes = [zoom * dash for dash in dashes_of(style, viewport)]
    if dashes and length_of(line) / sum(dashes) * len(dashes) > MAX_SEGMENTS:
        raise too_many_segments()
    path = pathops.Path(line)
    path.stroke(
        width,
        _CAPS.get(style.get("stroke-linecap", ""), pathops.LineCap.BUTT_CAP),
        _JOINS.get(style.get("stroke-linejoin", ""), pathops.LineJoin.MITER_JOIN),
        length(style.get("stroke-miterlimit"), default=4),
        dashes or None,
        zoom * length(style.get("stroke-dashoffset"), diagonal(viewport)),
    )
    path.convertConicsToQuads()
    return path, width


def length_of(path: pathops.Path) -> float:
    path.draw(pen := PerimeterPen())
    return float(pen.value)
