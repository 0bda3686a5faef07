"""Making template pages, and reading them back."""

import functools
import re
from pathlib import Path

import cv2
import numpy as np
import pytest
import template_samples as pages
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont
from sources_samples import SIGHT, assert_is_the_font, read, refusal_of

from glyphvae.cli.main import main
from glyphvae.errors import InputError
from glyphvae.sources import reading, scans
from glyphvae.sources.template import characters, layout
from glyphvae.sources.template.pages import source_of_pages
from glyphvae.sources.template.reading import read_page

WRITTEN = "HgyELo7,"
PATH = Path("page.png")


@functools.cache
def standard_page():
    return pages.filled_in(WRITTEN)


def page_of(pixels):
    return read_page(PATH, pages.in_colour(pixels))


TREATMENTS = {
    "a curled page in a hand's shadow": lambda page: pages.photo(
        pages.shadowed(pages.curled(page))
    ),
    "a scanning app": lambda page: pages.enhanced(pages.photo(page, 2400)),
    "folds": lambda page: pages.scanned(pages.folded(page), 150),
    "black guides": lambda page: pages.two_tone(pages.scanned(page)),
    "broken guides": lambda page: pages.two_tone(pages.scanned(page, 200), 220),
    "dither": lambda page: pages.dithered(pages.scanned(page, 200)),
}


@pytest.mark.parametrize("treatment", TREATMENTS)
def test_only_the_writing_is_read(tmp_path, treatment):
    picture = Image.fromarray(TREATMENTS[treatment](standard_page()))
    source = read(picture, tmp_path / "page.bmp")
    assert_is_the_font(source, WRITTEN, 0.7, 35)
    assert not source.notes


def test_a_page_that_was_printed_by_an_earlier_version_is_read(tmp_path):
    page = Image.open(Path(__file__).parents[1] / "stored" / "printed-template.png")
    for char, place in {"H": (126, 348), "e": (126, 516), "9": (1008, 1356)}.items():
        ImageDraw.Draw(page).text(place, char, 30, ImageFont.load_default(105), "ms")
    assert_is_the_font(read(page, tmp_path / "page.bmp"), "He9", 0.7)


def test_ink_that_runs_into_the_next_box_is_left_out_and_named():
    page = cv2.line(standard_page().copy(), (290, 540), (560, 540), 30, 9)
    source = source_of_pages(PATH, [page_of(page)])
    assert set(source.own) == set(WRITTEN) - {"H"}
    assert "ink for H a runs into the next box" in source.notes[0]


def test_a_descender_may_leave_its_box():
    page = cv2.line(pages.filled_in(""), (1300, 500), (1300, 690), 30, 9)
    ((char, glyph),) = page_of(page).letters
    assert char == "g" and glyph.metrics.height == pytest.approx(200, abs=4)


def test_a_pen_that_black_guides_could_hide_is_refused():
    page = cv2.circle(pages.filled_in(""), (290, 530), 50, 30, 2)
    with pytest.raises(InputError, match="as heavy as the pen"):
        page_of(pages.two_tone(page))


def test_an_empty_or_partial_template_is_refused(tmp_path):
    main(["template", f"--out={tmp_path / 't.png'}"])
    assert "nothing written" in refusal_of(tmp_path / "t.png")
    Image.fromarray(standard_page()[:2000]).reduce(2).save(tmp_path / "half.png")
    assert "2 corner squares" in refusal_of(tmp_path / "half.png")


def test_pages_in_any_order_are_one_font_with_alternates():
    first, _, third = layout.paginated(layout.STANDARD[:42] + "é,", 3)
    found = [
        page_of(pages.photo(pages.filled_in(",", third), 1600)),
        page_of(pages.filled_in("Hao", first)),
    ]
    source = source_of_pages(PATH, found)
    assert list(source.own) == list("Hao,") == list(source_of_pages(PATH, found[::-1]).own)
    widths = [each.metrics.width for each in (source.own["H"], *source.alternates["H"])]
    assert np.divide(widths, widths[0]) == pytest.approx([1, 0.8, 0.64], abs=0.02)
    _, top, _, bottom = ImageFont.load_default(1000).getbbox(",", anchor="ls")
    assert source.own[","].metrics.height == pytest.approx(bottom - top, abs=30)
    assert source.notes == ("Not given, of the template's 3 pages: 2.",)


