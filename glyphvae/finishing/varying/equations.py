"""Linear wishes about how far points move, met by least squares for many glyphs at once."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from glyphvae.finishing.varying.contours import Contours, Places

Values = np.ndarray | float


class Term(NamedTuple):
    """For each equation, a sum of points' moves, each measured along a vector."""

    points: np.ndarray
    along: np.ndarray

    @classmethod
    def of_points(cls, points: np.ndarray, along: np.ndarray | complex) -> "Term":
        return cls(points[:, None], (along * np.ones(len(points), complex))[:, None])

    @classmethod
    def of_places(cls, places: Places, along: np.ndarray) -> "Term":
        return cls(places.points, places.weights * along[:, None])

    @classmethod
    def of_edges(cls, contours: Contours, edges: np.ndarray, along: np.ndarray) -> "Term":
        """How much further an edge's end moves than its start."""
        return cls.of_points(contours.after[edges], along).less(cls.of_points(edges, along))

    def less(self, other: "Term") -> "Term":
        return Term(np.hstack([self.points, other.points]), np.hstack([self.along, -other.along]))


class Equations(NamedTuple):
    """Normal equations over each point's x and y. `plus` returns more of them."""

    matrix: sparse.csr_array
    vector: np.ndarray

    @classmethod
    def none(cls, points: int) -> "Equations":
        return cls(sparse.csr_array((2 * points, 2 * points)), np.zeros(2 * points))

    def plus(self, term: Term, equals: Values, weight: Values) -> "Equations":
        """`weight` multiplies an equation's squared error."""
        count, width = term.points.shape
        root = np.sqrt(weight) * np.ones(count)
        values = np.stack([term.along.real, term.along.imag], axis=2) * root[:, None, None]
        columns = 2 * term.points[:, :, None] + [0, 1]
        rows = sparse.csr_array(
            (values.ravel(), columns.ravel(), 2 * width * np.arange(count + 1)),
            shape=(count, len(self.vector)),
        )
        return Equations(self.matrix + rows.T @ rows, self.vector + rows.T @ (root * equals))

    def solved(self, points: np.ndarray) -> np.ndarray:
        """The moves of the chosen points, which no equation ties to any others."""
        unknown = np.flatnonzero(np.repeat(points, 2))
        matrix = self.matrix if points.all() else self.matrix[unknown][:, unknown]
        return spsolve(matrix.tocsc(), self.vector[unknown]).view(complex)
