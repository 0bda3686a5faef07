"""Font files that are not plain TTF or OTF."""

import pytest
from document_samples import looks, named, stripped, themselves, type1
from fontfile_samples import COPYRIGHT, GIVEN, alphabet, kerning, partial_font, saved
from fontTools.ttLib import TTCollection, TTFont
from hypothesis import given
from hypothesis import strategies as st

from glyphvae.errors import InputError
from glyphvae.fontfile import original
from glyphvae.fontfile.font import Font
from glyphvae.sources.fonts import catalogue
from glyphvae.sources.fonts.legacy_maps import are_serial_numbers


def compiled(path, data):
    path.write_bytes(data)
    return catalogue.chosen(path)[0]


@pytest.mark.parametrize("form", ["pfa", "pfb", "t1"])
def test_type_1_keeps_its_letters_names_and_rights(tmp_path, form):
    data = compiled(tmp_path / f"a.{form}", type1(named("Hag&") | {"b.sc": "B"}, form))
    font = original.load(data)
    assert looks(data) == themselves("Hag&") and "b.sc" in font.getGlyphOrder()
    assert [font["name"].getDebugName(n) for n in range(3)] == [COPYRIGHT, "Plain", "Bold Italic"]
    assert font["OS/2"].fsType == 4


def test_type_1_is_completed_with_the_kerning_beside_it(tmp_path):
    (tmp_path / "a.afm").write_text("StartFontMetrics 2.0\nKPX A V -77\nKPX A Thorn -5\n")
    data = compiled(tmp_path / "a.pfb", type1(named(GIVEN), "pfb"))
    full = saved(Font.extend(tmp_path / "a.pfb", alphabet(), None, data), tmp_path / "full.otf")
    assert kerning(full, "AV") == -77


@pytest.mark.parametrize("squeeze", [1, 0.5])
def test_bare_cff_keeps_its_hints_unless_its_matrix_must_be_applied(tmp_path, squeeze):
    font = TTFont(partial_font(tmp_path, cff=True))
    top = font["CFF "].cff.topDictIndex[0]
    top.Private.StdVW, top.FontMatrix = 77, [0.001 * squeeze, 0, 0, 0.001, 0, 0]
    data = compiled(tmp_path / "a.cff", font.getTableData("CFF "))
    result = original.load(data)
    if squeeze == 1:
        assert looks(data) == themselves(GIVEN)
        assert result["CFF "].cff.topDictIndex[0].Private.StdVW == 77
    width = original.outlines(result, ["u0048"])["u0048"].metrics.width
    assert width == pytest.approx(squeeze * alphabet()["H"].metrics.width, abs=1.5)


@pytest.mark.parametrize(
    ("kind", "codes"),
    [((3, 0), [0xF048, 0xF061, 0xF092]), ((3, 0), b"Ha\x92"), ((1, 0), b"Ha\xd5")],
)
def test_a_legacy_map_is_read_in_its_own_code_page(tmp_path, kind, codes):
    data = compiled(tmp_path / "a.ttf", stripped(tmp_path, "Ha’", kind, codes))
    assert looks(data) == themselves("Ha’")


@pytest.mark.parametrize("codes", [b"\1\2\3\4", b'!"#$', b""])
def test_codes_that_are_not_characters_are_refused(tmp_path, codes):
    with pytest.raises(InputError, match="which glyph is which character.*give the PDF"):
        compiled(tmp_path / "a.ttf", stripped(tmp_path, "Hand", codes and (1, 0), codes))


@given(st.sets(st.integers(33, 126)), st.sampled_from([1, 33]), st.integers(1, 80))
def test_serial_numbers_are_told_from_the_codes_of_a_text(others, first, count):
    assert are_serial_numbers(range(first, first + count))
    assert not are_serial_numbers(others | set(b"Handglovz"))


def test_a_collection_gives_its_first_font_or_the_chosen_one(tmp_path):
    collection = TTCollection()
    for name, chars in (("Twin-Bold", "Han"), ("Twin-BoldItalic", "dog")):
        outlines = {char: alphabet()[char] for char in chars}
        collection.fonts.append(
            font := original.load(partial_font(tmp_path, False, outlines).read_bytes())
        )
        font["name"].removeNames(nameID=6)
        font["name"].setName(name, 6, 3, 1, 0x409)
    collection.save(path := tmp_path / "twins.ttc")
    assert [font.characters for font in catalogue.fonts_in(path)] == ["Han", "dgo"]
    for first in (None, "twin bold"):
        data, notes = catalogue.chosen(path, first)
        assert data is None and "Twin-Bold, one of 2" in notes[0]
    for second in (2, "2", "italic"):
        assert looks(catalogue.chosen(path, second)[0]) == themselves("dog")
    for wanted in ("twin", "light", 3):
        with pytest.raises(InputError, match="fonts match.*1 Twin-Bold, 2 Twin-BoldItalic"):
            catalogue.chosen(path, wanted)


@pytest.mark.parametrize("data", [b"%!PS-AdobeFont-1.0", b"\1\0\4\1", b"%PDF-1.4\n1 0 obj", b"Hi"])
def test_a_truncated_file_is_refused_in_one_line(tmp_path, data):
    with pytest.raises(InputError, match=r"^\S+a.bin: (damaged|not a font|holds no)[^\n]*$"):
        compiled(tmp_path / "a.bin", data)
