"""A contour as an array of cubics, segment × four points, with points as complex numbers.

A line's handles are on its ends, so it stays a line however points are moved. A *place* on a loop
is a segment's index plus the parameter within it, and may run on into a second lap. Ink is on the
left. Loops are stood upright and measured in cap heights, so that one tolerance suits every font.
"""

import math
from typing import NamedTuple

import numpy as np
from pathops import Path

from glyphvae.glyphs.shapes import cubics

Loop = np.ndarray

CHORDS = 8  # To a segment.
_T = np.linspace(0, 1, CHORDS + 1)
_BERNSTEIN = np.array([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3], complex)


class Frame(NamedTuple):
    """A font's cap height in its units, and the slant of some of its letters as run over rise."""

    size: float
    slant: float

    def loops(self, path: Path) -> list[Loop]:
        drawn = (np.array(contour).view(complex) / self.size for contour in cubics(path))
        return [self.upright(loop) for loop in drawn]

    def upright(self, loop: Loop) -> Loop:
        return loop - self.slant * loop.imag

    def leant(self, loop: Loop) -> Loop:
        return loop + self.slant * loop.imag

    def path(self, leant: list[Loop]) -> Path:
        path = Path()
        for loop in leant:
            segments = (self.size * loop).view(float).tolist()
            path.moveTo(*segments[-1][6:])
            for segment, straight in zip(segments, is_line(loop).tolist(), strict=True):
                if straight:
                    path.lineTo(*segment[6:])
                else:
                    path.cubicTo(*segment[2:])
            path.close()
        return path


def is_line(loop: Loop) -> np.ndarray:
    return (loop[:, 0] == loop[:, 1]) & (loop[:, 2] == loop[:, 3])


def line(start: complex, end: complex) -> Loop:
    return np.array([[start, start, end, end]])


def sampled(segments: Loop) -> np.ndarray:
    """The ends of every chord, from the first point to the last."""
    return np.append((segments @ _BERNSTEIN)[:, :-1], segments[-1, 3])


def following(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[1:], values[:1]])


def preceding(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[-1:], values[:-1]])


def unit(steps: np.ndarray) -> np.ndarray:
    return steps / np.maximum(abs(steps), 1e-12)


def tangents(loop: Loop) -> tuple[np.ndarray, np.ndarray]:
    """The directions in which each segment leaves its start and reaches its end."""
    across = 1e-6 * (loop[:, 2] - loop[:, 1])
    return unit(loop[:, 1] - loop[:, 0] + across), unit(loop[:, 3] - loop[:, 2] + across)


def with_nodes_moved(loop: Loop, shifts: np.ndarray) -> Loop:
    """Moves the start of each segment, and the handles on either side with it."""
    after = following(shifts)
    return loop + np.array([shifts, shifts, after, after]).T


def between(loop: Loop, start: float, stop: float) -> Loop:
    """The segments from one place to a later one."""
    first, last = math.floor(start), math.ceil(stop)
    segments = loop.take(range(first, last), axis=0, mode="wrap")
    if stop <= start:
        return segments[:0]
    if stop < last:
        segments[-1] = halves(segments[-1], stop - last + 1)[0]
    if start > first:
        segments[0] = halves(segments[0], (start - first) / min(stop - first, 1))[1]
    return segments


def halves(segment: np.ndarray, t: float) -> Loop:
    a, b, c, d = segment.tolist()
    ab, bc, cd = a + t * (b - a), b + t * (c - b), c + t * (d - c)
    abc, bcd = ab + t * (bc - ab), bc + t * (cd - bc)
    middle = abc + t * (bcd - abc)
    if a == b and c == d:
        abc = bcd = middle
        ab, cd = a, d
    return np.array([[a, ab, abc, middle], [middle, bcd, cd, d]])


def runs_of(labels: np.ndarray) -> list[tuple[int, int]]:
    """The start and stop of each stretch of equal labels round a loop, but for those of zero."""
    starts = np.flatnonzero(labels != preceding(labels)).tolist()
    stops = [*starts[1:], *(start + len(labels) for start in starts[:1])]
    return [(start, stop) for start, stop in zip(starts, stops, strict=True) if labels[start]]
