import math

import numpy as np
import pathops
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from glyphvae.finishing.sharing.loops import Frame, following, is_line, tangents
from glyphvae.finishing.sharing.share import shared
from glyphvae.finishing.sharing.tidying import with_points_at_extrema
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import merged, moved, polygon, rectangle, runs, slanted
from glyphvae.tracing.trace import trace

CAP, X_HEIGHT = 700, 500


def letter(*parts, bearing=60):
    path = merged(*parts)
    left, _, right, _ = path.bounds
    return Outline(moved(path, bearing - left), right - left + 2 * bearing)


def stem(x, width, top=CAP, serif=0):
    """With bracketed serifs that reach out by `serif`, if any."""
    if not serif:
        return rectangle(x, 0, x + width, top)
    path, left, right = pathops.Path(), x, x + width
    path.moveTo(left - serif, 0)
    path.lineTo(right + serif, 0)
    path.lineTo(right + serif, 27)
    path.cubicTo(right + 13, 33, right, 51, right, 109)
    path.lineTo(right, top)
    path.lineTo(left, top)
    path.lineTo(left, 109)
    path.cubicTo(left, 51, left - 13, 33, left - serif, 27)
    path.close()
    return path


def capital_h(width=85, serif=0):
    return letter(stem(0, width, serif=serif), stem(420, width, serif=serif), bar(330, 70, 440))


def bar(bottom, thickness, right):
    return rectangle(20, bottom, right, bottom + thickness)


def arched(width, counter, top, bearing=60):
    """An n, or with a taller stem an h."""
    right, path = 2 * width + counter, pathops.Path()
    path.moveTo(right, 0)
    path.lineTo(right, 320)
    path.cubicTo(right, 450, right - 60, 510, right - 170, 510)
    path.cubicTo(right - 240, 510, width + 40, 480, width, 420)
    path.lineTo(width, top)
    for point in ((0, top), (0, 0), (width, 0), (width, 330)):
        path.lineTo(*point)
    path.cubicTo(width + 40, 400, right - 260, 440, right - 190, 440)
    path.cubicTo(right - 120, 440, right - width, 400, right - width, 310)
    path.lineTo(right - width, 0)
    path.close()
    return letter(path, bearing=bearing)


def as_drawn(outline):
    """Through a raster as coarse as the model's."""
    return trace(Glyph(outline.rasterised((64, 64)), outline.metrics), 1000)


def leant(font, slant):
    return {char: o._replace(path=slanted(o.path, slant)) for char, o in font.items()}


def widths(outline, height):
    return np.diff(runs(outline.path, np.array([float(height)])))[:, 0]


def curves(outline):
    """The shapes of the curves, wherever they are and whichever way they face."""
    loops = Frame(1, 0).loops(outline.path)
    steps = np.concatenate([np.diff(loop[~is_line(loop)]) for loop in loops])
    return {tuple(sorted(abs(each).round(1))) for each in steps}


@settings(max_examples=12, phases=[Phase.generate])
@given(
    st.floats(50, 140), st.floats(-0.08, 0.08), st.floats(-0.08, 0.08), st.sampled_from([0, 0.2])
)
def test_stems_take_the_thickness_and_the_slant_of_their_case(width, error, other, slant):
    models = {"H": capital_h(width + 6), "n": arched(width, 280, X_HEIGHT)}
    made = {
        "I": letter(stem(0, (width + 6) * (1 + error))),
        "L": letter(stem(0, (width + 6) * (1 + other)), bar(0, 70, 400)),
        "h": arched(width * (1 - error), 280, 740),
    }
    made = {char: as_drawn(o) for char, o in leant(made, slant + 0.01).items()}
    fixed = shared(leant(models, slant), made, 1000)
    assert [*widths(fixed["I"], 180), *widths(fixed["L"], 500)] == pytest.approx(
        [width + 6] * 2, abs=0.1
    )
    assert widths(fixed["h"], 180) == pytest.approx([width] * 2, abs=0.1)
    low, high = runs(fixed["I"].path, np.array([100.0, 600]))[:, 0]
    assert (high - low) / 500 == pytest.approx(slant, abs=1e-3)


