import math

import pytest
from fontfile_samples import alphabet
from hypothesis import given
from hypothesis import strategies as st

from glyphvae.finishing.weight import matched
from glyphvae.glyphs.offsetting import offset
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import merged, rectangle, together


def letters(chars, extra=0):
    return {
        char: Outline(offset(merged(alphabet()[char].path), extra, extra), 600) for char in chars
    }


@given(st.floats(-9, 9), st.floats(-9, 9), st.booleans())
def test_an_offset_moves_every_edge_out_of_the_ink_whichever_way_it_runs(across, up, clockwise):
    hole = rectangle(50, 50, 150, 250)
    hole.reverse()
    frame = together(rectangle(0, 0, 200, 300), hole)
    if clockwise:
        frame.reverse()
    outer, inner = (contour.bounds for contour in offset(frame, across, up).contours)
    assert outer == pytest.approx((-across, -up, 200 + across, 300 + up), abs=1e-3)
    assert inner == pytest.approx((50 + across, 50 + up, 150 - across, 250 - up), abs=1e-3)


@pytest.mark.parametrize("error", [-3, 3])
def test_capitals_and_small_letters_each_take_the_given_ones_weight(error):
    made, right = letters("EFLT", error) | letters("hmu", -error), letters("EFLThmu")
    shown = letters("Handglov")
    fixed, settled = matched(shown, made), matched(shown, right)
    for char, outline in fixed.items():
        before, after = (
            abs(o.path.area / settled[char].path.area - 1) for o in (made[char], outline)
        )
        assert after < 0.6 * before
        assert outline.metrics[1:4:2] == pytest.approx(made[char].metrics[1:4:2], abs=0.01)


def test_a_far_heavier_goal_is_followed_only_a_little_way():
    plain = letters("nhu")
    growth = matched(plain, plain, math.log(3))["n"].path.area / plain["n"].path.area
    assert 1.08 < growth < 1.15


def test_nothing_changes_without_a_given_letter():
    made = letters("Hn.")
    assert matched(letters(".,"), made) == made
