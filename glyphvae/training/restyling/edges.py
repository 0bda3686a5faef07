"""Outlines as straight edges, and what can be measured on them."""

from typing import NamedTuple, Self

import numpy as np

_TOLERANCE, _LONGEST, _MOST_PIECES = 0.0004, 0.13, 24


class Edges(NamedTuple):
    """`ends` is [edges, 2] points as x + y·i. `owners` is each edge's glyph, counting up from 0."""

    ends: np.ndarray
    owners: np.ndarray

    @classmethod
    def of(cls, cubics: np.ndarray, owners: np.ndarray) -> Self:
        """Straight stretches are divided too, so that they can be bent."""
        points = cubics @ np.array([1, 1j])
        bend = np.abs(np.diff(points, 2)).max(axis=1)
        length = np.abs(points[:, 3] - points[:, 0])
        pieces = np.maximum(np.sqrt(0.75 * bend / _TOLERANCE), length / _LONGEST)
        pieces = np.ceil(pieces).clip(1, _MOST_PIECES).astype(int)
        curve = np.repeat(np.arange(len(points)), pieces)
        first = np.arange(len(curve)) - (pieces.cumsum() - pieces)[curve]
        t = (first[:, None] + [0, 1]) / pieces[curve, None]
        a, b, c, d = points[curve].T[..., None]
        s = 1 - t
        return cls(s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d), owners[curve])

    def boxes(self) -> np.ndarray:
        """Each glyph's left, bottom, right and top."""
        firsts = np.flatnonzero(np.diff(self.owners, prepend=-1))
        corners = np.column_stack([self.ends[:, 0].real, self.ends[:, 0].imag])
        return np.hstack(
            [extreme.reduceat(corners, firsts) for extreme in (np.minimum, np.maximum)]
        )

    def half_stroke(self) -> float:
        """Area over perimeter, averaged over the glyphs."""
        areas, lengths = (
            np.bincount(self.owners, values)
            for values in (self._areas(), np.abs(np.diff(self.ends)[:, 0]))
        )
        return float(np.mean(np.abs(areas) / np.maximum(lengths, 1e-3)))

    def lean(self) -> float:
        """The regression of x on y over the ink: the slant, if the glyph is symmetric."""
        shares = self._areas() / (self._areas().sum() or 1)
        (x0, x1), (y0, y1) = self.ends.real.T, self.ends.imag.T
        x, y = shares @ (x0 + x1) / 3, shares @ (y0 + y1) / 3
        covariance = shares @ (x0 * (2 * y0 + y1) + x1 * (y0 + 2 * y1)) / 12 - x * y
        variance = shares @ (y0 * y0 + y0 * y1 + y1 * y1) / 6 - y * y
        return float(covariance / variance) if variance > 0 else 0.0

    def _areas(self) -> np.ndarray:
        """Of the triangle that each edge makes with the origin."""
        return (self.ends[:, 0].conj() * self.ends[:, 1]).imag / 2
