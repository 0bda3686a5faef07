import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from glyphvae.finishing.mending.anatomy import USUAL, haze, is_whole
from glyphvae.finishing.mending.mend import mend
from glyphvae.finishing.mending.plainer import half_stroke, no_thicker
from glyphvae.glyphs.charsets import WIDE
from glyphvae.glyphs.glyph import Glyph, Metrics

BOX = Metrics(0, 0, 500, 700, 600)


def letter_h(join=1.0, box=BOX):
    """An H whose thin bar has `join` of ink in its middle."""
    raster = np.zeros((64, 64), np.float32)
    raster[2:62, 2:12] = raster[2:62, 52:62] = raster[31, 2:62] = 1
    raster[31, 26:38] = join
    return Glyph(raster, box)


def offering(glyph):
    return lambda chars, rank: dict.fromkeys(chars, glyph)


@given(st.floats(0.1, 1))
def test_a_faint_join_is_kept_and_the_stems_are_untouched(join):
    mended = mend({}, {"H": letter_h(join)}, offering(letter_h(0)))["H"].raster
    assert is_whole("H", mended)
    assert np.array_equal(mended[:30], letter_h().raster[:30])


def test_a_glyph_with_a_real_gap_gives_way_to_a_whole_form_of_its_height():
    broken, whole, taller = letter_h(0), letter_h(), letter_h(box=BOX._replace(top=900))
    assert mend({}, {"H": broken}, offering(whole))["H"] is whole
    assert mend({}, {"H": broken}, offering(taller))["H"] is broken


def test_a_hazy_glyph_gives_way_to_the_least_simplified_clear_one():
    hazy, plain = (
        Glyph(np.maximum(letter_h().raster, 0.2), BOX),
        letter_h(box=BOX._replace(top=500)),
    )
    asked = []

    def simplify(chars, share):
        asked.extend([share] * len(chars))
        return dict.fromkeys(chars, plain if share < 1 else hazy)

    mended = mend({}, {"H": hazy}, simplify=simplify)["H"]
    assert haze(mended.raster) == 0 and mended.metrics == BOX and asked == [1, 0.85]


def test_a_plainer_glyph_is_thinned_to_its_fonts_stroke():
    fine = letter_h()
    fine.raster[:, 5:12] = fine.raster[:, 52:59] = 0
    fine.raster[31, 2:62] = 1
    heavy = Glyph(ndimage.grey_dilation(fine.raster, 3), BOX)
    thinned = no_thicker(heavy, half_stroke([fine]))
    assert is_whole("H", thinned.raster)
    assert thinned.raster[15].sum() == pytest.approx(fine.raster[15].sum(), abs=1)


def test_a_hand_with_open_bowls_keeps_them_and_is_still_joined():
    mended = mend({"D": letter_p(5)}, {"P": (open_p := letter_p(4)), "H": letter_h(0.1)})
    assert mended["P"] is open_p and is_whole("H", mended["H"].raster)


def test_a_stencil_font_keeps_its_gaps():
    stencil = letter_h(0)
    assert mend({"N": stencil}, {"H": stencil}, offering(letter_h()))["H"] is stencil


def letter_p(gap):
    """A P whose bowl stops `gap` pixels short of the stem."""
    raster = np.zeros((64, 64), np.float32)
    raster[2:62, 2:10] = raster[2:6, 2:62] = raster[2:36, 54:62] = raster[32:36, 10 + gap : 62] = 1
    return Glyph(raster, BOX)


@given(st.integers(2, 6))
def test_an_open_bowl_is_closed_at_its_gap(gap):
    before = letter_p(gap).raster
    after = mend({}, {"P": letter_p(gap)})["P"].raster
    rows, columns = np.nonzero(after != before)
    assert is_whole("P", after) and not is_whole("P", before)
    assert set(rows) <= set(range(30, 38)) and columns.max() <= 11 + gap


def test_touching_serifs_are_cut_rather_than_the_thinner_bar():
    raster = letter_h().raster.copy()
    raster[60:62, 2:62] = 1
    after = mend({}, {"H": Glyph(raster, BOX)})["H"].raster
    assert is_whole("H", after) and np.array_equal(after[:56], raster[:56])


def test_a_speck_is_erased_but_a_far_off_stroke_is_not():
    specked, parted = letter_h().raster.copy(), letter_h(0)
    specked[8:11, 30:33] = 1
    assert np.array_equal(mend({}, {"H": Glyph(specked, BOX)})["H"].raster, letter_h().raster)
    assert mend({}, {"H": parted})["H"] is parted


def test_a_font_with_loops_keeps_them_and_is_still_joined():
    looped, plain, parted = letter_p(0), letter_p(20), letter_h(0.1)
    assert not is_whole("E", looped.raster) and not is_whole("H", parted.raster)

    def mended(given):
        return mend(
            {"F": given},
            {"E": looped, "H": parted},
            lambda chars, _: dict.fromkeys(set(chars) & {"E"}, plain),
        )

    assert mended(plain)["E"] is plain
    assert mended(looped)["E"] is looped and is_whole("H", mended(looped)["H"].raster)


@pytest.mark.parametrize("char", "ПнΠ")
def test_letters_of_other_scripts_are_mended_too(char):
    assert not is_whole(char, letter_h(0.1).raster)
    assert is_whole(char, mend({}, {char: letter_h(0.1)})[char].raster)


def test_a_letter_in_two_pieces_is_not_joined_up():
    raster = letter_p(0).raster[::-1].copy()
    raster[:, 52:] = 0
    raster[28:62, 44:52] = raster[2:62, 55:62] = 1
    yeru = Glyph(raster, BOX)
    assert mend({}, {"Ы": yeru})["Ы"] is yeru and not is_whole("Ь", raster)


def test_every_letter_of_the_model_has_a_known_anatomy():
    assert {char for char in WIDE if char.lower() != char.upper()} <= USUAL.keys()


def test_a_fragment_is_no_stand_in():
    stem = letter_h(0)
    stem.raster[:, 14:] = 0
    broken = letter_h(0)
    assert mend({}, {"H": broken}, offering(stem))["H"] is broken
