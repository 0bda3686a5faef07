"""A corpus's outlines: every contour as cubic segments."""

import numpy as np
import pathops
from fontTools.pens.basePen import BasePen

from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import Point, merged

UNITS_PER_EM = 4096
DTYPE, SHAPE = "<i2", (4, 2)


def cubics_of(path: pathops.Path) -> np.ndarray:
    """[segments, 4, 2] for an outline in ems. Edges inside the ink would spoil its distances."""
    segments = segments_of(merged(path.transform(UNITS_PER_EM, 0, 0, UNITS_PER_EM)))
    limits = np.iinfo(DTYPE)
    return np.rint(segments).clip(limits.min, limits.max).astype(DTYPE)


def segments_of(path: pathops.Path) -> np.ndarray:
    """Its lines and curves as cubics, [segments, 4, 2]."""
    path.draw(pen := _CubicsPen())
    return np.reshape(pen.cubics, (-1, *SHAPE))


def rasterised(cubics: np.ndarray, size: int) -> np.ndarray:
    """The coverage of one glyph's segments, in ems."""
    path, end = pathops.Path(), None
    for start, *points in (UNITS_PER_EM * cubics).tolist():
        if start != end:
            path.moveTo(*start)
        path.cubicTo(*points[0], *points[1], *(end := points[2]))
    return Outline(path, 0).rasterised((size, size))


class _CubicsPen(BasePen):
    def __init__(self) -> None:
        super().__init__()
        self.cubics: list[tuple[Point, ...]] = []

    def _moveTo(self, point: Point) -> None:
        self._start = point

    def _lineTo(self, end: Point) -> None:
        (x, y), (u, v) = self._getCurrentPoint(), end
        self._curveToOne(*[(x + (u - x) * t, y + (v - y) * t) for t in (1 / 3, 2 / 3)], end)

    def _curveToOne(self, *points: Point) -> None:
        self.cubics.append((self._getCurrentPoint(), *points))

    def _closePath(self) -> None:
        if self._getCurrentPoint() != self._start:
            self._lineTo(self._start)
