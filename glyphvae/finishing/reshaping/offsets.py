"""Moving a polygon's edges outwards, each by its own distance, without turning any of them.

A mitre at every point would do it exactly, but would throw spikes where short edges disagree.
Least squares lets a short edge follow its neighbours instead. Since directions are kept, stems
stay parallel and smooth points stay smooth.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import solveh_banded

# What turning an edge and stretching it cost, beside missing its distance.
_TURNING, _STRETCHING = 20, 0.1
# An edge keeps this share of its length, and a corner of the room before it, at this cost.
_LEAST_KEPT, _HOLDING = 0.3, 100
_CORNER = 0.3  # In radians.
_MOST_CORNERS = 500
_MITRE = 3.5
_ROUNDS = 4
_BANDS = 6
_UPPER = np.triu_indices(4)
_STRETCH, _ROOM = 3, 4


class _Corners(NamedTuple):
    """Points that lead the way, the edge that each is heading for, and the way there as (x, y)."""

    points: np.ndarray
    edges: np.ndarray
    ways: np.ndarray
    distances: np.ndarray


def offsets(
    points: np.ndarray, normals: np.ndarray, push: np.ndarray, after: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """Each point's move, as (x, y). No edge turns inside out, and no corner meets an edge.

    Args:
        points, normals: Complex numbers. Edge i leads from point i to point `after[i]`.
        push: How far each edge should go along its normal.
        sizes: The number of points in each contour.
    """
    count, reach, edges = len(points), abs(push).max(), points[after] - points
    if not reach:
        return np.zeros((count, 2))
    lengths, corners = abs(edges) / reach, _leading(points, normals * np.sign(push), after)
    # Five demands on the ends of each edge: two distances, no turn, no stretch, and room.
    demands, goals = np.zeros((5, count, 4)), np.zeros((5, count))
    demands[0, :, :2] = demands[1, :, 2:] = demands[2, :, 2:] = _xy(normals)
    demands[_STRETCH, :, 2:] = _xy(edges / abs(edges))
    demands[2:_ROOM, :, :2] = -demands[2:_ROOM, :, 2:]
    demands[_ROOM, corners.points, :2] = corners.ways
    goals[:2] = push
    shortness = 1 / np.maximum(lengths, 0.01)
    turning, stretching = _TURNING * (lengths + shortness), _STRETCHING * shortness
    weights = np.array([lengths / 2, lengths / 2, turning, stretching, np.zeros(count)])

    places, shortest = _zigzag(sizes), (_LEAST_KEPT - 1) * abs(edges)
    unknowns = 2 * np.column_stack([places, places, places[after], places[after]]) + [0, 1, 0, 1]
    for _ in range(_ROUNDS):
        ends = _solved(demands, goals, weights, unknowns)[unknowns]
        found = (demands * ends).sum(axis=2)
        crushed = (found[_STRETCH] < shortest) & (goals[_STRETCH] == 0)
        theirs = (ends[corners.edges, :2] + ends[corners.edges, 2:]) / 2
        room = (1 - _LEAST_KEPT) * corners.distances + (theirs * corners.ways).sum(axis=1)
        too_near = found[_ROOM, corners.points] > room + 0.1 * corners.distances
        if not (crushed.any() or too_near.any()):
            break
        weights[_STRETCH, crushed] = _HOLDING * shortness[crushed]
        goals[_STRETCH, crushed] = shortest[crushed]
        weights[_ROOM, corners.points[too_near]] = _HOLDING
        goals[_ROOM, corners.points[too_near]] = room[too_near]
    # The tip of a long taper would otherwise run on to where its sides meet.
    return ends[:, :2] / np.maximum(np.hypot(*ends.T[:2]) / (_MITRE * reach), 1)[:, None]


def _solved(
    demands: np.ndarray, goals: np.ndarray, weights: np.ndarray, unknowns: np.ndarray
) -> np.ndarray:
    """Weighted least squares. `demands` is [kinds, edges, 4], on each edge's four `unknowns`."""
    size, weighted = 2 * len(unknowns), (demands * weights[..., None]).transpose(1, 2, 0)
    first, second = unknowns[:, _UPPER[0]], unknowns[:, _UPPER[1]]
    cells = abs(first - second) * size + np.minimum(first, second)
    terms = (weighted @ demands.transpose(1, 0, 2))[:, _UPPER[0], _UPPER[1]]
    bands = np.bincount(cells.ravel(), terms.ravel(), _BANDS * size).reshape(_BANDS, size)
    # A contour with no width could otherwise slide along itself.
    bands[0] += 1e-9 * bands[0].max()
    pulls = np.bincount(unknowns.ravel(), (weighted @ goals.T[..., None]).ravel(), size)
    return solveh_banded(bands, pulls, lower=True, check_finite=False)


def _leading(points: np.ndarray, headings: np.ndarray, after: np.ndarray) -> _Corners:
    """The tips of ink that thickens, or of paper where ink thins. `headings` are the edges'."""
    edges, before = points[after] - points, np.argsort(after)
    turns = np.angle(edges * edges[before].conj()) * np.sign((headings.conj() * edges).imag)
    tips = np.flatnonzero(turns > _CORNER)[:_MOST_CORNERS]
    # In each tip's frame its ray runs along x.
    to_ray = np.exp(-1j * np.angle(headings[tips] + headings[before[tips]]))
    seen = (points - points[tips, None]) * to_ray[:, None]
    rays, hit = np.nonzero((seen.imag > 0) != (seen.imag[:, after] > 0))
    start, step = seen[rays, hit], edges[hit] * to_ray[rays]
    ahead = start.real - start.imag * step.real / step.imag
    facing = (ahead > 1e-6) & ((headings[hit] * to_ray[rays]).real < 0)
    order = np.flatnonzero(facing)[np.argsort(ahead[facing])]
    nearest = order[np.unique(rays[order], return_index=True)[1]]
    tips, hit = tips[rays[nearest]], hit[nearest]
    distances = ((points[tips] - points[hit]) * headings[hit].conj()).real
    return _Corners(tips, hit, _xy(-headings[hit]), distances)


def _xy(numbers: np.ndarray) -> np.ndarray:
    return np.column_stack([numbers.real, numbers.imag])


def _zigzag(sizes: np.ndarray) -> np.ndarray:
    """An order of each loop's points in which neighbours are at most two apart: a banded matrix."""
    starts, size = np.repeat(np.cumsum(sizes) - sizes, sizes), np.repeat(sizes, sizes)
    index = np.arange(len(size)) - starts
    return starts + np.minimum(2 * index, 2 * (size - index) - 1)
