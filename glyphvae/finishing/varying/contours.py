"""The points of many glyphs as one set of arrays. Points and vectors are complex numbers."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from glyphvae.glyphs.points import CUBIC, ON_CURVE, QUADRATIC, Points

_SMOOTH = np.radians(6)


def _quadratic(start: list[float], end: list[float]) -> np.ndarray:
    ends, handle = np.array([start, end]), np.array([0, 1, 0, 0])
    return np.vstack([ends[0], (ends + 2 * handle) / 3, ends[1]])


# A piece's four cubic control points, from the point before its own and the three from there on:
# a line, a cubic, and quadratics whose start and end are written out or implied.
_LINE, _CURVE, _FIRST_QUADRATIC = range(3)
_CONTROLS = np.array(
    [
        np.linspace([0, 1, 0, 0], [0, 0, 1, 0], 4),
        np.eye(4),
        *(
            _quadratic(start, end)
            for start in ([1.0, 0, 0, 0], [0.5, 0.5, 0, 0])
            for end in ([0, 0, 1.0, 0], [0, 0.5, 0.5, 0])
        ),
    ]
)


def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first.real * second.real + first.imag * second.imag


def cross(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first.real * second.imag - first.imag * second.real


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(abs(vectors), 1e-9)


def as_complex(glyphs: Sequence[Points]) -> np.ndarray:
    return np.concatenate([glyph.xy for glyph in glyphs]) @ [1, 1j]


def counting(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each index as often as its count says, and 0, 1, 2… within each."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


class Places(NamedTuple):
    """Places on outlines, each a weighted sum of four `points`, wherever those are moved."""

    points: np.ndarray
    weights: np.ndarray

    def at(self, z: np.ndarray) -> np.ndarray:
        return (z[self.points] * self.weights).sum(axis=1)

    def some(self, which: np.ndarray) -> "Places":
        return Places(self.points[which], self.weights[which])


class Samples(NamedTuple):
    """Evenly spread `places`, each standing for a stretch of outline."""

    places: Places
    slopes: Places
    glyph: np.ndarray
    contour: np.ndarray
    length: np.ndarray


class Contours:
    """Glyphs that have points. `z` holds them all, and edge i leaves point i."""

    def __init__(self, glyphs: Sequence[Points]) -> None:
        self.z, self.count = as_complex(glyphs), len(glyphs)
        self.kinds = np.concatenate([glyph.kinds for glyph in glyphs])
        sizes = np.array([len(glyph.xy) for glyph in glyphs])
        self.glyph, self.starts = counting(sizes)[0], np.cumsum(sizes) - sizes
        ends = np.concatenate([g.ends + at for g, at in zip(glyphs, self.starts, strict=True)])
        self.contour = counting(np.diff(ends, prepend=-1))[0]
        self.after = _following(self.contour)
        self.before = np.argsort(self.after)
        self.edges = self.edges_of(self.z)
        # TrueType and PostScript run their contours opposite ways.
        area = self.total(cross(self.z, self.edges), self.glyph)
        self._outwards = np.where(area > 0, -1j, 1j)

    def total(self, values: np.ndarray, glyph: np.ndarray) -> np.ndarray:
        return np.bincount(glyph, values, self.count)

    def extent(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each glyph's least and greatest of a value that its points have."""
        return np.minimum.reduceat(values, self.starts), np.maximum.reduceat(values, self.starts)

    def edges_of(self, z: np.ndarray) -> np.ndarray:
        return z[self.after] - z

    def normals(self, slopes: np.ndarray, glyph: np.ndarray) -> np.ndarray:
        """Unit vectors that point away from the ink."""
        return unit(slopes) * self._outwards[glyph]

    @cached_property
    def joins(self) -> tuple[np.ndarray, np.ndarray]:
        """The edges into and out of each point on an outline. An implied point is always smooth."""
        into = np.flatnonzero(self.edges)
        out = into[_following(self.contour[into])]
        on_curve = self.kinds == ON_CURVE
        meet = on_curve[out] | on_curve[self.after[into]]
        return into[meet], out[meet]

    @cached_property
    def smooth_joins(self) -> tuple[np.ndarray, np.ndarray]:
        into, out = self.joins
        turns = abs(np.angle(self.edges[out] * self.edges[into].conj()))
        # Rounding turns a short handle further.
        slack = 0.7 / np.minimum(abs(self.edges[into]), abs(self.edges[out]))
        smooth = turns < _SMOOTH + np.minimum(slack, 2 * _SMOOTH)
        return into[smooth], out[smooth]

    @cached_property
    def _pieces(self) -> tuple[np.ndarray, np.ndarray]:
        """Each line's or curve's four points, and its row of `_CONTROLS`."""
        before, own, after = self.kinds[self.before], self.kinds, self.kinds[self.after]
        forms = np.select(
            [
                (own == ON_CURVE) & (after == ON_CURVE),
                (own == CUBIC) & (before == ON_CURVE),
                own == QUADRATIC,
            ],
            [_LINE, _CURVE, _FIRST_QUADRATIC + 2 * (before != ON_CURVE) + (after != ON_CURVE)],
            -1,
        )
        at = np.flatnonzero(forms >= 0)
        after_it = self.after[at]
        return np.column_stack([self.before[at], at, after_it, self.after[after_it]]), forms[at]

    def _along(self, piece: np.ndarray, basis: list[np.ndarray]) -> Places:
        points, forms = self._pieces
        weights = np.einsum("kn,nkp->np", np.array(basis), _CONTROLS[forms[piece]])
        return Places(points[piece], weights)

    def _places(self, piece: np.ndarray, t: np.ndarray) -> Places:
        s = 1 - t
        return self._along(piece, [s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t])

    def samples(self, spacing: float, most: int) -> Samples:
        """With at `most` so many on one line or curve."""
        points, forms = self._pieces
        controls = np.einsum("nkp,np->nk", _CONTROLS[forms], self.z[points])
        lengths = abs(np.diff(controls)).sum(axis=1)
        counts = np.ceil(lengths / spacing).clip(0, most).astype(int)
        piece, step = counting(counts)
        t = (step + 0.5) / counts[piece]
        s, own = 1 - t, points[piece, 1]
        slopes = self._along(piece, [-s * s, s * s - 2 * s * t, 2 * s * t - t * t, t * t])
        length = lengths[piece] / counts[piece]
        return Samples(self._places(piece, t), slopes, self.glyph[own], self.contour[own], length)

    def polygons(self, steps: int) -> tuple[Places, np.ndarray]:
        """The corners of polygons that have `steps` sides a curve, and the corner after each."""
        points, forms = self._pieces
        empty = (forms == _LINE) & (self.edges[points[:, 1]] == 0)
        counts = np.where(forms == _LINE, 1, np.where(forms == _CURVE, 2 * steps, steps)) * ~empty
        piece, step = counting(counts)
        return self._places(piece, step / counts[piece]), _following(self.contour[points[piece, 1]])


def _following(ring: np.ndarray) -> np.ndarray:
    """The index of the next item in each item's ring. A ring's items lie together."""
    after = np.arange(1, len(ring) + 1)
    after[np.diff(ring, append=-1) != 0] = np.flatnonzero(np.diff(ring, prepend=-1))
    return after
