"""The straight stretches of a contour."""

import cmath
import math
from typing import Any, NamedTuple

import numpy as np

from glyphvae.tracing.box import Box
from glyphvae.tracing.contours import STEP

_MIN_POINTS = 14  # In a line that runs into a curve.
_GRID = 36  # Places along a run at which a line may start or stop, before it is trimmed.


class Slack(NamedTuple):
    """How far points may stray from a line: as a root mean square if it is short, and at most.

    An extremum must stand out by `bulge` to get a point. `shortest` multiplies the length that a
    line needs in order to run into a curve.
    """

    noise: float
    limit: float = math.inf
    bulge: float = 0.3
    shortest: float = 1


class Line(NamedTuple):
    """Stands for the contour's points from `first` to `last` inclusive."""

    first: int
    last: int
    centre: complex
    direction: complex

    def project(self, point: complex) -> complex:
        return self.centre + ((point - self.centre) / self.direction).real * self.direction

    def crossing(self, other: "Line") -> complex | None:
        """None if the two are about parallel."""
        sine = (other.direction / self.direction).imag
        if abs(sine) < 0.05:
            return None
        gap = ((other.centre - self.centre) / other.direction).imag
        return self.centre - gap / sine * self.direction


def nearest_axis(direction: complex) -> complex:
    if abs(direction.real) > abs(direction.imag):
        return 1 if direction.real > 0 else -1
    return 1j if direction.imag > 0 else -1j


def tangent_at(points: np.ndarray, end: int, other_end: int) -> Line:
    """The direction of travel at one end of a curve."""
    inner = end + max(-4, min(4, other_end - end))
    chord = complex(points[max(end, inner)] - points[min(end, inner)])
    return Line(end, end, complex(points[end]), cmath.rect(1, cmath.phase(chord)))


def find_lines(points: np.ndarray, first: int, last: int, box: Box, slack: Slack) -> list[Line]:
    """The lines, in order, between two corners or round a contour that has none."""
    if last - first < 4:
        chord = complex(points[last + 1] - points[first - 1])
        centre = complex(points[first : last + 1].mean())
        whole: Line | None = Line(first, last, centre, cmath.rect(1, cmath.phase(chord)))
    else:
        whole = _straight(points, first, last, slack)
    if whole:
        return [_aligned(points, whole, box, slack)]
    if last - first <= _MIN_POINTS:
        return []
    lines: list[Line] = []
    lenient = slack._replace(noise=1.3 * slack.noise)
    for span in sorted(_spans(points, first, last, slack.noise)):
        # A stem that wavers is found in pieces.
        if lines and (joined := _straight(points, lines[-1].first, span[1], lenient)):
            span = lines.pop().first, joined.last
        if (line := _settle(points, span, first, last, slack.noise)) and _holds(
            points, line, slack
        ):
            lines.append(line)
    aligned = (_aligned(points, line, box, slack) for line in lines)
    return [line for line in aligned if _is_deliberate(line, first, last, slack)]


def _is_deliberate(line: Line, first: int, last: int, slack: Slack) -> bool:
    """Whether a line that runs into curves is too long to be just a flat part of them."""
    smooth_ends = (line.first > first) + (line.last < last)
    slope = abs((line.direction / nearest_axis(line.direction)).imag)
    # A slanted stretch may be the spine of an S, and a barely slanted one the side of a bowl.
    pixels_per_end = 2.5 if slope == 0 else 8 if slope < 0.08 else 6
    return STEP * (line.last - line.first) >= 3 + smooth_ends * pixels_per_end * slack.shortest


def _allowance(noise: float, count: Any) -> Any:
    """How far, as a root mean square, so many points may stray from a line."""
    return noise * (1 + STEP * count / 40)


def _straight(points: np.ndarray, first: int, last: int, slack: Slack) -> Line | None:
    line = _fit(points, first, last)
    offsets = _offsets(points[first : last + 1], line)
    is_near = offsets @ offsets / len(offsets) < _allowance(slack.noise, len(offsets)) ** 2
    return line if is_near and _holds(points, line, slack) else None


