import string

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glyphvae.finishing.harmonise import harmonise
from glyphvae.glyphs.glyph import Metrics


def letter(top=700.0, bottom=0.0, advance=600.0):
    return Metrics(50, bottom, advance - 50, top, advance)


@given(st.integers(0, 2**16))
def test_flat_capitals_take_the_height_and_baseline_of_a_given_one(seed):
    rng = np.random.default_rng(seed)
    made = {c: letter(710 + rng.uniform(-8, 8), rng.uniform(-8, 8)) for c in "BDEFLT"}
    assert {(m.bottom, m.top) for m in harmonise({"H": letter()}, made).values()} == {(0, 700)}


def test_round_letters_keep_their_overshoot_and_odd_designs_their_height():
    made = {"E": letter(710), "F": letter(710), "O": letter(722), "T": letter(900)}
    tops = {char: box.top for char, box in harmonise({"H": letter()}, made).items()}
    assert tops == {"E": 700, "F": 700, "O": 712, "T": 900}


def test_a_monospaced_source_gives_one_advance_with_the_ink_inside_it():
    made = {"i": letter(advance=400), "W": letter(advance=900)}
    for box in harmonise(dict.fromkeys("Hand", letter()), made).values():
        assert box.advance == 600 and box.left + box.right == pytest.approx(600) and box.left > 0


def test_tabular_digits_do_not_make_the_letters_monospaced():
    made = {"i": letter(advance=300), "W": letter(advance=900), "1": letter(advance=500)}
    boxes = harmonise(dict.fromkeys("2345", letter()), made)
    assert {char: box.advance for char, box in boxes.items()} == {"i": 300, "W": 900, "1": 600}


def test_proportional_digits_stay_so():
    made = {char: letter(advance=400 if char == "1" else 600) for char in string.digits}
    assert harmonise({"H": letter()}, made)["1"].advance == 400


def test_a_narrow_glyph_with_negative_bearings_still_advances():
    quote = Metrics(-40, 500, 20, 700, -15)
    assert harmonise({"H": letter()}, {"'": quote})["'"].advance > 0


def test_heights_agree_across_scripts():
    made = {
        "Б": letter(712, 4),
        "Σ": letter(706, -3),
        "E": letter(709),
        "ж": letter(508),
        "x": letter(511),
    }
    boxes = harmonise({"П": letter(), "н": letter(500)}, made)
    assert [box.top for box in boxes.values()] == [700, 700, 700, 500, 500]
    assert {box.bottom for box in boxes.values()} == {0}
