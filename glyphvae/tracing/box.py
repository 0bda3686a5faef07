"""The glyph's box on the raster, whose edges the outline should touch exactly."""

from typing import NamedTuple

import numpy as np
from fontTools.misc.transform import Transform

from glyphvae.glyphs.glyph import Metrics
from glyphvae.tracing.contours import Contour

_FLAT_POINTS = 5


class Box(NamedTuple):
    low: complex
    high: complex
    reach: float = 0.6  # Pixels from an edge within which ink is taken to lie on it.

    @classmethod
    def of(cls, metrics: Metrics, to_pixels: Transform) -> "Box":
        corners = [(metrics.left, metrics.top), (metrics.right, metrics.bottom)]
        low, high = to_pixels.transformPoints(corners)
        return cls(complex(*low), complex(*high))

    def edge(self, outward: complex) -> float:
        """How far the box extends in one of the four axis directions."""
        return max((self.low / outward).real, (self.high / outward).real)

    def snap(self, point: complex, outward: complex, share: float = 1) -> complex:
        """Moves a point onto the edge facing `outward`, from within a `share` of the reach."""
        gap = self.edge(outward) - (point / outward).real
        return point + gap * outward if -2 * self.reach < gap < share * self.reach else point

    def fill(self, contours: list[Contour]) -> list[Contour]:
        """Stretches contours that nearly reach the edges until they do.

        Snapping alone would change the weight of a hairline that runs along an edge.
        """
        points = np.concatenate([contour.points for contour in contours])
        left, right, top, bottom = (self._extent(points, outward) for outward in (-1, 1, -1j, 1j))
        size = self.high - self.low
        if min(left + right, top + bottom) < 8 * self.reach:
            return contours
        return [
            contour._replace(
                points=self.low
                + (contour.points.real + left) * size.real / (left + right)
                + (contour.points.imag + top) * size.imag / (top + bottom) * 1j
            )
            for contour in contours
        ]

    def _extent(self, points: np.ndarray, outward: complex) -> float:
        """Where the ink's outermost flat or round side lies; the box's edge if none is near."""
        heights = (points * outward.conjugate()).real
        outermost = heights[heights > heights.max() - 0.15]
        extent, edge = outermost.sum() / len(outermost), self.edge(outward)
        return (
            extent if len(outermost) >= _FLAT_POINTS and abs(extent - edge) < self.reach else edge
        )