@pytest.mark.parametrize("name", ["scan.pdf", "photos"])
def test_pages_may_come_as_one_scan_or_as_a_folder(tmp_path, name):
    sheets = layout.paginated("Hanod-eRSOskAtfGy", 4)[::-1]
    first, second = (Image.fromarray(pages.filled_in("Hy", sheet)).reduce(2) for sheet in sheets)
    first.save(tmp_path / "scan.pdf", save_all=True, append_images=[second], resolution=152)
    (tmp_path / "photos").mkdir()
    first.save(tmp_path / "photos" / "1.jpg")
    second.save(tmp_path / "photos" / "2.jpg")
    source = reading.read(tmp_path / name, SIGHT)
    assert_is_the_font(source, "Hy", 0.7)
    assert [len(source.alternates[char]) for char in "Hy"] == [3, 3]


def test_a_page_whose_code_is_covered_is_never_taken_for_another():
    page = pages.filled_in("b", layout.Layout("ab"))
    page[2800:3200, 1100:1500] = 255
    with pytest.raises(InputError, match="code at the foot"):
        page_of(page)


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text(st.characters(categories="LNPS"), min_size=1, max_size=300), st.integers(1, 4))
def test_every_character_gets_its_boxes_and_each_page_states_its_own(chars, copies):
    sheets = layout.paginated(chars, copies)
    boxes = [box for sheet in sheets for box in sheet.boxes()]
    assert [box.char for box in boxes] == [char for char in chars for _ in range(copies)]
    assert max(box.y for box in boxes) + layout.HEIGHT < layout.CODE[1]
    assert [layout.Layout.from_code(sheet.code()) for sheet in sheets] == sheets


def test_languages_give_their_letters_in_both_cases_with_digits_and_punctuation():
    chars = characters.chosen([], "€ e\u0301", ["pl-PL", "greek", "sr_Cyrl"])
    assert chars.startswith("Handglo") and len(set(chars)) == len(chars)
    assert set("łŁżŻάΆςΩђЂ09„?€é") <= set(chars) and not set("ßы") & set(chars)
    assert characters.chosen([], "", []) == layout.STANDARD


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--languages=Elvish"], "unknown language"),
        (["--languages=ar"], "separate letters"),
        (["--characters=\u0301"], "U+0301"),
        (["--charset=wide,cyrillic", "--boxes=4"], "the limit is 20"),
    ],
)
def test_a_template_that_cannot_be_made_is_refused(tmp_path, refusal, flags, cause):
    assert cause in refusal(main, "template", f"--out={tmp_path / 't.pdf'}", *flags)
    assert not list(tmp_path.iterdir())


def test_the_pdf_has_pages_of_the_papers_size_and_replaces_nothing(tmp_path, refusal):
    flags = f"--out={tmp_path / 't.pdf'}", "--paper=letter", "--charset=cyrillic"
    main(["template", *flags])
    boxes = re.findall(rb"/MediaBox \[(.*?)\]", (tmp_path / "t.pdf").read_bytes())
    assert np.float32([box.split() for box in boxes]) == pytest.approx(
        np.array([[0, 0, 612, 792]] * 2), abs=0.5
    )
    *_, last = scans.pages_of(tmp_path / "t.pdf")
    page = read_page(PATH, last)
    assert page.layout.chars.endswith("Ґґ") and not page.letters
    assert "already exists" in refusal(main, "template", *flags)


def test_several_pages_as_pictures_are_numbered_and_all_written_or_none(tmp_path, refusal):
    flags = f"--out={tmp_path / 't.png'}", "--charset=capitals", "--boxes=3"
    (tmp_path / "t-2.png").write_text("filled in")
    assert "t-2.png" in refusal(main, "template", *flags) and not (tmp_path / "t-1.png").exists()
    main(["template", *flags, "--force"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["t-1.png", "t-2.png"]
