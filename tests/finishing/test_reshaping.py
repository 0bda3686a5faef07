"""Bolder, wider and slanted by geometry alone."""

import numpy as np
import pytest
from design_samples import reshaping
from fontfile_samples import alphabet
from hypothesis import given
from hypothesis import strategies as st

from glyphvae.finishing.reshaping import letters
from glyphvae.finishing.reshaping.strokes import moves
from glyphvae.finishing.style import measure
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.points import Points
from glyphvae.glyphs.shapes import box, polygon, rectangle, runs, together

STROKES, WIDTHS = st.floats(0.5, 2), st.floats(0.7, 1.4)


def bars(*spans, advance=1000):
    return Outline(together(*(rectangle(left, 0, right, 700) for left, right in spans)), advance)


def some(chars):
    return {char: alphabet()[char] for char in chars}


def across(outline):
    return runs(outline.path, np.array([350.0]))


@given(STROKES, WIDTHS, st.sampled_from([0, 0.2, -0.15]))
def test_stems_and_slant_change_as_asked_and_heights_do_not(strokes, widths, slant):
    change, plain = reshaping(strokes, widths, slant), some("HTnx")
    changed = {char: change.outline(outline) for char, outline in plain.items()}
    before, after = measure(plain, 1000), measure(changed, 1000)
    assert after.stem == pytest.approx(strokes * before.stem, rel=0.08)
    assert after.slant == pytest.approx(slant, abs=0.01)
    assert box(changed["H"].path)[1::2] == pytest.approx(box(plain["H"].path)[1::2], abs=1)


@given(st.sampled_from(sorted(alphabet())), STROKES)
def test_every_glyph_keeps_its_points_and_stays_near_its_place(char, strokes):
    before = Points.of(alphabet()[char])
    after = reshaping(strokes).points(before)
    assert len(Points.of(after.outline).xy) == len(before.xy)
    assert abs(after.xy - before.xy).max() < 200
    assert (after.outline.path.area - before.outline.path.area) * (strokes - 1) >= -1000


def test_contours_thicken_whichever_way_they_run():
    backwards = rectangle(600, 0, 680, 700)
    backwards.reverse()
    glyph = Outline(together(rectangle(100, 0, 180, 700), backwards), 800)
    first, second = np.diff(across(reshaping(1.5).outline(glyph)))[:, 0]
    assert first == pytest.approx(second) and first > 110


def test_narrow_counters_stay_open_and_hairlines_stay():
    dense = bars(*((x, x + 80) for x in range(100, 900, 110)))
    assert len(across(reshaping(2, cells=frozenset([1000])).outline(dense))) == 8
    assert np.diff(across(reshaping(0.5).outline(bars((100, 108))))) > 2


@given(STROKES, WIDTHS)
def test_ink_that_joins_its_neighbours_still_does(strokes, widths):
    joined = reshaping(strokes, widths).outline(Outline(rectangle(0, 0, 500, 80), 500))
    # The ends fall furthest short, by 2.9 units, when the font is at its boldest and narrowest.
    assert box(joined.path)[:3] == pytest.approx((0, 0, joined.advance), abs=3)


@given(STROKES, WIDTHS)
def test_given_letters_take_the_asked_stems_and_width_and_keep_their_points(stems, widths):
    plain = some("HTnl")
    changed, bolder = (letters.restyled(plain, 1000, stems, by) for by in (widths, 1))
    assert measure(changed, 1000).stem == pytest.approx(stems * measure(plain, 1000).stem, rel=0.08)
    assert changed["H"].advance == pytest.approx(widths * bolder["H"].advance, rel=0.02)
    assert len(Points.of(changed["n"]).xy) == len(Points.of(plain["n"]).xy)


def test_a_bold_letter_is_wider_and_more_tightly_spaced():
    before = bars((100, 180), (500, 580), advance=680)
    after = letters.restyled({"H": before}, 1000, 1.6, 1)["H"].metrics
    assert 480 + 24 < after.width < 480 + 48 and 680 < after.advance < 680 + 24
    assert after.left == pytest.approx(after.advance - after.right)


def test_a_pitch_a_join_and_an_unknown_advance_survive_a_bold():
    fixed = {char: outline._replace(advance=800) for char, outline in some("Hnl").items()}
    assert {o.advance for o in letters.restyled(fixed, 1000, 1.6, 1).values()} == {800}
    odd = {"_": Outline(rectangle(0, 0, 500, 80), 500), "o": fixed["n"]._replace(advance=np.nan)}
    bold = letters.restyled(some("Hl") | odd, 1000, 1.6, 1)
    assert box(bold["_"].path)[::2] == pytest.approx((0, bold["_"].advance), abs=1)
    assert np.isnan(bold["o"].advance) and bold["o"].path.area > 1.3 * odd["o"].path.area


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=2, max_size=12), STROKES)
def test_any_scribble_moves_by_little_more_than_the_pen(corners, strokes):
    pen, xy = 30 * (strokes - 1), 100.0 * np.array(corners)
    assert abs(moves(xy, np.array([len(xy) - 1]), (pen, pen), 1)).max() <= 3.51 * abs(pen)


def test_a_small_step_in_a_stem_throws_no_spike_and_no_edge_turns():
    xy = np.array([(0, 0), (80, 0), (80, 300), (77, 301), (80, 302), (80, 700), (0, 700)], float)
    moved = xy + moves(xy, np.array([6]), (25, 25), 1)
    before, after = (np.diff(each @ [1, 1j]) for each in (xy, moved))
    assert abs(np.angle(after / before)).max() < 0.05
    assert moved[1:6, 0] == pytest.approx(np.full(5, 104), abs=6)


def test_a_terminal_does_not_close_on_the_bar_above_it():
    hook = [(0, 0), (500, 0), (500, 200), (420, 200), (420, 80), (80, 80), (80, 260), (500, 260)]
    e = Outline(polygon(*hook, (500, 340), (80, 340), (80, 500), (0, 500)), 560)
    path = reshaping(1.7).outline(e).path
    upwards = runs(path.transform(0, 1, 1, 0, 0, 0), np.array([box(path).right - 30]))
    assert upwards[1, 0] - upwards[0, 1] > 25


def test_a_pointed_bar_draws_back_from_the_stem_that_it_nearly_touches():
    bar = polygon((210, 300), (500, 300), (500, 380), (290, 380))
    stencil = Outline(together(rectangle(100, 0, 180, 700), bar), 600)
    stem, pointed = (box(c) for c in reshaping(1.7).outline(stencil).path.contours)
    assert pointed.left - stem.right > 5 and stem.width > 125


def test_an_ink_trap_does_not_keep_a_diagonal_thin():
    crotch = [(330, 160), (304, 60), (296, 60), (270, 160)]
    v = Outline(
        polygon((250, 0), (350, 0), (600, 700), (515, 700), *crotch, (85, 700), (0, 700)), 600
    )
    assert np.diff(across(reshaping(1.5).outline(v))).min() > 1.35 * np.diff(across(v)).min()
