"""Moving, joining and measuring filled paths."""

import math
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

import numpy as np
import pathops
from pathops import Path, PathVerb

Point = tuple[float, float]

# Skia gives up on some near-tangent crossings; coarser coordinates settle them.
_GRIDS = (1 / 16, 1 / 4, 1)
_SAME_AREA = 1e-5
# Ink is compared along so many level lines, allowing shares of itself and of their length.
_PROBES, _INK_ERROR, _CHORD_ERROR = 23, 0.1, 0.005
_TOUCHING = 1e-3
_STEPS = np.linspace(0, 1, 5)[:, None]
_BERNSTEIN = np.array([1, 3, 3, 1]) * _STEPS ** np.arange(4) * (1 - _STEPS) ** np.arange(3, -1, -1)


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        return (self.bottom + self.top) / 2


def box(path: Path) -> Box:
    return Box(*path.bounds)


def has_ink(path: Path) -> bool:
    bounds = box(path)
    return bounds.width > 0 and bounds.height > 0 and path.area > 0


def moved(path: Path, x: float, y: float = 0) -> Path:
    return path.transform(1, 0, 0, 1, x, y)


def slanted(path: Path, slant: float) -> Path:
    """Leans right by `slant` units for each unit above the baseline."""
    return path.transform(1, 0, slant, 1, 0, 0)


def scaled(path: Path, x: float, y: float) -> Path:
    """Scales about the middle of the box. A negative factor mirrors."""
    bounds = box(path)
    result = path.transform(x, 0, 0, y, bounds.centre * (1 - x), bounds.middle * (1 - y))
    if x * y < 0:
        result.reverse()
    return result


def polygon(*corners: tuple[float, float]) -> Path:
    path = Path()
    path.moveTo(*corners[0])
    for corner in corners[1:]:
        path.lineTo(*corner)
    path.close()
    return path


def rectangle(left: float, bottom: float, right: float, top: float) -> Path:
    return polygon((left, bottom), (right, bottom), (right, top), (left, top))


def together(*paths: Path) -> Path:
    """The contours of all the paths, untouched."""
    result = Path(paths[0])
    for path in paths[1:]:
        result.addPath(path)
    return result


def without_strays(path: Path) -> Path:
    """Less the lone points and lines that editors leave behind, which draw nothing."""
    return together(Path(), *(contour for contour in path.contours if contour.area > 0))


def merged(*paths: Path) -> Path:
    """The ink of all the paths without overlaps, outer contours anticlockwise.

    Where Skia cannot find it, the contours are left to overlap, which draws the same ink.
    """
    path = together(*map(_anticlockwise, paths))
    for attempt in chain([path], (_rounded(path, grid) for grid in _GRIDS)):
        with suppress(pathops.PathOpsError):
            simple = pathops.simplify(attempt)
            # Skia splits some curves that cross nothing, so its result is used only if it differs.
            is_as_large = math.isclose(simple.area, path.area, rel_tol=_SAME_AREA)
            if is_as_large and len(simple) == len(path) == path.verbs.count(PathVerb.CLOSE):
                return path
            if is_as_large or _inks_alike(simple, path):
                return simple if PathVerb.QUAD in path.verbs else _as_cubics(simple)
    return path


def _rounded(path: Path, grid: float) -> Path:
    coarse = Path(fillType=path.fillType)
    for verb, points in path:
        coarse.add(verb, *((round(x / grid) * grid, round(y / grid) * grid) for x, y in points))
    return coarse


def _inks_alike(simple: Path, path: Path) -> bool:
    """Skia can fail silently, dropping or filling a whole contour."""
    bounds = box(path)
    heights = bounds.bottom + bounds.height * (np.arange(_PROBES) + 0.5) / _PROBES
    made, real = (np.diff(runs(each, heights)).sum() for each in (simple, path))
    return bool(abs(made - real) <= _INK_ERROR * real + _CHORD_ERROR * _PROBES * bounds.width)


def _as_cubics(path: Path) -> Path:
    """Raises the curves that Skia lowered to quadratics."""
    if PathVerb.QUAD not in path.verbs:
        return path
    raised, here = Path(), (0.0, 0.0)
    for verb, points in path:
        if verb is PathVerb.QUAD:
            verb, points = PathVerb.CUBIC, _raised(here, *points)
        raised.add(verb, *points)
        here = points[-1] if points else here
    return raised


