"""Moving a polygon's edges outwards, each by its own distance, without turning any of them.

A mitre at every point would do it exactly, but would throw spikes where short edges disagree.
Least squares lets a short edge follow its neighbours instead. Since directions are kept, stems
stay parallel and smooth points stay smooth.
"""

import numpy as np
from scipy.linalg import solveh_banded

# What turning an edge and stretching it cost, beside missing its distance.
_TURNING, _STRETCHING = 20, 0.1
# An edge keeps this share of its length, at this cost, or it might turn inside out.
_LEAST_LENGTH, _HOLDING = 0.3, 100
_MITRE = 3
_ROUNDS = 4
_BANDS = 6
_UPPER = np.triu_indices(4)


def offsets(
    edges: np.ndarray, normals: np.ndarray, push: np.ndarray, after: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """Each point's move, as (x, y).

    Args:
        edges, normals: Complex numbers. Edge i leads from point i to point `after[i]`.
        push: How far each edge should go along its normal.
        sizes: The number of points in each contour.
    """
    count, reach = len(edges), abs(push).max()
    if not reach:
        return np.zeros((count, 2))
    lengths, along = abs(edges) / reach, edges / abs(edges)
    normal, tangent = (np.column_stack([each.real, each.imag]) for each in (normals, along))
    zero = np.zeros_like(normal)
    # Four demands on the ends of each edge: two distances, no turn and no stretch.
    demands = np.block(
        [[[normal, zero]], [[zero, normal]], [[-normal, normal]], [[-tangent, tangent]]]
    )
    goals = np.array([push, push, 0 * push, 0 * push])
    shortness = 1 / np.maximum(lengths, 0.01)
    weights = np.array(
        [lengths / 2, lengths / 2, _TURNING * (lengths + shortness), _STRETCHING * shortness]
    )
    places = _zigzag(sizes)
    unknowns = 2 * np.column_stack([places, places, places[after], places[after]]) + [0, 1, 0, 1]
    first, second = unknowns[:, _UPPER[0]], unknowns[:, _UPPER[1]]
    cells = (abs(first - second) * 2 * count + np.minimum(first, second)).ravel()
    products = demands[..., _UPPER[0]] * demands[..., _UPPER[1]]
    held = np.zeros(count, bool)
    for _ in range(_ROUNDS):
        terms = np.einsum("de,dek->ek", weights, products).ravel()
        bands = np.bincount(cells, terms, _BANDS * 2 * count).reshape(_BANDS, -1)
        # A contour with no width could otherwise slide along itself.
        bands[0] += 1e-9 * bands[0].max()
        pulls = np.einsum("de,dek->ek", weights * goals, demands).ravel()
        pulls = np.bincount(unknowns.ravel(), pulls, 2 * count)
        solved = solveh_banded(bands, pulls, lower=True, check_finite=False)
        least = (_LEAST_LENGTH - 1) * abs(edges)
        crushed = ((demands[3] * solved[unknowns]).sum(axis=1) < least) & ~held
        if not crushed.any():
            break
        held |= crushed
        weights[3, crushed], goals[3, crushed] = _HOLDING * shortness[crushed], least[crushed]
    moves = solved[unknowns[:, :2]]
    # The tip of a long taper would otherwise run on to where its sides meet.
    return moves / np.maximum(np.hypot(*moves.T) / (_MITRE * reach), 1)[:, None]


def _zigzag(sizes: np.ndarray) -> np.ndarray:
    """An order of each loop's points in which neighbours are at most two apart: a banded matrix."""
    starts, size = np.repeat(np.cumsum(sizes) - sizes, sizes), np.repeat(sizes, sizes)
    index = np.arange(len(size)) - starts
    return starts + np.minimum(2 * index, 2 * (size - index) - 1)
