"""Where the designer's corners are sharp, sharpens those that the model has rounded."""

import cmath
import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from glyphvae.finishing.sharing.loops import (
    CHORDS,
    Loop,
    between,
    is_line,
    line,
    preceding,
    runs_of,
    sampled,
)

OUTER, INNER = 1, -1
# The widest radius that can be a blunted corner. An outer one is wider on a thicker stroke, but the
# inside of a bold hook is tight by design.
_RADIUS, _SHARE_OF_HAIRLINE, _WIDEST_RADIUS = 0.025, 0.5, 0.085
_LEAST_TURN, _STROKE_END, _MOST_TURN = map(math.radians, (50, 140, 215))
_SHARP_WITHIN = 0.004
_FEWEST_CORNERS, _ROUNDED_SHARE = 4, 0.12


class _Bend(NamedTuple):
    """Between two of a loop's sampled points, which are the same at a sharp corner."""

    first: int
    last: int
    turn: float
    length: float

    @property
    def side(self) -> int:
        return OUTER if self.turn > 0 else INNER


def sharp_sides(given: Iterable[Loop], hairline: float) -> set[int]:
    """Which of outer and inner corners these loops hardly ever round."""
    bends = (bend for loop in given for bend in _bends(loop, hairline))
    counts = Counter((bend.side, bend.length > _SHARP_WITHIN) for bend in bends)
    return {
        side
        for side in (OUTER, INNER)
        if counts[side, False] >= max(_FEWEST_CORNERS, counts[side, True] / _ROUNDED_SHARE)
    }


def sharpened(loop: Loop, sides: set[int], hairline: float) -> Loop:
    bends = [b for b in _bends(loop, hairline) if b.length > _SHARP_WITHIN and b.side in sides]
    if not bends:
        return loop
    points = sampled(np.concatenate([loop, loop]))
    corners = [(bend, tips) for bend in bends if (tips := _tips(bend, points))]
    pieces = []
    for index, (bend, tips) in enumerate(corners):
        onward, next_tips = corners[(index + 1) % len(corners)]
        stop = onward.first + CHORDS * len(loop) * (index == len(corners) - 1)
        side = between(loop, bend.last / CHORDS, stop / CHORDS)
        if len(tips) == 2:
            pieces.append(line(*tips))
        pieces.append(_extended(side, tips[-1], next_tips[0]))
    joined = np.concatenate(pieces) if pieces else loop
    return joined if len(joined) > 2 else loop


def _bends(loop: Loop, hairline: float) -> list[_Bend]:
    points = sampled(loop)
    steps = points[1:] - points[:-1]
    sizes, turns = abs(steps), np.angle(steps * preceding(steps).conj())
    curvature = 2 * turns / np.maximum(sizes + preceding(sizes), 1e-9)
    widest = min(max(_SHARE_OF_HAIRLINE * hairline, _RADIUS), _WIDEST_RADIUS)
    labels = 1 * (curvature > 1 / widest) - (curvature < -1 / _RADIUS)
    angles, lengths = turns.tolist() * 2, sizes.tolist() * 2
    bends = []
    for first, stop in runs_of(labels):
        turn, sharpest = sum(angles[first:stop]), max(map(abs, angles[first:stop]))
        if _LEAST_TURN < abs(turn) < _MOST_TURN:
            is_sharp = sharpest > 0.8 * abs(turn)
            bends.append(
                _Bend(first, stop - 1, turn, 0 if is_sharp else sum(lengths[first : stop - 1]))
            )
    return bends


def _tips(bend: _Bend, points: np.ndarray) -> list[complex]:
    """Where the sides meet, or the two corners of a stroke's end. None for a narrow crotch."""
    count = len(points) // 2
    start, end = complex(points[bend.first]), complex(points[bend.last])
    arriving = start - complex(points[(bend.first - 1) % count])
    leaving = complex(points[bend.last + 1]) - end
    if abs(bend.turn) < _STROKE_END:
        return [_crossing(start, arriving, end, leaving)]
    if bend.side == INNER:
        return []
    # The cut runs as the middle of the end does, and takes off about as much ink as it adds.
    inside = points[bend.first : bend.last + 1]
    along = abs(np.diff(inside, prepend=inside[0])).cumsum()
    before, middle, after = np.interp(along[-1] * np.array([0.3, 0.5, 0.7]), along, inside).tolist()
    on_cut = (before + after + 4 * middle) / 6
    tips = [
        _crossing(p, way, on_cut, after - before) for p, way in ((start, arriving), (end, leaving))
    ]
    is_sound = ((tips[1] - tips[0]) / (after - before)).real > 0
    return tips if is_sound and max(abs(tip - middle) for tip in tips) < bend.length else []


def _crossing(point: complex, way: complex, other: complex, other_way: complex) -> complex:
    across = cmath.rect(1, -cmath.phase(other_way))
    return point + way * ((other - point) * across).imag / ((way * across).imag or 1e-9)


def _extended(side: Loop, start: complex, end: complex) -> Loop:
    """A scrap of the rounding that is left at either end gives way to its neighbour."""
    sizes = abs(side[:, 3] - side[:, 0])
    kept = np.flatnonzero(sizes > _RADIUS)
    if not len(kept):
        return line(start, end)
    side = side[kept[0] : kept[-1] + 1].copy()
    lines = is_line(side)
    side[0, 0], side[-1, 3] = start, end
    return np.where(lines[:, None], side[:, [0, 0, 3, 3]], side)