def _raised(start: Point, handle: Point, end: Point) -> tuple[Point, ...]:
    """The last three points of the cubic that equals a quadratic."""
    x, y = 2 * handle[0] / 3, 2 * handle[1] / 3
    return (x + start[0] / 3, y + start[1] / 3), (x + end[0] / 3, y + end[1] / 3), end


def _anticlockwise(path: Path) -> Path:
    """Or its ink would cancel that of a path that it overlaps."""
    turned = Path(path)
    turned.clockwise = False
    return turned


def cropped(path: Path, **sides: float) -> Path:
    """The ink within the given `left`, `bottom`, `right` or `top`."""
    left, bottom, right, top = box(path)
    window = Box(left - 1, bottom - 1, right + 1, top + 1)._replace(**sides)
    return pathops.op(path, rectangle(*window), pathops.PathOp.INTERSECTION)


def cubics(path: Path) -> list[list[tuple[float, ...]]]:
    """Each contour's segments, as the x and y of four points. A line's handles are on its ends."""
    contours: list[list[tuple[float, ...]]] = []
    start = here = (0.0, 0.0)
    # An open contour fills as if it were closed.
    for verb, points in chain(path, [(PathVerb.MOVE, [start])]):
        if verb is PathVerb.MOVE:
            if here != start:
                contours[-1].append((*here, *here, *start, *start))
            start = here = points[0]
            contours.append([])
            continue
        end = points[-1] if points else start
        if verb is PathVerb.CUBIC:
            contours[-1].append((*here, *points[0], *points[1], *end))
        elif verb is PathVerb.QUAD:
            contours[-1].append(sum(_raised(here, *points), here))
        elif end != here:
            contours[-1].append((*here, *here, *end, *end))
        here = end
    return [contour for contour in contours if contour]


def chords(path: Path) -> np.ndarray:
    """The contours as short straight lines: an array of line × end × (x, y)."""
    samples = _BERNSTEIN @ np.reshape(list(chain(*cubics(path))), (-1, 4, 2))
    return np.stack([samples[:, :-1], samples[:, 1:]], axis=2).reshape(-1, 2, 2)


def _crossings(path: Path, heights: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each place where a contour passes a height: the height's index, x, and if it rises."""
    (x0, y0), (x1, y1) = chords(path).transpose(1, 2, 0)
    order = np.argsort(heights)
    first, last = heights[order].searchsorted([np.minimum(y0, y1), np.maximum(y0, y1)])
    at = np.repeat(np.arange(len(x0)), last - first)
    rows = order[np.arange(len(at)) + (last - np.cumsum(last - first))[at]]
    rise = y1[at] - y0[at]
    return rows, x0[at] + (heights[rows] - y0[at]) * (x1[at] - x0[at]) / rise, rise > 0


def edges(path: Path, heights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The leftmost and rightmost ink at each height; +inf and -inf where there is none."""
    rows, xs, _ = _crossings(path, heights)
    left, right = np.full(len(heights), np.inf), np.full(len(heights), -np.inf)
    np.minimum.at(left, rows, xs)
    np.maximum.at(right, rows, xs)
    return left, right


def runs(path: Path, heights: np.ndarray) -> np.ndarray:
    """The (start, end) of every stretch of ink along the heights. Contours may overlap."""
    rows, xs, rises = _crossings(path, heights)
    order = np.lexsort((xs, rows))
    rows, xs, winding = rows[order], xs[order], np.cumsum(np.where(rises[order], 1, -1))
    inside = (winding % 2 if path.fillType == pathops.FillType.EVEN_ODD else winding) != 0
    # Contours that only touch leave no gap.
    inside[:-1] |= (np.diff(xs) < _TOUCHING) & (np.diff(rows) == 0)
    return xs[np.diff(inside, prepend=False)].reshape(-1, 2)


def span(path: Path, bottom: float, top: float) -> Box:
    """The box of the ink between two heights, or of all of it if there is none there."""
    left, right = edges(path, np.linspace(bottom, top, 25))
    return Box(left.min(), bottom, right.max(), top) if np.isfinite(left).any() else box(path)
