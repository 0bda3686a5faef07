"""Thickening and thinning strokes by moving their points, which keep their number and order.

Each edge of the control polygon moves outwards as an elliptical pen would push it. A ray across the
edge finds how thick the stroke is there and how near the next one is, and these limit the move: so
hairlines stay in proportion, and the counters of a dense ideograph stay open.
"""

import numpy as np

_SHARE_OF_GAP = 0.3
_MOST_OF_STROKE = 0.42  # From each side, when thinning.
_MOST_RAYS = 500  # Or the time for a textured glyph would grow as the square of its points.
_SMOOTH = 0.985  # The cosine of a turn that is no corner.
_MITRE = 3.5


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
    most = np.where(
        push > 0,
        np.minimum(growth * thickness, _SHARE_OF_GAP * gap),
        min(growth, _MOST_OF_STROKE) * thickness,
    )
    incoming = normals[before]
    turn = incoming.conj() * normals
    # The edges on either side of a smooth point must move alike, or it would become a corner.
    sharp = np.where(turn.real > _SMOOTH, 0, np.inf)
    for _ in range(2):
        most = np.minimum(most, np.minimum(most[before] + sharp, (most + sharp)[after]))
    push = push.clip(-most, most)

    # A point goes to where its two moved edges cross.
    mean, half_difference = (push + push[before]) / 2, (push - push[before]) / 2
    result = mean * (normals + incoming) / np.maximum(1 + turn.real, 0.05)
    result += half_difference * (normals - incoming) / np.maximum(1 - turn.real, 0.08)
    # Thinning past the end of a short edge would turn it inside out.
    reach = np.where(mean < 0, np.minimum(lengths, lengths[before]) / 2 - mean, np.inf)
    reach = np.minimum(reach, _MITRE * np.maximum(abs(push), abs(push[before])))
    result *= np.minimum(1, reach / np.maximum(abs(result), 1e-9))
    return np.column_stack([result.real, result.imag])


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
    return -1j * along * ink_side, found[0], found[1]
