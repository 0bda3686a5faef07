"""Finds, for parts of made letters, the given part that lies nearest when put in their place."""

from typing import NamedTuple

import numpy as np

from glyphvae.finishing.sharing.parts import LEVEL_SINE, Parts

_SHORTLIST = 3
_ROUGH_STRIDE, _ROUGH_MISS = 4, 0.06
_MOST_TURN = 0.25  # Between the directions of two ports that stand for one another.
_SAME_HEIGHT = 0.03
_MOST_STRETCH = 0.25
_LONGEST_TURNED = 0.45
_WINDOW = np.arange(-2, 2)
# What it costs, as a mean miss, to take a part from another height, to turn it or to stretch it.
_MOVED, _TURNED, _STRETCHED = 0.002, 0.003, 0.04


class Matches(NamedTuple):
    """Rows of made and of given parts. The given one's start and end move by `shifts`."""

    made: np.ndarray
    given: np.ndarray
    shifts: np.ndarray
    miss: np.ndarray
    worst: np.ndarray
    cost: np.ndarray


def matches(made: Parts, given: Parts, costs: np.ndarray) -> Matches:
    """`costs` are those of borrowing from each given loop."""
    rows, others = _shortlist(made, given, costs)
    ours, theirs = made.take(rows), given.take(others)
    shifts = _shifts(ours, theirs)
    placed = shifted(theirs.samples, shifts.astype(np.complex64))
    misses = np.maximum(distances(placed, ours.samples), distances(ours.samples, placed))
    miss, stretch = np.sqrt((misses**2).mean(axis=1)), abs(shifts[:, 1] - shifts[:, 0])
    width = np.ptp(theirs.samples.real, axis=1)
    miss[stretch > _MOST_STRETCH * width + 1e-3] = np.inf
    cost = miss + costs[theirs.loop] + _STRETCHED * stretch
    cost += _MOVED * (abs(shifts[:, 0].imag) > 1e-3) + _TURNED * (ours.turn != theirs.turn)
    return Matches(rows, others, shifts, miss, misses.max(axis=1), cost)


def shifted(points: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """Each row of points goes from its first shift to its second, as it travels sideways."""
    travel = abs(np.diff(points.real, axis=1, prepend=points.real[:, :1])).cumsum(axis=1)
    shares = travel / np.maximum(travel[:, -1:], 1e-9)
    return points + shifts[:, :1] + shares * (shifts[:, 1:] - shifts[:, :1])


def distances(points: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """From each point to the same row of `lines`, near the same place along it.

    The first and last lines go on without end, as the outline does along a port.
    """
    count = lines.shape[1] - 1
    steps = lines[:, 1:] - lines[:, :-1]
    sizes = abs(steps) + 1e-9
    backwards, nearest = steps.conj() / sizes, np.full(points.shape, np.inf, np.float32)
    for offset in _WINDOW:
        at = (np.arange(count + 1) + offset).clip(0, count - 1)
        local = (points - lines[:, at]) * backwards[:, at]
        before, beyond = -local.real * (at > 0), (local.real - sizes[:, at]) * (at < count - 1)
        outside = np.maximum(np.maximum(before, beyond), 0)
        nearest = np.minimum(nearest, outside**2 + local.imag**2)
    return np.sqrt(nearest)


def _shortlist(made: Parts, given: Parts, costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of parts that run the same ways at their ports, and have about the same shape."""
    (our_kinds, ours), (their_kinds, theirs) = _roughly(made), _roughly(given)
    handicaps = (theirs**2).sum(axis=1) + (_ROUGH_MISS * costs[given.loop]).astype(np.float32)
    pairs = [np.zeros((2, 0), int)]
    for kind in np.intersect1d(our_kinds, their_kinds):
        rows, others = np.flatnonzero(our_kinds == kind), np.flatnonzero(their_kinds == kind)
        squares = handicaps[others] - 2 * ours[rows] @ theirs[others].T
        limits, each = _ROUGH_MISS**2 - (ours[rows] ** 2).sum(axis=1), np.arange(len(rows))
        for _ in range(_SHORTLIST):
            best = squares.argmin(axis=1)
            pairs.append(np.array([rows, others[best]])[:, squares[each, best] < limits])
            squares[each, best] = np.inf
    rows, others = np.concatenate(pairs, axis=1)
    are_alike = (abs(made.directions[rows] - given.directions[others]) < _MOST_TURN).all(axis=1)
    # The end of a stem may serve for that of a bar, but a serif would be too thin for it.
    are_alike &= (made.turn[rows] == given.turn[others]) | (made.length[rows] < _LONGEST_TURNED)
    return rows[are_alike], others[are_alike]


def _roughly(parts: Parts) -> tuple[np.ndarray, np.ndarray]:
    """Each part's kind, and a point that is about as far from another's as the parts differ."""
    ways = parts.directions
    kinds = np.where(abs(ways.imag) < LEVEL_SINE, ways.real > 0, 2 + (ways.imag > 0)) @ [4, 1]
    points = parts.samples[:, _ROUGH_STRIDE // 2 :: _ROUGH_STRIDE]
    middles = points.mean(axis=1, keepdims=True)
    shape = (points - middles) / np.sqrt(points.shape[1])
    heights = 0.01 * middles.imag * (parts.turn == 1)[:, None]
    return kinds, np.hstack([shape.real, shape.imag, 0.1 * ways.real, heights], dtype=np.float32)


def _shifts(made: Parts, given: Parts) -> np.ndarray:
    """What puts the given part's ports on the lines of the made part's."""
    is_level = abs(made.directions.imag) < LEVEL_SINE
    rise = _rise(made, given)
    rise = np.where((abs(rise) < _SAME_HEIGHT) & (made.turn == 1) & (given.turn == 1), 0, rise)
    gaps = made.ports - given.ports
    rise = np.where(is_level.any(axis=1), (gaps.imag * is_level).sum(axis=1), rise)[:, None]
    leans = made.directions.real / np.where(is_level, 1, made.directions.imag)
    across = gaps.real + leans * (rise - gaps.imag)
    return np.where(is_level, across[:, ::-1], across) + 1j * rise


def _rise(made: Parts, given: Parts) -> np.ndarray:
    """A part that turns back is placed by its far end, and any other by its mean height."""
    ways = np.sign(made.directions.imag)

    def height(samples: np.ndarray) -> np.ndarray:
        far = ways[:, 0] * (ways[:, :1] * samples.imag).max(axis=1)
        weights = abs(np.diff(samples.real, axis=1)) + 1e-9
        mean = ((samples.imag[:, 1:] + samples.imag[:, :-1]) * weights).sum(axis=1) / 2
        return np.where(ways[:, 0] == ways[:, 1], mean / weights.sum(axis=1), far)

    return height(made.samples) - height(given.samples)
