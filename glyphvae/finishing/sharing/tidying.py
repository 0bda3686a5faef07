"""What a designer expects of an outline: no scraps, no kinks, and points at extrema."""

from itertools import pairwise

import numpy as np
from fontTools.misc.bezierTools import solveQuadratic

from glyphvae.finishing.sharing.loops import (
    CHORDS,
    Frame,
    Loop,
    between,
    following,
    is_line,
    preceding,
    sampled,
    tangents,
    unit,
    with_nodes_moved,
)
from glyphvae.glyphs.outline import Outline

_SCRAP = 0.012
_KINK = 0.3  # In radians. A sharper turn is a corner.
_NEARLY_ON_AXIS = 0.08
_LEAST_BULGE = 0.0015
_LARGEST_DOT, _LUMPY, _NEARLY_ROUND = 0.4, 0.05, 0.1
_CIRCLE = np.outer([1, 1j, -1, -1j], [1, 1 + 0.5523j, 0.5523 + 1j, 1j])


def with_points_at_extrema(outline: Outline, cap_height: float) -> Outline:
    """The same shape. Leaning a glyph moves its extrema off its points."""
    frame = Frame(cap_height, 0)
    return outline._replace(path=frame.path([with_extrema(p) for p in frame.loops(outline.path)]))


def without_scraps(loop: Loop) -> Loop:
    """Shrinks each tiny segment to a point, unless it is the end of a hairline."""
    steps = loop[:, 3] - loop[:, 0]
    lengths = abs(loop[:, 1:] - loop[:, :-1]).sum(axis=1)
    if lengths.min() >= _SCRAP:
        return loop
    leaving, arriving = tangents(loop)
    is_end = (following(leaving) * preceding(arriving).conj()).real < -0.7
    is_scrap = (lengths < np.where(is_end, _SCRAP / 4, _SCRAP)) & (lengths < preceding(lengths))
    is_scrap &= lengths <= following(lengths)
    if len(loop) - is_scrap.sum() < 3:
        return loop
    # The point goes where it leaves a neighbouring line as it was.
    lines = is_line(loop).astype(float)
    share = 0.5 + (following(lines) - preceding(lines)) / 2
    shifts = is_scrap * share * steps - preceding(is_scrap * (1 - share) * steps)
    return with_nodes_moved(loop, shifts)[~is_scrap]


def without_kinks(loop: Loop) -> Loop:
    """Lines up the handles at each point where the outline barely turns."""
    leaving, arriving = tangents(loop)
    arriving = preceding(arriving)
    turns, lines = abs(np.angle(leaving * arriving.conj())), is_line(loop)
    is_kink = (turns < _KINK) & (turns > 1e-4)
    if not is_kink.any():
        return loop
    ahead, behind = abs(loop[:, 1] - loop[:, 0]), preceding(abs(loop[:, 3] - loop[:, 2]))
    shared = unit(ahead * leaving + behind * arriving)
    axis = shared.round()
    shared = np.where(abs(shared - axis) < _NEARLY_ON_AXIS, axis, shared)
    shared = np.where(lines, leaving, np.where(preceding(lines), arriving, shared))
    smooth = loop.copy()
    smooth[:, 1] = np.where(is_kink, loop[:, 0] + ahead * shared, loop[:, 1])
    smooth[:, 2] = np.where(following(is_kink), loop[:, 3] - following(behind * shared), loop[:, 2])
    return smooth


def as_dot(loop: Loop) -> Loop:
    """A small piece of ink that is nearly an ellipse becomes one, and a circle if nearly that."""
    if not all(0 < np.ptp(values) < _LARGEST_DOT for values in (loop.real, loop.imag)):
        return loop
    points = sampled(loop)
    low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
    centre, across, up = (low + high) / 2, (high - low).real / 2, (high - low).imag / 2
    around = (points - centre).real / across + 1j * (points - centre).imag / up
    is_ink = (around[1:] * around[:-1].conj()).imag.sum() > 0
    if not is_ink or np.sqrt(np.mean((abs(around) - 1) ** 2)) > _LUMPY:
        return loop
    if abs(across / up - 1) < _NEARLY_ROUND:
        across = up
    return centre + across * _CIRCLE.real + 1j * up * _CIRCLE.imag


def with_extrema(loop: Loop) -> Loop:
    """Splits each curve that bulges beyond its ends."""
    places = []
    inner = sampled(loop)[:-1].reshape(-1, CHORDS)
    for values, along in ((loop.real, inner.real), (loop.imag, inner.imag)):
        low, high = np.sort(values[:, ::3]).T
        bulges = np.maximum(low - along.min(axis=1), along.max(axis=1) - high)
        for index in np.flatnonzero(bulges > _LEAST_BULGE).tolist():
            a, b, c = np.diff(values[index]).tolist()
            roots = solveQuadratic(a - 2 * b + c, 2 * (b - a), a)
            places += [index + t for t in roots if 0.05 < t < 0.95]
    if not places:
        return loop
    cuts = [0, *sorted(places), len(loop)]
    return np.concatenate([between(loop, *pair) for pair in pairwise(cuts)])
