"""Thickening and thinning strokes by moving their points, which keep their number and order.

Each edge of the control polygon moves outwards as an elliptical pen would push it. A ray across the
edge finds how thick the stroke is there and how near the next one is, and these limit the move: so
hairlines stay in proportion, and the counters of a dense ideograph stay open.
"""

import numpy as np

from glyphvae.finishing.reshaping.offsets import offsets

# What a side may take of the paper before it. A letter can widen, but it cannot grow taller.
_SHARE_BESIDE, _SHARE_ABOVE = 0.3, 0.2
# The end of a stroke, which has this many times its own length of ink behind it, takes less.
_TERMINAL, _SHARE_AT_TERMINAL = 1.5, 0.08
_MOST_OF_STROKE = 0.42  # From each side, when thinning.
_MOST_RAYS = 500  # Or the time for a textured glyph would grow as the square of its points.
_SMOOTH = 0.985  # The cosine of a turn that is no corner.
_CORNER = 0.7  # The sine of one that is plainly one.


def moves(xy: np.ndarray, ends: np.ndarray, pen: tuple[float, float], growth: float) -> np.ndarray:
    """How far each point goes. Contours may overlap, and run either way.

    Args:
        pen: What each side of an upright and of a level stroke gains; negative to thin them.
        growth: The most that a side gains or loses, as a share of its stroke's thickness.
    """
    sizes = np.diff(ends, prepend=-1)
    contours = np.repeat(np.arange(len(ends)), sizes)
    distinct = (xy != xy[_following(sizes)]).any(axis=1)
    if distinct.all():
        return _corner_moves(xy, contours, sizes, pen, growth)
    result, sizes = np.zeros_like(xy), np.bincount(contours[distinct], minlength=len(ends))
    if distinct.any():
        found = _corner_moves(xy[distinct], contours[distinct], sizes, pen, growth)
        # A point that lies on the next one goes with it.
        twins, stops = np.cumsum(distinct) - distinct, np.cumsum(sizes)[contours]
        twins -= sizes[contours] * (twins == stops)
        drawn = sizes[contours] > 0
        result[drawn] = found[twins[drawn]]
    return result


def _following(sizes: np.ndarray) -> np.ndarray:
    sizes = sizes[sizes > 0]
    stops = np.cumsum(sizes)
    after = np.arange(1, stops[-1] + 1)
    after[stops - 1] -= sizes
    return after


def _corner_moves(
    xy: np.ndarray, contours: np.ndarray, sizes: np.ndarray, pen: tuple[float, float], growth: float
) -> np.ndarray:
    """Points and vectors are complex numbers here. Edge i leaves point i."""
    points, after = xy[:, 0] + 1j * xy[:, 1], _following(sizes)
    before = np.empty_like(after)
    before[after] = np.arange(len(after))
    edges = points[after] - points
    lengths = abs(edges)
    normals, thickness, gap = _surroundings(points, after, edges, lengths, contours)

    push = pen[0] * normals.real**2 + pen[1] * normals.imag**2
    turn = normals[before].conj() * normals
    is_convex = (edges[before].conj() * normals).real > _CORNER * lengths[before]
    is_terminal = is_convex & is_convex[after] & (thickness > _TERMINAL * lengths)
    share = _SHARE_BESIDE * normals.real**2 + _SHARE_ABOVE * normals.imag**2
    most = np.where(
        push > 0,
        np.minimum(growth * thickness, np.where(is_terminal, _SHARE_AT_TERMINAL, share) * gap),
        min(growth, _MOST_OF_STROKE) * thickness,
    )
    # Edges that meet smoothly will move alike, and a hairline cannot spare what its neighbour can.
    sharp = np.where((turn.real > _SMOOTH) & (push < 0), 0, np.inf)
    for _ in range(2):
        most = np.minimum(most, np.minimum(most[before] + sharp, (most + sharp)[after]))
    return offsets(points, normals, push.clip(-most, most), after, sizes)


def _surroundings(
    points: np.ndarray,
    after: np.ndarray,
    edges: np.ndarray,
    lengths: np.ndarray,
    contours: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each edge's outward normal, the ink behind it and the paper before it; inf if unknown."""
    count, along = len(points), edges / lengths
    cast = np.arange(count) if count <= _MOST_RAYS else np.argsort(-lengths)[:_MOST_RAYS]
    # Off the very middle, where a symmetrical glyph has points.
    origins, to_ray = points[cast] + 0.4937 * edges[cast], along[cast].conj()
    ahead = np.column_stack([to_ray.real, -to_ray.imag]) @ np.stack([points.real, points.imag])
    ahead = ahead > (origins * to_ray).real[:, None]
    rays, hit = np.nonzero(ahead != ahead[:, after])
    others = hit != cast[rays]
    rays, hit = rays[others], hit[others]
    # In each ray's frame its own edge runs along x, and the ray along y.
    start, step = (points[hit] - origins[rays]) * to_ray[rays], edges[hit] * to_ray[rays]
    leftwards = start.imag - start.real * step.imag / np.where(step.real == 0, 1e-9, step.real)
    opposed, rays = step.real < 0, cast[rays]

    # The winding number is one more on an edge's left, and ink is where it is further from zero.
    on_left = np.bincount(rays, (leftwards > 0) * np.where(opposed, 1, -1), count)
    votes = np.bincount(contours[cast], (np.sign(on_left - 0.5) * lengths)[cast], contours[-1] + 1)
    usual = (points.conj() * edges).imag.sum()
    ink_side = np.where(np.where(votes == 0, usual, votes) > 0, 1, -1)[contours]
    inwards = leftwards * ink_side[rays]
    found = np.full((2, count), np.inf)
    np.minimum.at(found, ((inwards < 0)[opposed].astype(int), rays[opposed]), abs(inwards[opposed]))
    # A long bar's own ray may miss the terminal that comes up to it.
    faces = opposed & (-inwards == found[1, rays]) & (abs(along[hit].real) > _SMOOTH)
    faces &= abs(along[rays].real) > _CORNER
    np.minimum.at(found[1], hit[faces], -inwards[faces])
    return -1j * along * ink_side, found[0], found[1]
