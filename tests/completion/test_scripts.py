"""Cyrillic and Greek, with Latin shapes standing in for what a model would draw."""

import functools
import unicodedata

import pytest
from fontfile_samples import alphabet, drawn, kerning, partial_font, saved, shape
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st

from glyphvae.completion import building, repertoire
from glyphvae.completion.design import Design
from glyphvae.completion.outlining import traced
from glyphvae.errors import InputError
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.gpos import read_kerning
from glyphvae.glyphs.charsets import LATIN, WIDE
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.scripts import look_alikes, script_of, scripts_in, with_twins
from glyphvae.glyphs.shapes import box, moved, rectangle, together
from glyphvae.sources.source import Source

ALPHABETS = {
    "Russian": "абвгдеёжзийклмнопрстуфхцчшщъыьэюя№«»",
    "Ukrainian and Belarusian": "ґєіїўʼ",
    "Serbian, Macedonian and Bulgarian": "ђјљњћџѓѕќѐѝ",
    "Kazakh": "әғқңөұүһ",
    "Greek": "αβγδεζηθικλμνξοπρςστυφχψωάέήίόύώϊϋΐΰ\u037e\u0387",
}
CAP = rectangle(150, 800, 400, 860)


def stand_in(char):
    if char in alphabet():
        return alphabet()[char]
    if char in "Йй":
        body = stand_in(unicodedata.normalize("NFD", char)[0])
        return body._replace(path=together(moved(body.path, 7), CAP))
    like = {"Γ": "F", "Г": "F", "Л": "A", "Λ": "A", "ι": "r"}.get(char)
    return alphabet()[like or ("N" if char.isupper() else "n" if char.islower() else "-")]


@functools.cache
def seen(name):
    return Glyph(stand_in(name).rasterised((64, 64)), stand_in(name).metrics)


def wanted(letters, *scripts, charset=WIDE):
    """`letters` gives each character of the source, and the one whose shape it has."""
    source = Source(None, 1000, {char: seen(name) for char, name in letters.items()})
    design = Design(scripts=scripts)
    return repertoire.wanted(
        source, design, charset, repertoire.scripts_of(source, design, charset)
    )


def completed(folder, letters, *scripts, **options):
    outlines = {char: stand_in(name) for char, name in letters.items()}
    made = {char: stand_in(char) for char in wanted(letters, *scripts)}
    font = Font.extend(partial_font(folder, outlines=outlines, **options), made)
    return saved(font, folder / "full.ttf")


def itself(chars):
    return dict(zip(chars, chars, strict=True))


def components(path, char):
    font = TTFont(path)
    glyph = font["glyf"][font.getBestCmap()[ord(char)]]
    return glyph.getComponentNames(font["glyf"])


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    folder, features = tmp_path_factory.mktemp("wide"), "feature kern {pos u0054 u0041 -123;} kern;"
    return completed(folder, itself("HandglovTA"), "cyrillic", "greek", features=features)


@pytest.mark.parametrize("language", ALPHABETS)
def test_latin_letters_give_a_font_that_sets_the_language(wide, language):
    text = ALPHABETS[language] + ALPHABETS[language].upper().replace("\u0308\u0301", "")
    assert all(glyph for glyph, *_ in shape(wide, text))
    assert set(map(ord, text)) <= TTFont(wide).getBestCmap().keys()


def test_look_alikes_are_components_and_none_is_nested(wide):
    assert components(wide, "Н") == components(wide, "Η") == ["u0048"]
    assert components(wide, "Ё")[0] == "E" and components(wide, "Γ") == ["uni0413"]
    assert TTFont(wide)["maxp"].maxComponentDepth == 1


def test_short_i_is_the_fonts_own_i_under_the_breve_that_was_drawn(wide):
    assert components(wide, "й") == ["uni0438", components(wide, "ў")[1]]
    breve = max(map(box, drawn(wide, "ў")["ў"].path.contours), key=lambda bounds: bounds.top)
    assert (breve.width, breve.height) == (box(CAP).width, box(CAP).height)


def test_a_tonos_stands_between_the_dots_or_before_a_capital(wide):
    glyphs = drawn(wide, "ΰΈΕ")
    marks = sorted(b for b in map(box, glyphs["ΰ"].path.contours) if b.bottom > 0)
    assert len(marks) == 3 and marks[1].top > marks[0].top == marks[2].top
    tonos, letter = sorted(map(box, glyphs["Έ"].path.contours))
    assert 0 <= tonos.left < tonos.right < letter.left and glyphs["Έ"].advance > glyphs["Ε"].advance


def test_kerning_stays_within_a_script_and_look_alikes_share_the_sources(wide):
    assert kerning(wide, "ТА") == kerning(wide, "ΤΑ") == kerning(wide, "TA") == -123
    assert kerning(wide, "ГЛ") < 0 and kerning(wide, "Г.") < 0 and kerning(wide, "ΓΛ") < 0
    font = TTFont(wide)
    names = [font.getBestCmap()[ord(char)] for char in "ГАA"]
    within, across = read_kerning(font, names)[0, 1:]
    assert across == 0 > within


def test_the_font_declares_its_scripts(wide):
    os2 = TTFont(wide)["OS/2"]
    assert {0, 7, 9} <= os2.getUnicodeRanges() and {0, 2, 3} <= os2.getCodePageRanges()


