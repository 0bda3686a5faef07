"""Pictures with no text, the user's choices, and several pictures for one font."""

import numpy as np
import pytest
from fontfile_samples import alphabet
from fontTools.pens.svgPathPen import SVGPathPen
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from sources_samples import SIGHT, assert_is_the_font, in_dejavu, lettering, read, refusal_of

from glyphvae.errors import InputError
from glyphvae.glyphs.charsets import WIDE
from glyphvae.glyphs.outline import Outline
from glyphvae.sources import reading
from glyphvae.sources.pictures import decoding, ocr, transcript
from glyphvae.sources.pictures.choices import Choices
from glyphvae.sources.source import Sight

WORD = "Handglov"


def chosen(tmp_path, picture, text, **choices):
    picture.save(tmp_path / "a.png")
    return reading.read(tmp_path / "a.png", SIGHT, text, choices=Choices(**choices))


def test_without_a_text_the_picture_is_read_and_quoted(tmp_path):
    source = read(lettering("Six vast Oaks"), tmp_path / "a.png")
    assert_is_the_font(source, "SixvastOk")
    assert source.notes[0] == "a.png reads: Six vast Oaks"


def test_without_a_text_a_letter_whose_case_nothing_shows_is_not_kept(tmp_path):
    lettering("cows").save(path := tmp_path / "a.png")
    assert "could be" in refusal_of(path)


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_picture_may_lie_any_way_up(tmp_path, turn):
    page = lettering("sound pub").rotate(turn, expand=True)
    assert_is_the_font(read(page, tmp_path / "a.png", "sound pub"), "soundpb")


@pytest.mark.parametrize("text", ["Жизнь и труд", "δεν θα βρω"])
def test_cyrillic_and_greek_are_read_with_their_text(tmp_path, text):
    in_dejavu(text).save(path := tmp_path / "a.png")
    assert set(reading.read(path, Sight(WIDE, 64), text).own) == set(text) - {" "}


def test_cyrillic_is_not_taken_for_latin_or_for_other_cyrillic(tmp_path):
    in_dejavu("Жизнь и труд").save(path := tmp_path / "a.png")
    assert "--text" in refusal_of(path)
    assert "does not fit" in refusal_of(path, "Шепот в лесу")


def test_a_row_of_punctuation_is_read(tmp_path):
    text = "abcdefghijklm\n. , ? !"
    source = read(in_dejavu(text), tmp_path / "a.png", text)
    assert set(source.own) == set("abcdefghijklm.,?!")
    assert source.own[","].metrics.bottom < -50 < source.own["."].metrics.bottom


def test_an_icon_and_a_line_that_the_text_leaves_out_are_passed_over(tmp_path):
    page = lettering("       Handglov\n       since 1984")
    ImageDraw.Draw(page).regular_polygon((110, 105, 60), 5, fill=0)
    assert_is_the_font(read(page, tmp_path / "a.png", WORD), WORD)


def test_a_fading_stroke_stays_whole(tmp_path):
    ink = 255 - np.asarray(lettering(WORD, 140), float)
    rows, columns = np.indices(ink.shape)
    faded = 255 - ink * (0.62 + 0.38 * np.sin(columns / 23 + rows / 17))
    assert_is_the_font(
        read(Image.fromarray(faded.astype(np.uint8)), tmp_path / "a.png", WORD), WORD
    )


def test_the_user_may_keep_a_doubted_letter_and_drop_a_sure_one(tmp_path):
    source = chosen(tmp_path, lettering(WORD), "Hendglov", keep="e", drop="gv")
    assert set(source.own) == set("Hendlo")
    assert source.notes[-1] == "Left out of a.png: g v (was dropped)"
    with pytest.raises(InputError, match="no ink to keep for Z"):
        chosen(tmp_path, lettering(WORD), WORD, keep="Z")


def test_a_crop_leaves_the_rest_unread(tmp_path):
    source = chosen(tmp_path, lettering("Hand\nmade"), None, crop=(0, 48, 100, 100))
    assert_is_the_font(source, "made")


@pytest.mark.parametrize("crop", [(0, 0, 50), (60, 0, 50, 100), (0, 0, 900, 600), "abcd"])
def test_a_crop_that_is_no_rectangle_is_refused(crop):
    with pytest.raises(InputError, match="percentages"):
        Choices(crop=crop)


def test_several_pictures_make_one_source(tmp_path):
    paths = [tmp_path / "one.png", tmp_path / "two.png"]
    lettering("Hand").save(paths[0])
    lettering("Bred", 150).save(paths[1])
    source = reading.read_together(paths, SIGHT, ["Hand", None])
    assert_is_the_font(source, "HandBre")
    assert source.paths == paths and source.family == "One"


@pytest.mark.parametrize("name", ["scan.pdf", "scan.tiff"])
def test_a_text_is_dealt_out_over_a_scans_pages(tmp_path, name):
    first, *rest = lettering("Hand"), Image.new("L", (300, 200), 255), lettering("Bright")
    first.save(tmp_path / name, save_all=True, append_images=rest)
    assert_is_the_font(reading.read(tmp_path / name, SIGHT, "Hand\nBright"), "HandBright")


def test_a_very_large_photo_is_decoded_smaller(tmp_path):
    Image.new("L", (9248, 6936), 200).save(tmp_path / "a.jpg")
    assert decoding.decode(tmp_path / "a.jpg").shape == (3468, 4624, 3)


def marks_of(line):
    odds = np.array([[letter == char for letter in ocr.alphabet()] for char in line], float)
    return [ocr.Mark(char, x, odds[x], False) for x, char in enumerate(line)]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.text("abdefgh", min_size=1, max_size=8), min_size=1, max_size=4), st.data())
def test_a_text_falls_on_the_lines_that_say_it_whatever_stands_between(lines, data):
    place = data.draw(st.integers(0, len(lines)))
    seen = [*lines[:place], "2345", *lines[place:]]
    dealt = transcript.dealt(transcript.typed("a", " ".join(lines)), [*map(marks_of, seen)])
    assert ["".join(token.char for token in line) for line in dealt if line] == lines
    assert all(token.agrees for line in dealt for token in line) and not dealt[place]


@pytest.mark.parametrize("crop", [(), (1, 1, 100, 100)])
def test_an_svg_of_a_word_keeps_its_curves(tmp_path, crop):
    pen, x = SVGPathPen(None), 0
    for char in WORD:
        alphabet()[char].path.transform(1, 0, 0, -1, x, 900).draw(pen)
        x += alphabet()[char].advance
    root = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {x} 1300"'
    (tmp_path / "a.svg").write_text(f'<svg {root}><path d="{pen.getCommands()}"/></svg>')
    source = reading.read(tmp_path / "a.svg", SIGHT, WORD, choices=Choices(crop=crop))
    assert all(isinstance(drawing, Outline) for drawing in source.own.values())
    assert_is_the_font(source, WORD, 0.95, 5)
