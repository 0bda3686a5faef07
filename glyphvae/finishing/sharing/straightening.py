"""Makes one line of each side that is meant to be straight, upright or level if it nearly is."""

import cmath
import math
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
    unit,
    with_nodes_moved,
)

UPRIGHT, LEVEL = 1j, 1


class Slack(NamedTuple):
    """How far a side may stray from an axis or a diagonal: the sine of the angle, at most.

    Over its whole length it may drift by under half as much. Zero leaves such sides alone.
    """

    upright: float = 0.075
    level: float = 0.075
    diagonal: float = 0


class _Side(NamedTuple):
    """The chords from `start` to `stop`, and the line that they should be."""

    start: int
    stop: int
    point: complex
    direction: complex


# The side of a bowl turns steadily, so much of it lies between the slack and this multiple of it.
_TURNING, _MOST_TURNING = 3, 0.55
_SHORTEST, _SHORTEST_DIAGONAL = 0.12, 0.2
_WAVER, _DRIFT = 0.008, 0.35
_LEFTOVER = 0.02
_CORNER = 0.3  # The sine of the least turn at which two sides are made to meet where they cross.


def straightened(loop: Loop, slack: Slack) -> Loop:
    chain = _Chain(loop)
    sides = chain.along(UPRIGHT, slack.upright) + chain.along(LEVEL, slack.level)
    if slack.diagonal:
        sides += chain.diagonals(sides, slack.diagonal)
    loop, goals = _with_lines(loop, chain.points, sorted(sides, key=lambda side: side.start))
    steps = loop[:, 3] - loop[:, 0]
    is_free = is_line(loop) & (goals[:, 1] == 0)
    for axis, sine in ((UPRIGHT, slack.upright), (LEVEL, slack.level)):
        along, across = abs((steps / axis).real), abs((steps / axis).imag)
        is_near = is_free & (across < sine * np.minimum(along, _WAVER / 0.075 + _DRIFT * along))
        goals[is_near, 0], goals[is_near, 1] = (loop[:, 0] + steps / 2)[is_near], axis
    return _on_goals(loop, goals)


