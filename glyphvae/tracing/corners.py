"""Where a contour turns too abruptly to have been drawn as a curve."""

from itertools import compress
from math import degrees
from typing import NamedTuple

import numpy as np

from glyphvae.tracing.contours import STEP, Contour, smooth

_MIN_TURN = 32
# The length of contour in pixels that the raster spreads a sharp corner over, by degrees turned.
# The end of a thin stroke is two corners too close to tell apart, hence the rise.
_TURNS = [_MIN_TURN, 60, 105, 155]
_SPREADS = [2.0, 2.4, 2.5, 3.9]
_STROKE_END = 140
_MAX_REACH = 10


class Corner(NamedTuple):
    """The points between `first` and `last` are the raster's rounding, not the design."""

    first: int
    last: int


class _Flank(NamedTuple):
    """One side of a peak of curvature. Heights are fractions of the peak's."""

    reach: int  # Points until the curvature dies away or rises again.
    share: float  # The sum of their heights.
    dip: float  # The height at which it rises again, if it does.


class Peak(NamedTuple):
    """Of curvature. Its `degrees` are negative where the ink is hollow."""

    extent: Corner
    degrees: float
    width: float
    dips: tuple[float, float]


def find_peaks(contour: Contour, smoothing: float, least: float) -> list[Peak]:
    """Those that turn by at least `least` radians a point, in order along the contour.

    Indices may run past either end of the contour.
    """
    turns = smooth(contour.turns, smoothing)
    size, values = np.abs(turns), turns.tolist()
    wrapped = np.concatenate([size[-1:], size, size[:1]])
    summits = np.flatnonzero((size > least) & (size >= wrapped[:-2]) & (size > wrapped[2:]))
    return [peak for index in summits.tolist() if (peak := _peak(values, index))]


def find_corners(contour: Contour, blur: float) -> list[Corner]:
    """The peaks that are no wider than a sharp corner leaves in a raster."""
    peaks, count = find_peaks(contour, 0.4, 0.12), len(contour.turns)
    turns = [abs(peak.degrees) for peak in peaks]
    # Inner corners are seldom rounded by design, so they get the benefit of the doubt.
    bluntness = [
        peak.width - np.interp(turn, _TURNS, _SPREADS) - 0.4 * blur - 0.2 * (peak.degrees < 0)
        for peak, turn in zip(peaks, turns, strict=True)
    ]
    # A ripple on a round terminal is a peak too, but with high ground on either side.
    sharp = [
        blunt < 0 and turn > _MIN_TURN + 65 * sum(peak.dips)
        for peak, turn, blunt in zip(peaks, turns, bluntness, strict=True)
    ]
    for index, peak in enumerate(peaks):
        twin = peaks[index - 1]
        touching = peak.dips[0] and (peak.extent.first - twin.extent.last + 1) % count <= 2
        # The end of a stroke is square or round, never half of each.
        if touching and turns[index] + turns[index - 1] > _STROKE_END:
            sharp[index - 1] = sharp[index] = bluntness[index] + bluntness[index - 1] < 0
    return separated([peak.extent for peak in compress(peaks, sharp)], count)


def _peak(turns: list[float], index: int) -> Peak | None:
    before, after = _flank(turns, index, -1), _flank(turns, index, 1)
    if before is None or after is None:
        return None
    points = 1 + before.share + after.share
    extent = Corner(index - before.reach, index + after.reach)
    return Peak(extent, degrees(turns[index] * points), STEP * points, (before.dip, after.dip))


def _flank(turns: list[float], peak: int, way: int) -> _Flank | None:
    """None if only a shallow dip parts this peak from a higher one."""
    height, share = 1.0, 0.0
    for reach in range(_MAX_REACH):
        following = turns[(peak + way * (reach + 1)) % len(turns)] / turns[peak]
        if following < 0.2:
            return _Flank(reach + 1, share + max(following, 0), 0)
        if following > height and height < 0.75:
            return _Flank(reach, share - height / 2, height)
        if following > 1:
            return None
        height, share = following, share + following
    return _Flank(_MAX_REACH, share, height)


def separated(corners: list[Corner], count: int) -> list[Corner]:
    """Makes neighbours that overlap meet at one point."""
    for index in range(len(corners)):
        lap = count if index == 0 else 0
        overlap = corners[index - 1].last - lap - corners[index].first
        if overlap > 0:
            meeting = corners[index].first + overlap // 2
            corners[index - 1] = corners[index - 1]._replace(last=meeting + lap)
            corners[index] = corners[index]._replace(first=meeting)
    return corners