def _holds(points: np.ndarray, line: Line, slack: Slack) -> bool:
    if slack.limit == math.inf:
        return True
    return np.abs(_offsets(points[line.first : line.last + 1], line)).max(initial=0) < slack.limit


def _fit(points: np.ndarray, first: int, last: int) -> Line:
    """Total least squares."""
    run = points[first : last + 1]
    centre = complex(run.sum()) / len(run)
    centred = run - centre
    direction = cmath.rect(1, cmath.phase(centred @ centred) / 2)
    forwards = (complex(run[-1] - run[0]) / direction).real > 0
    return Line(first, last, centre, direction if forwards else -direction)


def _offsets(points: np.ndarray, line: Line) -> np.ndarray:
    return ((points - line.centre) * line.direction.conjugate()).imag


def _spans(points: np.ndarray, first: int, last: int, noise: float) -> list[tuple[int, int]]:
    """Disjoint spans that a line fits within the noise, longest first."""
    run = points[first : last + 1] - points[first]
    cuts = np.linspace(0, len(run), min(max(_GRID, len(run) // 6), len(run) // 2)).astype(int)
    sums = np.zeros((3, len(run) + 1), complex)
    np.cumsum([run, run * run, run * run.conj()], axis=1, out=sums[:, 1:])
    starts, stops = np.nonzero(cuts - cuts[:, None] >= _MIN_POINTS)
    starts, stops = cuts[starts], cuts[stops]
    counts = stops - starts
    mean, square, norm = (sums.take(stops, 1) - sums.take(starts, 1)) * (1 / counts)
    variance = (norm.real - np.abs(mean) ** 2 - np.abs(square - mean**2)) / 2
    fits = variance < (0.6 * _allowance(noise, counts)) ** 2
    starts, stops, spans = starts[fits], stops[fits], []
    while len(starts):
        best = (stops - starts).argmax()
        spans.append((first + int(starts[best]), first + int(stops[best]) - 1))
        apart = (starts >= stops[best]) | (stops <= starts[best])
        starts, stops = starts[apart], stops[apart]
    return spans


def _settle(
    points: np.ndarray, span: tuple[int, int], first: int, last: int, noise: float
) -> Line | None:
    """The line in a span, or None if the span is only the flattest part of a curve."""
    start, stop = span
    length = stop - start
    trim = length // 8
    line = _fit(points, start + trim * (start > first), stop - trim * (stop < last))
    offsets = np.abs(_offsets(points[first : last + 1], line))
    # A curve leaves its tangent gradually; after a line, the contour leaves soon and fast.
    limit = _allowance(noise, length)
    lingering = 0
    for end, way in ((start, -1), (stop, 1)):
        index = end - first
        while 0 <= index + way < len(offsets) and offsets[index] < 6 * limit:
            index, lingering = index + way, lingering + 1
    if lingering > 0.3 * length * ((start > first) + (stop < last)):
        return None
    while start > first and start < line.first + trim and offsets[start - first] > 0.6 * limit:
        start += 1
    while stop < last and stop > line.last - trim and offsets[stop - first] > 0.6 * limit:
        stop -= 1
    # The curve that follows needs room to turn.
    start = first if start - first <= 2 else start + 2
    stop = last if last - stop <= 2 else stop - 2
    return line._replace(first=start, last=stop)


def _aligned(points: np.ndarray, line: Line, box: Box, slack: Slack) -> Line:
    """Makes a line exactly level or upright, and puts it on the box, if it nearly is."""
    axis = nearest_axis(line.direction)
    slope = abs((line.direction / axis).imag)
    if slope > min(0.02 + 0.45 / (STEP * (line.last - line.first) + 0.5), 0.3):
        return line
    level = line._replace(direction=axis)
    on_box = level._replace(centre=box.snap(line.centre, -1j * axis))
    return next((choice for choice in (on_box, level) if _holds(points, choice, slack)), line)
