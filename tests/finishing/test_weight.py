import math

import pytest
from explore_samples import varied
from hypothesis import given
from hypothesis import strategies as st

from glyphvae.finishing.weight import matched


def letters(chars, extra=0):
    return varied(20 + 2 * extra, chars=chars)


@given(st.floats(2.5, 4), st.sampled_from([-1, 1]))
def test_capitals_and_small_letters_each_take_the_given_ones_weight(size, sign):
    error = size * sign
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
    made = letters("Hn")
    assert matched(letters("12"), made) == made