def test_bars_take_the_given_thickness_and_stand_on_the_given_lines():
    made = letter(stem(0, 85, 704), bar(0, 66, 400), bar(320, 73, 380), bar(630, 74, 400))
    fixed = shared({"H": capital_h()}, {"E": as_drawn(made)}, 1000)["E"]
    turned = fixed._replace(path=fixed.path.transform(0, 1, -1, 0))
    assert widths(turned, 300) == pytest.approx([70] * 3, abs=0.1)
    assert fixed.metrics[1:4:2] == pytest.approx((0, CAP), abs=0.1)


def test_with_nothing_given_the_made_stems_agree_and_a_hairline_stays_one():
    made = {char: letter(stem(0, width)) for char, width in zip("IPR", (78, 80, 85), strict=True)}
    fixed = shared({}, made | {"U": letter(stem(0, 83), stem(400, 30))}, 1000)
    assert np.ptp([widths(outline, 300)[0] for outline in fixed.values()]) < 0.1
    assert widths(fixed["U"], 300)[1] == pytest.approx(30, abs=0.1)


@pytest.mark.parametrize("char", "IГ")
def test_a_serif_that_is_nearly_the_designers_becomes_the_designers(char):
    model, made = capital_h(serif=90), as_drawn(letter(stem(0, 80, serif=84)))
    assert not curves(made) & curves(model)
    fixed = shared({"H": model}, {char: made}, 1000)[char]
    assert curves(fixed) == curves(model)
    assert widths(fixed, 10) == pytest.approx([85 + 2 * 90], abs=0.1)


def test_a_serif_of_another_design_or_of_a_chosen_letter_stays():
    made = {"I": letter(stem(0, 85, serif=30)), "T": letter(stem(0, 85, serif=84))}
    fixed = shared({"H": capital_h(serif=90)}, made, 1000, "T")
    assert [*widths(fixed["I"], 10), *widths(fixed["T"], 10)] == pytest.approx([145, 253], abs=1)


def test_h_takes_the_arch_the_width_and_the_side_bearings_of_n():
    model = arched(80, 280, X_HEIGHT)
    made = as_drawn(arched(80, 292, 740, bearing=68))
    fixed = shared({"H": capital_h(), "n": model}, {"h": made}, 1000)["h"]
    assert np.delete(fixed.metrics, 3) == pytest.approx(np.delete(model.metrics, 3), abs=0.5)
    assert curves(fixed) == curves(model)


def test_unknown_and_monospaced_advances_lend_nothing():
    model, made = arched(80, 280, X_HEIGHT), arched(80, 292, 740, bearing=68)
    assert shared({"n": model._replace(advance=math.nan)}, {"h": made}, 1000)["h"].advance == (
        pytest.approx(made.advance)
    )
    models = {"n": model._replace(advance=600), "H": capital_h()._replace(advance=600)}
    fixed = shared(models, {"h": made._replace(advance=600)}, 1000)
    assert fixed["h"].advance == pytest.approx(600)


def rounded(path, radius):
    edge = pathops.Path(path)
    edge.stroke(2 * radius, pathops.LineCap.ROUND_CAP, pathops.LineJoin.ROUND_JOIN, 4)
    edge.convertConicsToQuads()
    return pathops.op(path, edge, pathops.PathOp.UNION)


def test_corners_are_sharpened_only_if_the_designers_are_sharp():
    made = {"Z": letter(rounded(polygon((0, 20), (90, 20), (500, 680), (410, 680)), 20))}
    assert not curves(shared({"H": capital_h()}, made, 1000)["Z"])
    assert curves(shared({"H": letter(rounded(capital_h().path, 20))}, made, 1000)["Z"])


