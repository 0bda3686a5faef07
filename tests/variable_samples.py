"""Ways to look at a variable font along its axis, which share no code with what made it."""

import numpy as np
import shapely
import uharfbuzz as hb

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


def contours(font, glyph):
    """Each contour as a list of Bézier segments."""
    found, draw = [], hb.DrawFuncs()

    def add(*numbers):
        *numbers, _ = numbers
        found[-1].append(np.vstack([found[-1][-1][-1], np.reshape(numbers, (-1, 2))]))

    draw.set_move_to_func(lambda x, y, _: found.append([np.array([[x, y]])]))
    for kind in ("line", "quadratic", "cubic"):
        getattr(draw, f"set_{kind}_to_func")(add)
    font.draw_glyph(glyph, draw, None)
    return [contour[1:] for contour in found if len(contour) > 2]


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
    return shapely.symmetric_difference_all(
        [shapely.make_valid(shapely.Polygon(ring)) for ring in rings(drawn)]
    )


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