class _Chain:
    """A loop's chords. The lists go round twice."""

    def __init__(self, loop: Loop) -> None:
        points = sampled(loop)
        self.points, self.steps = points[:-1], points[1:] - points[:-1]
        self.count, self.directions = len(self.steps), unit(self.steps)
        self.sizes = abs(self.steps).tolist() * 2
        self.middles = (self.points + self.steps / 2).tolist() * 2
        self.ruled = is_line(loop).repeat(CHORDS).tolist() * 2
        self.segments = loop[:, 3] - loop[:, 0]

    def along(self, axis: complex, sine: float, shortest: float = _SHORTEST) -> list[_Side]:
        turned = self.directions / axis
        sines, sizes, sides = abs(turned.imag), self.sizes, []
        slopes = sines.tolist() * 2
        for start, stop in runs_of((sines < sine) * np.sign(turned.real)):
            length = sum(sizes[start:stop])
            if length < shortest:
                continue
            turning = 0.0
            for index, way in ((start - 1, -1), (stop % self.count, 1)):
                while sine <= slopes[index] < _TURNING * sine and turning < length:
                    turning, index = turning + sizes[index], index + way
            ruled = sum(sizes[index] for index in range(start, stop) if self.ruled[index])
            if turning > _MOST_TURNING * length and ruled < length / 2:
                continue
            offsets = sorted(((self.middles[i] / axis).imag, sizes[i]) for i in range(start, stop))
            if offsets[-1][0] - offsets[0][0] < _WAVER + _DRIFT * sine * length:
                point = 1j * axis * _median(offsets)
                sides.append(_Side(*self._to_nodes(start, stop, ruled > length / 2), point, axis))
        return sides

    def diagonals(self, found: list[_Side], sine: float) -> list[_Side]:
        """Grown from each long segment that is no side yet."""
        taken, sides = np.zeros(self.count, bool), []
        for side in found:
            taken.put(range(side.start, side.stop), True, mode="wrap")
        lengths = abs(self.segments)
        for index in np.argsort(-lengths)[: (lengths > _SHORTEST).sum()].tolist():
            if taken[CHORDS * index + CHORDS // 2]:
                continue
            axis = complex(self.segments[index] / lengths[index])
            for start, stop, _, _ in self.along(axis, sine, _SHORTEST_DIAGONAL):
                if not taken.take(range(start, stop), mode="wrap").any():
                    taken.put(range(start, stop), True, mode="wrap")
                    sides.append(self._fitted(start, stop))
        return sides

    def _fitted(self, start: int, stop: int) -> _Side:
        middles, sizes = np.array(self.middles[start:stop]), np.array(self.sizes[start:stop])
        centre = complex(middles @ sizes / sizes.sum())
        direction = cmath.rect(1, cmath.phase((middles - centre) ** 2 @ sizes) / 2)
        return _Side(start, stop, centre, direction)

    def _to_nodes(self, start: int, stop: int, is_ruled: bool) -> tuple[int, int]:
        """Each end goes to a node, unless it lies well within a curve."""

        def settled(end: int, outwards: int) -> int:
            low, high = CHORDS * math.floor(end / CHORDS), CHORDS * math.ceil(end / CHORDS)
            inner, outer = (low, high)[::outwards]
            inside, outside = (sum(self.sizes[min(end, n) : max(end, n)]) for n in (inner, outer))
            if outside < min(inside, _LEFTOVER):
                return outer
            is_slight = inside < (_SHORTEST if is_ruled else _SHORTEST / 2)
            return inner if is_slight and start <= inner <= stop else end

        first, last = settled(start, -1), settled(stop, 1)
        first, last = (first, last) if last > first else (start, stop)
        return (first, last) if first < self.count else (first - self.count, last - self.count)


def _median(weighted: list[tuple[float, float]]) -> float:
    """Of sorted values with their weights."""
    remaining = sum(weight for _, weight in weighted) / 2
    for value, weight in weighted:
        remaining -= weight
        if remaining <= 0:
            return value
    return weighted[-1][0]


def _with_lines(loop: Loop, points: np.ndarray, sides: list[_Side]) -> tuple[Loop, np.ndarray]:
    """The loop with a line for each side, and for each segment its side's point and direction."""
    count, pieces, goals = len(points), [], []
    onwards = [side.start for side in sides[1:]] + [side.start + count for side in sides[:1]]
    for (start, stop, *goal), onward in zip(sides, onwards, strict=True):
        stop = min(stop, onward)
        if stop > start:
            pieces.append(line(points[start % count], points[stop % count]))
            goals.append(goal)
        pieces.append(between(loop, stop / CHORDS, onward / CHORDS))
        goals += [[0, 0]] * len(pieces[-1])
    if len(goals) < 2:
        return loop, np.zeros((len(loop), 2), complex)
    return np.concatenate(pieces), np.array(goals, complex)


def _on_goals(loop: Loop, goals: np.ndarray) -> Loop:
    """A corner slides along its other side, and a smooth point goes straight across."""
    (points, directions), (leaving, arriving) = goals.T, tangents(loop)
    is_side, was_side = directions != 0, preceding(directions != 0)
    ahead = np.where(is_side, directions, leaving)
    behind = preceding(np.where(is_side, directions, arriving))
    first = is_side * ((points - loop[:, 0]) * ahead.conj()).imag
    second = was_side * ((preceding(points) - loop[:, 0]) * behind.conj()).imag
    sine = (ahead * behind.conj()).imag
    is_corner = abs(sine) > _CORNER
    crossing = (second * ahead - first * behind) / np.where(is_corner, sine, 1)
    across = 1j * (first * ahead + second * behind) / np.maximum(1 * is_side + was_side, 1)
    return with_nodes_moved(loop, np.where(is_corner, crossing, across))
