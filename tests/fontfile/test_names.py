"""What a font is called, and what it claims to be."""

import pytest
from design_samples import reshaping
from fontfile_samples import alphabet, partial_font, saved
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont, newTable
from hypothesis import given
from hypothesis import strategies as st

from glyphvae.fontfile import naming
from glyphvae.fontfile.claims import Claims
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.relatives import linked


def extended(folder, names, chars="e", edit=lambda font: None):
    def name(font):
        for name_id, text in names.items():
            font["name"].removeNames(nameID=name_id)
            font["name"].setName(text, name_id, *naming.WINDOWS_ENGLISH)
        edit(font)

    return Font.extend(partial_font(folder, edit=name), {char: alphabet()[char] for char in chars})


def test_the_unique_id_changes_with_the_glyphs_and_with_nothing_else(tmp_path):
    fonts = [extended(tmp_path, {3: "Theirs"}, chars) for chars in "eef"]
    first, again, other = (naming.read_name(font.tables(), 3) for font in fonts)
    assert first == again and len({first, other, "Theirs"}) == 3


@given(
    st.text("Ab Ж", min_size=1, max_size=63).filter(str.strip), st.sampled_from(["Bold", "Light"])
)
def test_names_fit_their_limits_and_the_whole_name_is_kept(family, style):
    def names(family):
        font = TTFont()
        font["head"] = newTable("head")
        font["head"].fontRevision = 1
        naming.set_family(font, family, style)
        naming.write_names(font, family, "Bold" if style == "Bold" else "Regular", 0)
        return font

    font = names(family := naming.check_name(family))
    assert len(naming.read_name(font, 1)) <= 31 and len(naming.read_name(font, 6)) <= 63
    assert (naming.family_of(font, ""), naming.style_of(font)) == (family, style)
    assert naming.read_name(names(family + "b"), 1) != naming.read_name(font, 1)


def test_a_source_s_overlong_names_are_mended(tmp_path):
    font = extended(tmp_path, {1: "Long " * 8 + "Name", 6: "P" * 70}).tables()
    assert len(naming.read_name(font, 1)) <= 31 and len(naming.read_name(font, 6)) <= 63


@pytest.mark.parametrize(
    ("notice", "reserved"),
    [
        ('Copyright A. Person, with Reserved Font Name "Partial".', True),
        ("Copyright A. Person, with Reserved Font Names Other and Partial.", True),
        ("Copyright 2020. Partial is a Reserved Font Name for this software.", True),
        ("Copyright the Partial authors, with Reserved Font Name ‘Other’.", False),
        ('"Reserved Font Name" refers to any names, such as Partial.', False),
    ],
)
def test_the_user_is_told_of_a_reserved_name(tmp_path, notice, reserved):
    assert any("reserves" in note for note in extended(tmp_path, {13: notice}).notes) == reserved


def test_a_static_instance_is_not_named_as_its_variable_font_is(tmp_path):
    def edit(font):
        FontBuilder(font=font).setupFvar([("wght", 300, 300, 700, "Weight")], [])
        FontBuilder(font=font).setupGvar({})

    font = extended(tmp_path, {}, edit=edit)
    names = [naming.read_name(TTFont(saved(font, tmp_path / "a.ttf")), n) for n in (1, 6)]
    assert names == ["Partial Static", "PartialStatic-Regular"] and "wght" in font.notes[0]


@pytest.mark.parametrize(
    ("claims", "change", "expected"),
    [
        (Claims(700, 5, 0, "Bold"), (1, 1.05, 0), (700, 5, 0, "Bold")),
        (Claims(), (1.55, 1, -11), (700, 5, -11, "Bold Italic")),
        (Claims(), (0.65, 0.75, -2), (300, 3, 0, "Condensed Light")),
        (Claims(700, 5, -9, "Display Bold Italic"), (0.5, 1, 0), (500, 5, 0, "Display Medium")),
        (Claims(900, 5, 0, "Heavy"), (2, 1, 10), (900, 5, 10, "Black Backslanted")),
    ],
)
def test_a_restyled_font_claims_its_true_style(claims, change, expected):
    assert claims.changed(*change) == expected


def test_a_family_s_members_share_an_underline_and_differ_in_unique_id():
    letters = {char: alphabet()[char] for char in "Hn"}
    heavy = {char: reshaping(1.6).outline(outline) for char, outline in letters.items()}
    family = linked({"Regular": Font.new(letters, "Kin"), "Bold": Font.new(heavy, "Kin")})
    regular, bold = (member.tables() for member in family.values())
    assert regular["post"].underlineThickness == bold["post"].underlineThickness
    assert [naming.read_name(font, 6) for font in (regular, bold)] == ["Kin-Regular", "Kin-Bold"]
    assert naming.read_name(regular, 3) != naming.read_name(bold, 3)


@pytest.mark.parametrize(
    ("weight", "style", "expected"),
    [
        (250, "Thin", (100, "Thin")),
        (275, "Extra Light Italic", (200, "Extra Light Italic")),
        (400, "Book", (400, "Regular")),
        (500, "Italic", (400, "Italic")),
        (900, "Regular", (900, "Black")),
        (800, "Heavy", (800, "Heavy")),
    ],
)
def test_a_name_and_a_weight_class_are_made_to_agree(weight, style, expected):
    claims = Claims(weight, style=style).consistent()
    assert (claims.weight, claims.style) == expected


def test_a_family_has_one_line_on_every_system_and_no_room_for_scripts_that_it_lacks(tmp_path):
    def edit(font):
        font["OS/2"].usWinDescent, font["OS/2"].sTypoAscender = 900, 1300

    font = extended(tmp_path, {}, edit=edit)
    tables = linked({"Regular": font})["Regular"].tables()
    os2, depth = tables["OS/2"], -tables["head"].yMin
    assert os2.sTypoAscender == tables["hhea"].ascent == font.tables()["hhea"].ascent
    assert depth <= os2.usWinDescent <= 2 * depth < font.tables()["OS/2"].usWinDescent
