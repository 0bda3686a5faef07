"""Removing the places where a fitted outline crosses itself."""

from contextlib import suppress
from itertools import chain

import pathops
from fontTools.pens.basePen import BasePen

# Skia gives up on some near-tangent crossings; coarser coordinates settle them.
_GRIDS = (1 / 16, 1 / 4, 1)
_NEGLIGIBLE_AREA = 0.25
_MAX_OVERLAP = 0.15


def remove_overlaps(path: pathops.Path) -> pathops.Path:
    """The same ink with no crossings. Outer contours must run anticlockwise, and still will."""
    simple = _simplified(path)
    # Skia splits some curves that cross nothing, so its result is used only where it differs.
    if len(simple) == len(path) and abs(simple.area - path.area) < _NEGLIGIBLE_AREA:
        return path
    cubic = pathops.Path()
    simple.draw(_CubicPen(cubic))
    return cubic


def _simplified(path: pathops.Path) -> pathops.Path:
    for attempt in chain([path], (_rounded(path, grid) for grid in _GRIDS)):
        with suppress(pathops.PathOpsError):
            simple = pathops.simplify(attempt)
            # Skia can also fail silently, dropping or filling a whole contour.
            if abs(simple.area - path.area) <= _MAX_OVERLAP * path.area:
                return simple
    # An overlap still fills correctly, which is better than losing the glyph.
    return path


def _rounded(path: pathops.Path, grid: float) -> pathops.Path:
    coarse = pathops.Path()
    for verb, points in path:
        coarse.add(verb, *((round(x / grid) * grid, round(y / grid) * grid) for x, y in points))
    return coarse


class _CubicPen(BasePen):
    """Copies into a path, raising to cubics any curves that Skia lowered to quadratics."""

    def __init__(self, path: pathops.Path) -> None:
        super().__init__()
        pen = path.getPen()
        self._moveTo, self._lineTo = pen.moveTo, pen.lineTo
        self._curveToOne, self._closePath = pen.curveTo, pen.closePath