def test_a_lumpy_dot_becomes_a_circle():
    angles = np.linspace(0, 2 * np.pi, 14, endpoint=False)
    dot = polygon(*zip(58 * np.cos(angles), 60 + 60 * np.sin(angles), strict=True))
    path = shared({"H": capital_h()}, {".": as_drawn(letter(dot))}, 1000)["."].path
    left, bottom, right, top = path.bounds
    assert right - left == pytest.approx(top - bottom, abs=0.1)
    assert path.area == pytest.approx(np.pi * (top - bottom) ** 2 / 4, rel=1e-3)


def hand():
    strokes = [moved(slanted(stem(0, 85), lean), x) for x, lean in ((0, -0.06), (420, 0.05))]
    return {"H": letter(*strokes, bar(330, 70, 460)), "l": letter(slanted(stem(0, 70), 0.1))}


def test_a_hand_keeps_its_uneven_stems():
    made = {"I": letter(slanted(stem(0, 78), 0.03))}
    assert shared(hand(), made, 1000)["I"].path.bounds == pytest.approx(made["I"].path.bounds)


def test_a_round_pen_leaves_no_corners():
    pen = {char: letter(rounded(outline.path, 30)) for char, outline in hand().items()}
    made = letter(polygon((0, 0), (400, 10), (410, 120), (130, 140), (150, 700), (20, 690)))
    (loop,) = Frame(1, 0).loops(shared(pen, {"L": made}, 1000)["L"].path)
    leaving, arriving = tangents(loop)
    turns = np.angle(following(leaving) / arriving)
    assert turns.max() < 0.01
    assert turns.min() < -1


def test_tidying_removes_a_kink_and_a_scrap_and_puts_points_at_extrema():
    path = pathops.Path()
    path.moveTo(0, 0)
    path.lineTo(300, 0)
    path.cubicTo(560, 30, 560, 600, 302, 602)
    path.lineTo(300, 600)
    path.lineTo(0, 600)
    path.close()
    (loop,) = Frame(1, 0).loops(shared(hand(), {"D": Outline(path, 600)}, 1000)["D"].path)
    leaving, arriving = tangents(loop)
    turns = abs(np.angle(following(leaving) / arriving))
    assert abs(loop[:, 3] - loop[:, 0]).min() > 100
    assert ((turns < 1e-3) | (turns > 1)).all()
    assert loop[:, 0].real.max() == pytest.approx(loop.real.max(), abs=0.01)


def test_a_leant_bowl_gets_points_at_its_new_extrema():
    bowl = leant({"n": arched(80, 280, X_HEIGHT)}, 0.25)["n"]
    path = with_points_at_extrema(bowl, CAP).path
    assert bowl.path.controlPointBounds[2] > bowl.path.bounds[2] + 1
    assert path.controlPointBounds == pytest.approx(bowl.path.bounds, abs=0.01)


@settings(max_examples=25)
@given(st.integers(0, 2**16), st.sampled_from("Ian4."))
def test_any_blot_keeps_its_pieces_and_about_its_ink(seed, char):
    boxes = np.sort(np.random.default_rng(seed).integers(0, 700, (4, 2, 2)), axis=1) + [[0], [12]]
    made = as_drawn(letter(*(rounded(rectangle(*box.ravel().tolist()), 9) for box in boxes)))
    models = {"H": capital_h(serif=90), "n": arched(80, 280, X_HEIGHT)}
    fixed = shared(models, {char: made, " ": Outline(pathops.Path(), 250)}, 1000)
    assert len(fixed[char].path) == len(made.path)
    assert fixed[char].path.area == pytest.approx(made.path.area, rel=0.3)
    assert fixed[char].path.bounds == pytest.approx(made.path.bounds, abs=60)
    assert fixed[" "].advance == 250


def test_serifs_are_not_lent_where_they_would_nearly_touch():
    made = letter(stem(0, 85, serif=80), stem(268, 85, serif=80), bar(630, 70, 300))
    fixed = shared({"H": capital_h(serif=90)}, {"П": made}, 1000)["П"]
    left, right = runs(fixed.path, np.array([10.0]))
    assert right[0] - left[1] > 8
