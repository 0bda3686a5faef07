"""What is measured, composed and kerned."""

import math
import random

import pathops
import pytest
from fontfile_samples import (
    GIVEN,
    alphabet,
    completed,
    drawn,
    kerning,
    leaning,
    monospaced,
    partial_font,
    saved,
    shape,
)
from fontTools.pens.areaPen import AreaPen
from fontTools.ttLib import TTFont

from glyphvae.errors import InputError
from glyphvae.fontfile.font import Font
from glyphvae.glyphs import coverage
from glyphvae.glyphs.accented import ACCENTED
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import box, merged, polygon, rectangle, together


@pytest.fixture(scope="module")
def sans(tmp_path_factory):
    return saved(Font.new(alphabet(), "Sans"), tmp_path_factory.mktemp("sans") / "sans.ttf")


def accent(outline):
    return max(map(box, outline.path.contours), key=lambda bounds: bounds.bottom)


def test_european_text_needs_no_fallback(sans):
    text = "«Cœur ambiguë…» „Zwölf“ ¿Año? Zażółć gęślą jaźń. Příliš žluťoučký kůň, ďábel. Őrült ș"
    latin = "".join(c for c in coverage.usual(["latin"]) if c in ACCENTED)
    assert all(glyph[0] for glyph in shape(sans, text + text.upper() + latin))


def test_accents_line_up_clear_of_their_letters(sans):
    glyphs = drawn(sans, "oáéóúźÉE")
    assert len({accent(glyphs[char]).bottom for char in "áéóúź"}) == 1
    for accented, base in ("óo", "ÉE"):
        assert 20 < accent(glyphs[accented]).bottom - box(glyphs[base].path).top < 120
        assert glyphs[accented].advance == glyphs[base].advance


def test_stray_points_and_lines_in_a_given_letter_move_no_accent(tmp_path):
    letter, advance = alphabet()["a"]
    strays = together(letter, polygon((900, 900)), polygon((-300, 100), (-300, 800)))
    results = []
    for name, path in ("clean", letter), ("stray", strays):
        (tmp_path / name).mkdir()
        source = partial_font(tmp_path / name, outlines={"a": Outline(path, advance)})
        glyf = TTFont(completed(source))["glyf"]
        results.append([part.getComponentInfo() for part in glyf["aacute"].components])
    assert results[0] == results[1]


def test_i_loses_its_dot_to_an_accent_and_hooks_are_attached(sans):
    pieces = {char: len(merged(o.path)) for char, o in drawn(sans, "íîçųĘł").items()}
    assert pieces == {"í": 2, "î": 2, "ç": 1, "ų": 1, "Ę": 1, "ł": 1}


@pytest.mark.parametrize("seed", range(4))
def test_any_slant_is_measured_and_followed_by_the_accents(tmp_path, seed):
    slant = random.Random(seed).uniform(0.1, 0.4)
    path = saved(Font.new(leaning(slant), "Leaning"), tmp_path / "leaning.ttf")
    font, glyphs = TTFont(path), drawn(path, "oô")
    assert font["post"].italicAngle == pytest.approx(-math.degrees(math.atan(slant)), abs=0.3)
    assert font["name"].getDebugName(2) == "Italic"
    base, mark = box(glyphs["o"].path), accent(glyphs["ô"])
    assert mark.centre - base.centre == pytest.approx(slant * (mark.bottom - base.middle), abs=15)


@pytest.mark.parametrize(("stem", "weight"), [(25, 100), (90, 400), (150, 700), (220, 900)])
def test_the_weight_class_follows_the_stems(tmp_path, stem, weight):
    font = Font.new({"I": Outline(rectangle(50, 0, 50 + stem, 700), 100 + stem)}, "Stems")
    assert TTFont(saved(font, tmp_path / "stems.ttf"))["OS/2"].usWeightClass == weight


@pytest.mark.parametrize("suffix", [".ttf", ".otf"])
@pytest.mark.parametrize("seed", range(4))
def test_any_heap_of_shapes_is_saved_without_overlaps_and_the_right_way_round(
    tmp_path, seed, suffix
):
    generator = random.Random(seed)
    corners = [(generator.randrange(300), generator.randrange(300)) for _ in range(5)]
    heap = together(*(rectangle(x, y, x + 250, y + 250) for x, y in corners))
    if seed % 2:
        heap.reverse()
    path = saved(Font.new({"字": Outline(heap, 600)}, "Heap"), tmp_path / f"heap{suffix}")
    pen = AreaPen()
    drawn(path, "字")["字"].path.draw(pen)
    assert pen.value == pytest.approx(merged(heap).area * (1 if suffix == ".otf" else -1))


def test_open_pairs_are_tightened_and_straight_ones_and_digits_are_left(sans):
    assert all(kerning(sans, pair) < -20 for pair in ("AV", "To", "LT", "P.", "Yo"))
    assert all(kerning(sans, pair) == 0 for pair in ("HH", "nn", "Ho", "oo", "74", "17"))


def test_an_accent_is_kerned_like_its_base_unless_it_needs_room(sans):
    assert kerning(sans, "ÁV") == kerning(sans, "AV")
    assert kerning(sans, "Tï") > kerning(sans, "Ti")


def test_pairs_of_given_glyphs_are_not_kerned(tmp_path):
    full = completed(partial_font(tmp_path))
    assert kerning(full, "AV") == 0 > kerning(full, "AY")


def test_the_letters_of_a_joined_script_keep_their_joins(tmp_path):
    outlines = {
        char: Outline(merged(path, rectangle(-5, 0, advance + 5, 40)), advance)
        for char, (path, advance) in alphabet().items()
        if char.islower()
    }
    path = saved(Font.new(alphabet() | outlines, "Script"), tmp_path / "script.ttf")
    assert kerning(path, "Tavorywfìďk") == 0 > kerning(path, "AV")


@pytest.mark.parametrize("declared", [False, True])
def test_a_monospaced_font_stays_monospaced(tmp_path, declared):
    def edit(font):
        font["post"].isFixedPitch = declared

    cells = monospaced(600)
    source = partial_font(tmp_path, outlines={char: cells[char] for char in GIVEN}, edit=edit)
    full = Font.extend(source, alphabet() if declared else cells)
    font = TTFont(saved(full, tmp_path / "mono.ttf"))
    assert {advance for advance, _ in font["hmtx"].metrics.values()} == {0, 600}
    assert font["post"].isFixedPitch and kerning(tmp_path / "mono.ttf", "AV") == 0


def test_cyrillic_letters_are_composed_and_kerned_too(tmp_path):
    lookalikes = dict(zip("АЕНТео.", "AEHTeo.", strict=True))
    font = Font.new({char: alphabet()[latin] for char, latin in lookalikes.items()}, "Кириллица")
    assert {*"Ёё"} <= {*font.added}
    assert kerning(saved(font, tmp_path / "cyrillic.ttf"), "ТА") < 0


@pytest.mark.parametrize(
    ("outline", "name", "cause"),
    [
        (Outline(pathops.Path(), 500), "Blank", "no visible character"),
        (Outline(rectangle(0, 0, 1e6, 1), 500), "Huge", "does not fit"),
        (Outline(rectangle(0, 0, 9, 9), math.nan), "Unknown", "does not fit"),
        (Outline(rectangle(0, 0, 9, 9), 500), " ", "1 to 63 characters"),
        (Outline(rectangle(0, 0, 9, 9), 500), "a\0b", "not text"),
    ],
)
def test_what_cannot_be_a_font_is_refused(outline, name, cause):
    with pytest.raises(InputError, match=cause):
        Font.new({"A": outline}, name)
