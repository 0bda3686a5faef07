import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphvae.sources.plausibility import doubt_of, is_speck
from glyphvae.sources.strokes import Stroke, along, inked, pressed


def ink(*paths, width=80):
    return inked([Stroke(line) for path in paths for line in along(path, width)])


def widths(glyph):
    """Of the ink in each of 100 rows, from the top."""
    return glyph.in_box(100, 100).mean(axis=1) * glyph.metrics.width


@given(st.integers(-300, 400), st.integers(0, 900), st.integers(5, 400))
def test_a_stroke_keeps_its_place_among_the_guide_lines(bottom, length, width):
    box = ink(f"M300 {-bottom}L340 {-bottom - length}", width=width).metrics
    expected = np.add([300, bottom, 340, bottom + length], np.multiply([-1, -1, 1, 1], width / 2))
    assert box[:4] == pytest.approx(expected, abs=1.5)


def test_the_pen_swells_with_pressure():
    across = widths(inked([Stroke(pressed([(0, -1000, 0), (0, 0, 1)], 100))]))
    assert across[[10, 46, 80]] == pytest.approx([44, 100, 152], abs=4)


def test_the_eraser_takes_earlier_ink_and_spares_later():
    stem, cut = (
        pressed([(0, -700), (0, 0)], 80),
        Stroke(pressed([(-99, -350), (99, -350)], 90), True),
    )
    assert widths(inked([Stroke(stem), cut]))[[20, 50, 80]] == pytest.approx([80, 0, 80], abs=2)
    assert widths(inked([cut, Stroke(stem)]))[50] == pytest.approx(80, abs=2)
    assert inked([cut]) is inked([Stroke(stem), Stroke(stem * [1, 1, 1.1], True)]) is None


@pytest.mark.parametrize(
    ("char", "paths"),
    [
        ("H", ["M0 -660L0 -40", "M400 -660L400 -40", "M0 -350L400 -350"]),
        ("E", ["M350 -660L0 -660L0 -40L350 -40", "M0 -350L300 -350"]),
        ("Ж", ["M0 -660L250 -350L0 -40", "M600 -660L350 -350L600 -40", "M300 -660L300 -40"]),
        ("t", ["M0 -640L0 -150Q0 -40 180 -50", "M-130 -460L180 -460"]),
    ],
)
def test_a_letter_is_in_doubt_after_its_first_stroke_and_not_when_it_is_whole(char, paths):
    assert doubt_of(char, ink(paths[0]), 1000) and not doubt_of(char, ink(*paths), 1000)


def test_a_bare_stem_is_an_l_if_it_is_tall_enough_and_a_dot_is_a_full_stop():
    assert not any(doubt_of(char, ink("M0 -660L0 -40"), 1000) for char in "Il1→")
    assert "too small" in doubt_of("l", ink("M0 -200L0 -40"), 1000)
    dot = ink("M0 -40L1 -40")
    assert [is_speck(char, dot, 80) for char in ".\u0307•ż→a"] == [0, 0, 0, 1, 1, 1]
