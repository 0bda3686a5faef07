"""Makes corners sharp where the designer's all are, and round where the designer has none."""

import cmath
import math
from collections import Counter
from collections.abc import Collection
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
    tangents,
)

OUTER, INNER = 1, -1
# The widest radius that can be a blunted corner. An outer one is wider on a thicker stroke, but the
# inside of a bold hook is tight by design.
_RADIUS, _SHARE_OF_HAIRLINE, _WIDEST_RADIUS = 0.025, 0.5, 0.085
_KINK, _LEAST_TURN, _STROKE_END, _MOST_TURN = map(math.radians, (20, 50, 140, 215))
_SHARP_WITHIN = 0.004
_FEWEST_CORNERS, _EXCEPTIONS = 4, 0.12
_WIDEST_ROUNDING = 0.06


class _Bend(NamedTuple):
    """From one of a loop's sampled points to another. A sharp corner has no length."""

    first: int
    last: int
    turn: float
    length: float

    @property
    def side(self) -> int:
        return OUTER if self.turn > 0 else INNER

    @property
    def is_sharp(self) -> bool:
        return self.length <= _SHARP_WITHIN


def sharp_sides(given: Collection[Loop], hairline: float) -> set[int]:
    """Which of outer and inner corners these loops hardly ever round."""
    counts = Counter((b.side, b.is_sharp) for loop in given for b in _corners(loop, hairline))
    return {
        side
        for side in (OUTER, INNER)
        if counts[side, True] >= max(_FEWEST_CORNERS, counts[side, False] / _EXCEPTIONS)
    }


def rounding_radius(given: Collection[Loop]) -> float:
    """That of the tighter outer corners, or zero unless these loops round nearly all of them."""
    bends = [b for loop in given for b in _bends(loop, 2 * _WIDEST_RADIUS) if b.turn > _LEAST_TURN]
    radii = [bend.length / bend.turn for bend in bends if not bend.is_sharp]
    if len(radii) < max(_FEWEST_CORNERS, (len(bends) - len(radii)) / _EXCEPTIONS):
        return 0
    return min(float(np.quantile(radii, 0.25)), _WIDEST_ROUNDING)


def sharpened(loop: Loop, sides: set[int], hairline: float) -> Loop:
    bends = [bend for bend in _corners(loop, hairline) if not bend.is_sharp and bend.side in sides]
    if not bends:
        return loop
    points, pieces = sampled(np.concatenate([loop, loop])), []
    corners = [(bend, tips) for bend in bends if (tips := _tips(bend, points))]
    for index, (bend, tips) in enumerate(corners):
        onward, next_tips = corners[(index + 1) % len(corners)]
        stop = onward.first + CHORDS * len(loop) * (index == len(corners) - 1)
        side = between(loop, bend.last / CHORDS, stop / CHORDS)
        if len(tips) == 2:
            pieces.append(line(*tips))
        pieces.append(_extended(side, tips[-1], next_tips[0]))
    joined = np.concatenate(pieces) if pieces else loop
    return joined if len(joined) > 2 else loop


def rounded(loop: Loop, radius: float) -> Loop:
    """Each outer corner that is much tighter than `radius` gives way to one curve."""
    bends = [bend for bend in _bends(loop, radius / 3) if _KINK < bend.turn < _STROKE_END]
    if not bends:
        return loop
    along = np.append(0, abs(np.diff(sampled(np.concatenate([loop, loop])))).cumsum())
    firsts, lasts = along[np.array([bend[:2] for bend in bends]).T]
    gaps = np.append(firsts[1:], firsts[0] + along[-1] / 2) - lasts
    cut = np.minimum(radius, 0.499 * gaps)
    places = np.interp([lasts + cut, lasts + gaps - cut], along, np.arange(len(along)) / CHORDS)
    sides = [between(loop, start, stop) for start, stop in places.T.tolist()]
    if not all(map(len, sides)):
        return loop
    arcs = (_arc(side, onward) for side, onward in zip(sides, [*sides[1:], sides[0]], strict=True))
    return np.concatenate([piece for pair in zip(sides, arcs, strict=True) for piece in pair])


def _arc(side: Loop, onward: Loop) -> Loop:
    """From the end of one side to the start of the next, as round as their directions allow."""
    start, end = side[-1, 3], onward[0, 0]
    leaving, arriving = tangents(side[-1:])[1][0], tangents(onward[:1])[0][0]
    reach = abs(end - start) / (3 * math.cos(cmath.phase(arriving * leaving.conjugate()) / 4) ** 2)
    return np.array([[start, start + reach * leaving, end - reach * arriving, end]])


def _corners(loop: Loop, hairline: float) -> list[_Bend]:
    widest = min(max(_SHARE_OF_HAIRLINE * hairline, _RADIUS), _WIDEST_RADIUS)
    return [bend for bend in _bends(loop, widest) if _LEAST_TURN < abs(bend.turn) < _MOST_TURN]


def _bends(loop: Loop, widest: float) -> list[_Bend]:
    """Where the outline turns round the ink within the `widest` radius, or tightly away."""
    points = sampled(loop)
    steps = points[1:] - points[:-1]
    sizes, turns = abs(steps), np.angle(steps * preceding(steps).conj())
    curvature = 2 * turns / np.maximum(sizes + preceding(sizes), 1e-9)
    labels = 1 * ((curvature > 1 / widest) | (turns > _LEAST_TURN)) - (curvature < -1 / _RADIUS)
    angles, lengths = turns.tolist() * 2, sizes.tolist() * 2
    bends = []
    for first, stop in runs_of(labels):
        turn, sharpest = sum(angles[first:stop]), max(map(abs, angles[first:stop]))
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
