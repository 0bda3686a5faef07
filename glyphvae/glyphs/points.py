"""A glyph as arrays of points, which whole fonts can be moved in quickly."""

from typing import NamedTuple

import numpy as np
import pathops
from fontTools.pens.pointPen import PointToSegmentPen

from glyphvae.glyphs.outline import Outline

QUADRATIC, ON_CURVE, CUBIC = range(3)  # As FreeType tags points.
_SEGMENTS = {QUADRATIC: "qcurve", ON_CURVE: "line", CUBIC: "curve"}


class Points(NamedTuple):
    """Closed contours, one after another. `ends` has the index of each one's last point."""

    xy: np.ndarray
    kinds: np.ndarray
    ends: np.ndarray
    advance: float

    @classmethod
    def of(cls, outline: Outline) -> "Points":
        xy: list[tuple[float, float]] = []
        kinds: list[int] = []
        ends = []
        for contour in outline.path.contours:
            start = len(xy)
            for _, points in contour:
                if points:
                    xy += points
                    kinds += [CUBIC if len(points) == 3 else QUADRATIC] * (len(points) - 1)
                    kinds.append(ON_CURVE)
            if len(xy) > start + 1 and xy[-1] == xy[start]:
                del xy[-1], kinds[-1]
            ends.append(len(xy) - 1)
        arrays = np.reshape(xy, (-1, 2)), np.array(kinds, np.uint8), np.array(ends, int)
        return cls(*arrays, outline.advance)

    @property
    def outline(self) -> Outline:
        path = pathops.Path()
        pen, start = PointToSegmentPen(path.getPen()), 0
        for end in (self.ends + 1).tolist():
            xy, kinds = self.xy[start:end].tolist(), self.kinds[start:end].tolist()
            start = end
            if len(xy) < 2:
                continue
            pen.beginPath()
            for i, point in enumerate(xy):
                pen.addPoint(
                    tuple(point), _SEGMENTS[kinds[i - 1]] if kinds[i] == ON_CURVE else None
                )
            pen.endPath()
        return Outline(path, self.advance)
