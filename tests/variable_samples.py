"""Ways to look at a variable font along its axis, which share no code with what made it."""

import functools

import numpy as np
import shapely
import uharfbuzz as hb
from fontTools.pens.basePen import BasePen

_STEPS = np.linspace(0, 1, 17)[1:, None]


def at_weight(data, weight):
    font = hb.Font(hb.Face(data))
    font.set_variations({"wght": weight})
    return font


def shaped(font, text):
    """Each glyph's id, advance, x offset and y offset."""
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    placed = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
    return [(info.codepoint, at.x_advance, at.x_offset, at.y_offset) for info, at in placed]


class _SegmentPen(BasePen):
    def __init__(self):
        super().__init__()
        self.contours = []

    def _moveTo(self, start):
        self.contours.append([])

    def _lineTo(self, *points):
        self.contours[-1].append(np.array([self._getCurrentPoint(), *points]))

    _curveToOne = _qCurveToOne = _lineTo

    def _closePath(self):
        if (
            self.contours[-1]
            and (start := tuple(self.contours[-1][0][0])) != self._getCurrentPoint()
        ):
            self._lineTo(start)


def _drawn(draw):
    draw(pen := _SegmentPen())
    return [contour for contour in pen.contours if len(contour) > 1]


def contours(font, glyph):
    """Each contour as a list of Bézier segments."""
    return _drawn(lambda pen: font.draw_glyph_with_pen(glyph, pen))


def segments(points):
    return _drawn(points.outline.path.draw)


def _flattened(segment):
    points = segment[:, None]
    while len(points) > 1:
        points = points[:-1] * (1 - _STEPS) + points[1:] * _STEPS
    return points[0] if len(segment) > 2 else segment[1:]


def rings(drawn):
    corners = (np.vstack([_flattened(segment) for segment in contour]) for contour in drawn)
    return [shapely.LinearRing(each) for each in corners if len(each) > 2]


def ink(drawn):
    """For contours that do not overlap."""
    areas = (shapely.make_valid(shapely.Polygon(ring), method="structure") for ring in rings(drawn))
    return functools.reduce(shapely.symmetric_difference, areas, shapely.Polygon())


def crossings(drawn):
    """The pairs of contours that meet, a contour with itself included."""
    own = rings(drawn)
    pairs = {(i, j) for i in range(len(own)) for j in range(i) if own[i].intersects(own[j])}
    return pairs | {(i, i) for i, ring in enumerate(own) if not ring.is_simple}


def bends(drawn):
    """At each join, the turn in degrees and how many units the point is off its handles' line."""
    found = []
    for contour in drawn:
        segments = [segment @ [1, 1j] for segment in contour if np.ptp(segment, axis=0).any()]
        for into, out in zip(segments, segments[1:] + segments[:1], strict=True):
            a, b = into[-1] - into[into != into[-1]][-1], out[out != out[0]][0] - out[0]
            turn = a.conjugate() * b
            found.append((abs(np.degrees(np.angle(turn))), abs(turn.imag) / (abs(a + b) or 1)))
    return np.reshape(found, (-1, 2))


def kinks(default, drawn, em=1000):
    """How many smooth joins have come to turn by over 6°, and by more than rounding explains."""
    before, after = bends(default), bends(drawn)
    if before.shape != after.shape:
        return 1
    off = after[:, 1] - before[:, 1] > max(0.002 * em, 1.5)
    return int(((before[:, 0] < 3) & ((after[:, 0] > 6) & off | (after[:, 0] > 90))).sum())


def faults(data, weights):
    """The names of the glyphs that cross themselves, and of those that kink, at some weight."""
    default, fonts = hb.Font(hb.Face(data)), [at_weight(data, weight) for weight in weights]
    crossed, kinked = [], []
    for glyph in range(default.face.glyph_count):
        own = contours(default, glyph)
        along, old = [contours(font, glyph) for font in fonts], crossings(own)
        if any(crossings(drawn) - old for drawn in along):
            crossed.append(default.glyph_to_string(glyph))
        if any(kinks(own, drawn, default.face.upem) for drawn in along):
            kinked.append(default.glyph_to_string(glyph))
    return crossed, kinked
