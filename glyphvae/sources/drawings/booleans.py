"""Adding and erasing many shapes, in a time that grows no faster than their number."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

import cv2
import numpy as np
import pathops

_CELLS = 1024  # Along the grid on which shapes are found to be apart.
_MOST_WORK = (
    30_000  # Segments of one cluster that are gone over again, by adding and erasing in turn.
)


def painted(steps: Sequence[tuple[pathops.Path, bool]]) -> pathops.Path:
    """What is left after adding each path that is marked True and erasing the others, in order.

    Raises:
        pathops.PathOpsError: If Skia fails, or would take too long.
    """
    ink = pathops.Path()
    for cluster in clusters([path for path, _ in steps]):
        part, work = pathops.Path(), 0
        for adds, run in groupby(cluster, key=lambda index: steps[index][1]):
            if (work := work + len(part)) > _MOST_WORK:
                raise pathops.PathOpsError("too intricate")
            shapes = _union([cluster[index] for index in run])
            if len(part):
                operation = pathops.PathOp.UNION if adds else pathops.PathOp.DIFFERENCE
                part = pathops.op(part, shapes, operation)
            elif adds:
                part = shapes
        ink.addPath(part)
    return ink


def intersection(one: pathops.Path, other: pathops.Path) -> pathops.Path:
    """`one`, as it is, if a rectangle holds all of it: editors clip everything to the artboard."""
    if is_rectangle(other, 0.9999) and holds(other.bounds, one.bounds, 0.01):
        return one
    return pathops.op(one, other, pathops.PathOp.INTERSECTION)


def clusters(paths: Sequence[pathops.Path]) -> list[dict[int, pathops.Path]]:
    """Groups of contours that are clear of all others, each by the index of the path it is from."""
    contours = [(index, each) for index, path in enumerate(paths) for each in path.contours]
    if not contours:
        return []
    corners = np.array([contour.bounds for _, contour in contours]).reshape(-1, 2, 2)
    corners -= corners.min((0, 1))
    cells = min(_CELLS, 64 * len(contours))
    boxes = (corners / corners.max((0, 1)).clip(1e-6) * (cells - 1)).astype(int).tolist()
    grid = np.zeros((cells, cells), np.uint8)
    for (left, top), (right, bottom) in boxes:
        grid[top : bottom + 1, left : right + 1] = 1
    labels = cv2.connectedComponents(grid)[1]
    found: dict[int, dict[int, pathops.Path]] = defaultdict(dict)
    for (index, contour), ((left, top), _) in zip(contours, boxes, strict=True):
        part = found[labels[top, left]].setdefault(index, pathops.Path())
        part.addPath(contour)
        part.fillType = paths[index].fillType
    return list(found.values())


def blots(ink: pathops.Path) -> list[pathops.Path]:
    """Each outer contour of `painted` ink, with its holes."""
    found = []
    for cluster in clusters([ink]):
        contours = sorted(cluster[0].contours, key=lambda contour: contour.area)
        outers = [contour for contour in contours if not contour.clockwise]
        whole = [pathops.Path(outer) for outer in outers]
        for hole in (contour for contour in contours if contour.clockwise):
            for outer, blot in zip(outers, whole, strict=True):
                if outer.area > hole.area and outer.contains(hole.points[0]):
                    blot.addPath(hole)
                    break
        found += whole
    return found


def joined(paths: Sequence[pathops.Path]) -> pathops.Path:
    whole = pathops.Path()
    for path in paths:
        whole.addPath(path)
    return whole


def polygon(points: Sequence[Sequence[float]]) -> pathops.Path:
    path = pathops.Path()
    path.moveTo(*points[0])
    for point in points[1:]:
        path.lineTo(*point)
    path.close()
    return path


def rectangle(left: float, top: float, width: float, height: float) -> pathops.Path:
    right, bottom = left + width, top + height
    return polygon([(left, top), (right, top), (right, bottom), (left, bottom)])


def is_rectangle(path: pathops.Path, least_share: float) -> bool:
    left, top, right, bottom = path.bounds
    return path.area > least_share * (right - left) * (bottom - top)


def holds(outer: Sequence[float], inner: Sequence[float], slack: float) -> bool:
    """Whether one box is inside another. Both are left, top, right and bottom."""
    return all(
        outer[i] - slack <= inner[i] and inner[i + 2] <= outer[i + 2] + slack for i in (0, 1)
    )


def overlap(one: Sequence[float], other: Sequence[float]) -> bool:
    return all(one[i] < other[i + 2] and other[i] < one[i + 2] for i in (0, 1))


def _union(paths: list[pathops.Path]) -> pathops.Path:
    if len(paths) == 1:
        return pathops.simplify(paths[0])
    half = len(paths) // 2
    return pathops.op(_union(paths[:half]), _union(paths[half:]), pathops.PathOp.UNION)
