"""A glyph's upright edges, the strokes between them, and moving them as a font's hints would.

Level edges are the upright ones of a glyph that has been given a quarter turn clockwise.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from glyphvae.finishing.sharing.loops import (
    CHORDS,
    Loop,
    following,
    is_line,
    preceding,
    sampled,
    tangents,
)

_CREST = 0.012  # A round edge extends as far as it stays this near to its extreme.
_IN_LINE = 0.011
_LEAST_OVERLAP, _THICKEST = 0.07, 0.5
_THIRDS = np.array([0, 0.25, 0.75, 1])


class Stretch(NamedTuple):
    """Where an edge lies on a loop: from place to place, at `x`, and from `low` to `high`."""

    loop: int
    start: float
    stop: float
    x: float
    low: float
    high: float
    is_smooth: bool = True  # It runs into curves at both ends.


@dataclass(eq=False)
class Edge:
    """A crest, or lines that are in line. It faces right if `facing` is 1, and left if -1.

    `goal` is where it should be, once that has been decided.
    """

    x: float
    facing: int
    is_flat: bool
    stretches: list[Stretch] = field(default_factory=list)
    goal: float | None = None

    @property
    def length(self) -> float:
        return sum(stretch.high - stretch.low for stretch in self.stretches)


class Stroke(NamedTuple):
    left: Edge
    right: Edge
    length: float

    @property
    def width(self) -> float:
        return self.right.x - self.left.x

    @property
    def is_flat(self) -> bool:
        return self.left.is_flat and self.right.is_flat


def edges_of(loops: list[Loop]) -> list[Edge]:
    """From left to right. The loops have been straightened."""
    crests: list[Edge] = []
    flats: list[tuple[Stretch, int]] = []
    for number, loop in enumerate(loops):
        steps = loop[:, 3] - loop[:, 0]
        upright = is_line(loop) & (abs(steps.real) < 1e-3 * abs(steps.imag))
        leaving, arriving = tangents(loop)
        is_smooth = np.maximum(abs(preceding(arriving.real)), abs(following(leaving.real))) < 0.4
        for index in np.flatnonzero(upright).tolist():
            start, _, _, end = loop[index].tolist()
            low, high = sorted((start.imag, end.imag))
            facing = 1 if end.imag > start.imag else -1
            stretch = Stretch(number, index, index + 1, start.real, low, high, is_smooth[index])
            flats.append((stretch, facing))
        crests += _crests(number, loop, upright)
    crests = [c for c in crests if not any(_touch(c.stretches[0], flat) for flat, _ in flats)]
    edges: list[Edge] = []
    for stretch, facing in sorted(flats, key=lambda flat: flat[0].low - flat[0].high):
        for edge in edges:
            if edge.facing == facing and abs(edge.x - stretch.x) < _IN_LINE:
                edge.stretches.append(stretch)
                break
        else:
            edges.append(Edge(stretch.x, facing, True, [stretch]))
    return sorted(edges + crests, key=lambda edge: edge.x)


def _touch(crest: Stretch, flat: Stretch) -> bool:
    """A curve that leaves a line may first swing a little beyond it, which makes no edge."""
    return abs(crest.x - flat.x) < _CREST / 2 and crest.low <= flat.high and flat.low <= crest.high


def _crests(number: int, loop: Loop, upright: np.ndarray) -> list[Edge]:
    """Where a loop turns back, be it at a curve or a corner, but not at an upright line."""
    points = sampled(loop)
    rightwards = points.real[1:] > points.real[:-1]
    beside = upright.repeat(CHORDS)
    turns = (rightwards != preceding(rightwards)) & ~(beside | preceding(beside))
    around, count, crests = points[:-1].tolist() * 2, len(turns), []
    for index in np.flatnonzero(turns).tolist():
        x, ends = around[index].real, []
        for way in (-1, 1):
            at = index
            while abs(at - index) < count - 1 and abs(around[at + way].real - x) < _CREST:
                at += way
            inner, outer = around[at], around[(at + way) % count]
            share = (_CREST - abs(inner.real - x)) / max(abs(outer.real - inner.real), _CREST)
            ends.append((inner + share * (outer - inner)).imag)
        stretch = Stretch(number, index / CHORDS, index / CHORDS, x, min(ends), max(ends))
        crests.append(Edge(x, 1 if ends[1] > ends[0] else -1, False, [stretch]))
    return crests


def strokes_of(edges: list[Edge]) -> list[Stroke]:
    """Pairs of edges with ink between them, longest first. No edge is in two."""
    long, found = [edge for edge in edges if edge.length > _LEAST_OVERLAP], []
    for index, left in enumerate(long):
        if left.facing > 0:
            continue
        for right in long[index + 1 :]:
            length = sum(
                max(min(a.high, b.high) - max(a.low, b.low), 0)
                for a in left.stretches
                for b in right.stretches
            )
            if length > _LEAST_OVERLAP:
                if right.facing < 0 or right.x - left.x > _THICKEST:
                    break
                found.append(Stroke(left, right, length))
    strokes: list[Stroke] = []
    for stroke in sorted(found, key=lambda s: -s.length / max(s.width, 1e-3)):
        if not any(stroke.left is s.left or stroke.right is s.right for s in strokes):
            strokes.append(stroke)
    return strokes


def with_edges_moved(loops: list[Loop], edges: list[Edge]) -> list[Loop]:
    """Edges go to their goals. A point between two of them along its loop keeps its proportion."""
    anchors: list[list[tuple[float, float, float]]] = [[] for _ in loops]
    for edge in edges:
        if edge.goal is not None:
            for loop, start, stop, x, *_ in edge.stretches:
                anchors[loop] += [(start, x, edge.goal - x), (stop, x, edge.goal - x)]
    return [_moved(loop, sorted(each)) for loop, each in zip(loops, anchors, strict=True)]


def _moved(loop: Loop, anchors: list[tuple[float, float, float]]) -> Loop:
    if not any(shift for _, _, shift in anchors):
        return loop
    places, xs, shifts = np.array(anchors).T
    after = places.searchsorted(np.arange(len(loop))[:, None] + _THIRDS) % len(places)
    span = xs[after] - xs[after - 1]
    share = ((loop.real - xs[after - 1]) / np.where(abs(span) < 1e-9, 1e-9, span)).clip(0, 1)
    moved = loop + shifts[after - 1] + share * (shifts[after] - shifts[after - 1])
    # Between two edges at one x, the share says nothing.
    for start, _, shift in anchors:
        if start % 1 == 0:
            index = int(start) % len(loop)
            moved[index, :2] = loop[index, :2] + shift
    moved[:, 3] = np.roll(moved[:, 0], -1)
    return np.where(is_line(loop)[:, None], moved[:, [0, 0, 3, 3]], moved)