def test_signs_of_mathematics_begin_no_script_and_no_look_alike_strays(tmp_path):
    font = TTFont(completed(tmp_path, itself("HandΩμπ")))
    chars = set(map(chr, font.getBestCmap()))
    assert {char for char in chars if script_of(char) not in (None, "latin")} == set("Ωμπ")
    assert not chars & set("№΅\u037e\u0387")


def test_cyrillic_letters_alone_can_be_the_source(tmp_path):
    letters = {"А": "V", "Г": "L", "Ф": "O", "Й": "W", "ё": "w"}
    full = completed(tmp_path, letters, "greek")
    for twins, original in ("AΑ", "u0410"), ("Γ", "u0413"), ("Φ", "u0424"), ("ë", "u0451"):
        assert all(components(full, char) == [original] for char in twins)
    assert [outline.advance for outline in drawn(full, "Йё").values()] == [
        alphabet()[name].advance for name in "Ww"
    ]


def test_a_drawn_short_i_is_kept_in_a_new_font(tmp_path):
    font = Font.new({char: stand_in(char) for char in "ИЙУ"}, "Drawn")
    kept = drawn(saved(font, tmp_path / "drawn.ttf"), "Й")["Й"]
    assert kept.path.bounds == pytest.approx(stand_in("Й").path.bounds, abs=1) and "Ў" in font.added


def test_an_accent_is_taken_from_a_given_letter(tmp_path):
    dots = together(rectangle(100, 600, 133, 700), rectangle(300, 600, 333, 700))
    yo = Outline(together(alphabet()["e"].path, dots), alphabet()["e"].advance)
    source = partial_font(tmp_path, outlines={"ё": yo})
    full = saved(Font.extend(source, alphabet()), tmp_path / "full.ttf")
    widths = sorted(box(contour).width for contour in drawn(full, "Ё")["Ё"].path.contours)
    assert widths[:2] == [33, 33]


def test_in_a_font_of_capitals_y_does_not_copy_the_cyrillic_u():
    assert "y" not in wanted({"а": "a", "е": "e", "у": "y"})
    assert "y" in wanted({"а": "A", "е": "E", "у": "Y"})


@given(st.sets(st.sampled_from([c for c in with_twins(WIDE) if c.isupper()]), min_size=1))
def test_no_shape_is_drawn_twice_or_drawn_when_it_was_given(chars):
    asked = wanted(dict.fromkeys(chars, "H"), "greek")
    assert not set(asked) & repertoire.provided(dict.fromkeys(chars))
    assert not any(twin in asked for char in set(asked) - set("ΦФ") for twin in look_alikes(char))
    assert ("cyrillic" in scripts_in(asked)) == ("cyrillic" in scripts_in(chars))


def test_an_unspaced_look_alike_takes_its_twins_bearings_and_lends_its_outline(tmp_path):
    drawing = Outline(rectangle(0, 0, 300, 700), float("nan"))
    glyph = Glyph(drawing.rasterised((64, 64)), drawing.metrics)
    source = Source(tmp_path, 1000, {"Н": glyph}, {"Н": drawing}, "Drawn")
    assert "H" in repertoire.wanted(source, Design(), WIDE, {"latin", "cyrillic"})
    font = building.extended(source, traced({char: seen(char) for char in "HE"}, 1000), None)
    glyphs = drawn(saved(font, tmp_path / "drawn.ttf"), "НH")
    assert glyphs["Н"].metrics == glyphs["H"].metrics and glyphs["H"].metrics.width == 300
    assert glyphs["H"].metrics.left == pytest.approx(seen("H").metrics.left, abs=1)


def test_the_model_is_not_asked_for_what_plain_letters_give_better(wide):
    assert not set("ıłđ¿") & set(wanted(itself("Handil")))
    assert set(map(ord, "ıłđ¿íĐ")) <= TTFont(wide).getBestCmap().keys()
    # An i whose dot is not loose, and capitals.
    assert set("ıłđ") & set(wanted(itself("Hand") | {"i": "l"})) == {"ı"}
    assert set("ıłđ") <= set(wanted({"a": "A", "n": "N", "d": "D"}))


def test_vietnamese_comes_when_begun_or_asked_for_and_stacks_its_tones(tmp_path, wide):
    assert "\u0309" in wanted({"H": "H", "ạ": "a"}) and ord("ấ") not in TTFont(wide).getBestCmap()
    full = completed(tmp_path, itself("Hand"), "vietnamese")
    cmap = TTFont(full).getBestCmap()
    assert set(range(0x1EA0, 0x1EFA)) <= cmap.keys() and {0x309, 0x31B} <= cmap.keys()
    for char in "ắẶỗ":
        lowest, middle, top = sorted(
            (box(c) for c in drawn(full, char)[char].path.contours if c.clockwise),
            key=lambda bounds: bounds.bottom,
        )
        assert lowest.top < middle.bottom and middle.top < top.bottom


def test_a_script_that_the_model_lacks_is_refused():
    with pytest.raises(InputError, match="cannot draw 'greek'; its scripts are latin"):
        wanted(itself("H"), "greek", charset=LATIN)
