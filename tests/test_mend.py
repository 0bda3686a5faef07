import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from glyphvae.fontfile.mend import is_whole, mend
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


@given(st.floats(0.21, 1))
def test_a_faint_join_is_kept_and_the_stems_are_untouched(join):
    mended = mend({}, {"H": letter_h(join)}, offering(letter_h(0)))["H"].raster
    assert is_whole("H", mended)
    assert np.array_equal(mended[:30], letter_h().raster[:30])


def test_a_glyph_with_a_real_gap_gives_way_to_a_whole_form_of_its_height():
    broken, whole, taller = letter_h(0), letter_h(), letter_h(box=BOX._replace(top=900))
    assert mend({}, {"H": broken}, offering(whole))["H"] is whole
    assert mend({}, {"H": broken}, offering(taller))["H"] is broken


def test_a_stencil_font_keeps_its_gaps():
    stencil = letter_h(0)
    assert mend({"N": stencil}, {"H": stencil}, offering(letter_h()))["H"] is stencil
