"""Thickening and thinning an outline without changing its points' number or order."""

from itertools import islice

import numpy as np
from pathops import Path, PathVerb

# A sharp corner's mitre is cut off at about this many offsets.
_LONGEST_MITRE = 2.0
_SAME_POINT = 1e-3


def offset(path: Path, across: float, up: float) -> Path:
    """Moves upright edges out by `across`, and level ones by `up`. Both should be small."""
    outwards = 1j if path.clockwise else -1j
    moved = Path()
    for contour in path.contours:
        segments = list(contour)
        points = np.array([complex(*point) for _, own in segments for point in own])
        shifts = outwards * _mitres(points)
        shifted = iter(
            zip(points.real + across * shifts.real, points.imag + up * shifts.imag, strict=True)
        )
        for verb, own in segments:
            if verb is PathVerb.CLOSE:
                moved.close()
            else:
                moved.add(verb, *islice(shifted, len(own)))
    return moved


def _mitres(points: np.ndarray) -> np.ndarray:
    """Along the contour at each point, and so long that both of its edges would move by one."""
    steps = np.roll(points, -1) - points
    real = np.flatnonzero(np.abs(steps) > _SAME_POINT)
    if not len(real):
        return 0 * points
    directions = steps[real] / np.abs(steps[real])
    leaving = np.searchsorted(real, np.arange(len(points))) % len(real)
    halfway = (directions[leaving] + directions[leaving - 1]) / 2
    return halfway / np.maximum(np.abs(halfway), 1 / _LONGEST_MITRE) ** 2
