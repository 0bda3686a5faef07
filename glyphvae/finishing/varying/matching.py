"""Which place on a target's outline each place on a glyph's outline stands for."""

import numpy as np
from scipy.spatial import KDTree

from glyphvae.finishing.varying.contours import Contours, Samples, dot

_SPACING, _MOST_ON_A_PIECE = 0.008, 200  # The first in ems.
_ALIKE = 0.8  # The cosine between the normals of edges that may match.
_GLYPHS_APART = 1e6


class Matcher:
    """Matches places that are near each other and face the same way.

    Args:
        reach: The distance at which a match is no longer believed.
    """

    def __init__(self, targets: Contours, em: int, reach: float) -> None:
        self._reach, self._count = reach, targets.count
        samples = targets.samples(_SPACING * em, _MOST_ON_A_PIECE)
        self._places, self._glyph = samples.places.at(targets.z), samples.glyph
        self._normals = targets.normals(samples.slopes.at(targets.z), samples.glyph)
        self._tree = self._indexed(self._places, self._normals, self._glyph)

    def goals(
        self, places: np.ndarray, normals: np.ndarray, glyph: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """How far along its normal each place is from the target, and a trust from 0 to 1."""
        nearest = self._nearest(self._tree, places, normals, glyph)
        found = nearest < len(self._places)
        nearest[~found] = 0
        offsets, facing = self._places[nearest] - places, self._normals[nearest]
        alike = dot(facing, normals)
        trust = (1 - (abs(offsets) / self._reach) ** 4).clip(0) ** 2
        trust *= found * ((alike - _ALIKE) / (0.97 - _ALIKE)).clip(0, 1)
        # The mean of the two normals makes this exact on a circle.
        return dot(offsets, facing + normals) / np.maximum(1 + alike, 1), trust

    def likeness(self, contours: Contours, samples: Samples, z: np.ndarray) -> np.ndarray:
        """The share of each glyph's outline that has a match, or its target's if less."""
        places = samples.places.at(z)
        normals = contours.normals(samples.slopes.at(z), samples.glyph)
        matched = self._nearest(self._tree, places, normals, samples.glyph) < len(self._places)
        lengths = np.maximum(contours.total(samples.length, samples.glyph), 1e-9)
        ours = contours.total(matched * samples.length, samples.glyph) / lengths
        some = slice(None, None, 4)
        tree, glyph = self._indexed(places, normals, samples.glyph), self._glyph[some]
        matched = self._nearest(tree, self._places[some], self._normals[some], glyph) < len(places)
        counts = np.maximum(np.bincount(glyph, minlength=self._count), 1)
        return np.minimum(ours, contours.total(matched, glyph) / counts)

    def _keys(self, places: np.ndarray, normals: np.ndarray, glyph: np.ndarray) -> np.ndarray:
        facing = normals * self._reach
        x = places.real + _GLYPHS_APART * glyph
        return np.column_stack([x, places.imag, facing.real, facing.imag])

    def _indexed(self, places: np.ndarray, normals: np.ndarray, glyph: np.ndarray) -> KDTree:
        return KDTree(self._keys(places, normals, glyph), balanced_tree=False)

    def _nearest(
        self, tree: KDTree, places: np.ndarray, normals: np.ndarray, glyph: np.ndarray
    ) -> np.ndarray:
        keys = self._keys(places, normals, glyph)
        return np.asarray(tree.query(keys, distance_upper_bound=1.2 * self._reach)[1])
