"""Which characters are composed, and from what."""

import random

import numpy as np
import pathops
import pytest
from fontfile_samples import alphabet, leaning, monospaced
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphvae.finishing.composing.composer import COMPOSABLE, parts_of, possible_from
from glyphvae.finishing.typeface import assemble
from glyphvae.glyphs import coverage
from glyphvae.glyphs.accented import ACCENTED
from glyphvae.glyphs.charsets import WIDE
from glyphvae.glyphs.outline import NOTDEF, Outline
from glyphvae.glyphs.shapes import box, merged, moved, polygon, rectangle, runs, together

BLANK = {NOTDEF: Outline(pathops.Path(), 0)}
ACUTE = polygon((200, 620), (300, 620), (460, 790), (330, 790))


def composed(chars, made=None, present=None, own=()):
    made = alphabet() if made is None else made
    return assemble(BLANK | (present or {}), made, 1000, False, own, set(chars))


def with_accent(base, accent):
    path, advance = alphabet()[base]
    return Outline(together(path, accent), advance)


def without(chars):
    return {char: outline for char, outline in alphabet().items() if char not in chars}


def test_the_shipped_characters_can_give_all_the_usual_ones():
    usual = coverage.usual(["latin", "cyrillic", "greek", "vietnamese"])
    assert not {char for char in usual - possible_from(WIDE) if not char.isspace()}


def test_only_chosen_characters_are_added_and_their_parts_are_drawn_in():
    typeface = composed("é½")
    assert typeface.added == "½é" and not typeface.additions["é"].components
    assert typeface.outlines["é"].metrics == composed("ée\u0301").outlines["é"].metrics
    assert parts_of("ǖ", set(alphabet()) | {"¯"}) == set("ǖüu¨¯")


def test_a_composed_letter_is_its_components_laid_on_their_anchors():
    typeface = composed(COMPOSABLE + "".join(alphabet()), leaning(0.2))
    anchors = typeface.attachment.anchors
    for char in "éÜçęĶďạĥíơ":
        (base, *_), (mark, x, y) = typeface.additions[char].components
        (held,) = (name for name in anchors[mark] if name[0] == "_")
        assert anchors[base][held[1:]] == (anchors[mark][held][0] + x, anchors[mark][held][1] + y)
        ink = merged(typeface.outlines[base].path, moved(typeface.additions[mark][0].path, x, y))
        assert merged(typeface.outlines[char].path).area == pytest.approx(ink.area, rel=1e-3)
        assert typeface.additions[mark].outline.advance == 0


def test_a_given_accented_letter_lends_its_base_and_its_accent_and_its_mirror():
    typeface = composed("eàó´", without("e"), {"é": with_accent("e", ACUTE)})
    assert typeface.outlines["e"].metrics == alphabet()["e"].metrics
    for char in "àó´":
        accent = max(typeface.outlines[char].path.contours, key=lambda contour: box(contour).top)
        assert accent.area == pytest.approx(ACUTE.area, rel=1e-3)


def test_a_given_i_with_an_accent_is_the_body_of_the_plain_i():
    stem = rectangle(60, 0, 190, 520)
    present = {"í": Outline(together(stem, moved(ACUTE, -150)), 250)}
    body, dot = composed("i", present=present).outlines["i"].path.contours
    assert box(body) == box(stem) and box(dot).centre == pytest.approx(125, abs=3)


def test_a_drawn_combining_mark_serves_every_letter_wherever_it_was_drawn():
    made = alphabet() | {"\u0301": Outline(moved(ACUTE, 900, -500), 700)}
    typeface = composed("úu", made, own="\u0301")
    mark = typeface.outlines["\u0301"]
    assert mark.advance == 0 and mark.path.area == pytest.approx(ACUTE.area)
    assert box(mark.path).centre < 0 < box(mark.path).bottom - typeface.style.x_height
    assert typeface.additions["ú"].components[1][0] == "\u0301"


def test_the_sources_own_marks_and_letters_meet_as_the_source_has_them():
    present = {char: alphabet()[char] for char in "Hi"} | {"\u0301": Outline(moved(ACUTE, -600), 0)}
    typeface = composed("Eıé\u0300", present=present)
    assert "\u0301" not in typeface.additions
    for swap in typeface.attachment.swaps:
        assert not ("H" in swap.after and "\u0301" in swap.glyphs)
        assert not ("i" in swap.glyphs and "\u0301" in swap.before)
    assert any("H" in swap.after and "\u0300" in swap.glyphs for swap in typeface.attachment.swaps)


def test_a_soft_hyphen_that_the_source_left_blank_stays_blank():
    blank = {"\xad": Outline(pathops.Path(), 0)}
    assert "\xad" in composed("\xad").additions
    assert "\xad" not in composed("\xad", present=blank).additions


def test_small_figures_keep_more_of_their_stroke_than_of_their_size():
    zero, small = (composed("0⁰").outlines[char].path for char in "0⁰")

    def stroke(path):
        left, right = runs(path, np.array([box(path).middle]))[0]
        return right - left

    assert 1.15 * box(small).height / box(zero).height < stroke(small) / stroke(zero) < 0.9


@pytest.mark.parametrize("made", [alphabet, lambda: leaning(0.8), lambda: monospaced(600)])
def test_a_fraction_is_three_pieces_that_do_not_touch(made):
    typeface = composed("½⁄‰%", made())
    assert len(merged(typeface.outlines["½"].path)) == 3 and typeface.outlines["⁄"].advance > 0
    assert len(typeface.outlines["‰"].path) == len(typeface.outlines["%"].path) + 2


def test_the_micro_sign_descends_even_where_mu_is_a_capital():
    micro = composed("µ", alphabet() | {"μ": alphabet()["M"]}).outlines["µ"]
    assert micro.metrics.bottom < -100 and micro.advance == alphabet()["u"].advance


@settings(max_examples=4)
@given(st.integers())
def test_parts_of_any_shape_give_glyphs_that_fit_a_font(seed):
    choose = random.Random(seed)

    def blot():
        x, y = choose.uniform(-50, 400), choose.uniform(-250, 700)
        return rectangle(x, y, x + choose.choice([2, 30, 400]), y + choose.choice([2, 30, 600]))

    def glyph():
        return Outline(merged(blot(), blot()), choose.choice([0, 300, 700]))

    present = {char: glyph() for char in choose.sample(sorted(ACCENTED), 12)}
    typeface = composed(COMPOSABLE + WIDE, {char: glyph() for char in WIDE}, present)
    keys = typeface.additions.keys() | present.keys()
    assert typeface.attachment.anchors.keys() <= keys and len(typeface.added) > 700
    for outline, components in typeface.additions.values():
        assert outline.advance >= 0 and max(map(abs, outline.path.bounds)) < 2**15
        assert {key for key, _, _ in components} <= keys
