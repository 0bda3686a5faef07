"""Restyling keeps the whole font. Geometry stands in for the model, so that answers are known."""

import pytest
import ufoLib2
from design_samples import FEATURES, draft_ufo, reshaping
from fontfile_samples import COPYRIGHT, alphabet, drawn, kerning, partial_font, saved, shape
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.ttProgram import Program

from glyphvae.completion import restyling
from glyphvae.completion.controls import UNCHANGED, Controls
from glyphvae.completion.design import Design
from glyphvae.finishing.style import measure
from glyphvae.fontfile import glyph_tables
from glyphvae.fontfile.naming import WINDOWS_ENGLISH, read_name
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import box, moved, rectangle, scaled, together
from glyphvae.sources import reading
from glyphvae.sources.placing import seen
from glyphvae.sources.source import Sight, Source

LETTERS = "HAVnoefi"
SIGHT = Sight(LETTERS, 32)
ONE_IN_FIVE = 11.31
BOLDER, ITALIC = Design(Controls(bolder=55)), Design(Controls(slant=ONE_IN_FIVE))
LAYOUT = """
    markClass u0301 <anchor 180 550> @TOP;
    feature liga { sub u0066 u0069 by uFB01; } liga;
    feature kern { pos u0041 u0056 -60; } kern;
    feature mark { pos base u0048 <anchor %d 730> mark @TOP; } mark;
"""


def model(*change):
    return {char: reshaping(*change).outline(alphabet()[char]) for char in LETTERS + "z"}


def elaborate(folder, cff=False, edit=lambda font: None):
    """With an accented letter, a ligature, a mark, other scripts, hints and rights."""
    e, f, i, acute = (alphabet()[char] for char in "efi´")
    outlines = {char: alphabet()[char] for char in LETTERS} | {
        "é": Outline(together(e.path, moved(acute.path, 100)), e.advance),
        "ﬁ": Outline(
            together(f.path, moved(scaled(i.path, 1, 0.9), f.advance)), f.advance + i.advance
        ),
        "\u0301": Outline(acute.path, 0),
        "Ш": alphabet()["E"],
        "─": Outline(rectangle(0, 300, 600, 360), 600),
    }

    def describe(font):
        font["OS/2"].fsType, font["OS/2"].achVendID, font["OS/2"].usWeightClass = 2, "MINE", 400
        for name_id, text in {3: "Theirs", 5: "Version 3.140", 7: "A mark", 9: "Someone"}.items():
            font["name"].setName(text, name_id, *WINDOWS_ENGLISH)
        if not cff:
            font["prep"] = newTable("prep")
            font["prep"].program = Program()
            font["prep"].program.fromAssembly("SVTCA[0]")
        edit(font)

    layout = LAYOUT % box(alphabet()["H"].path).centre
    return partial_font(folder, cff, outlines, layout, describe)


def restyled(path, made, design):
    return restyling.restyled(reading.read(path, SIGHT), made, design, None)


@pytest.mark.parametrize("cff", [False, True])
def test_every_character_feature_and_right_stays_under_a_name_of_its_own(tmp_path, cff):
    source = elaborate(tmp_path, cff)
    font = restyled(source, model(1.55), BOLDER)
    out = saved(font, tmp_path / f"out{source.suffix}")
    tables, text = TTFont(out), "ШﬁfiH\u0301é─"
    assert [glyph[0] for glyph in shape(out, text)] == [glyph[0] for glyph in shape(source, text)]
    os2, names = tables["OS/2"], [read_name(tables, n) for n in (0, 1, 2, 5, 7, 9)]
    assert (os2.fsType, os2.achVendID, os2.usWeightClass) == (2, "MINE", 700)
    assert names == [COPYRIGHT, "Partial B55", "Bold", "Version 3.140", "A mark", "Someone"]
    assert read_name(tables, 3) != "Theirs" and "z" in font.added and "Ш" not in font.added
    assert not glyph_tables.is_hinted(tables) and any("hints" in note for note in font.notes) != cff
    stems = [measure(drawn(path, "Ш"), 1000).stem for path in (source, out)]
    assert stems[1] == pytest.approx(1.55 * stems[0], rel=0.1)
    assert box(drawn(out, "─")["─"].path).height == 60


def test_accents_marks_and_kerning_follow_the_redrawn_letters(tmp_path):
    made = model(1, 1.3)
    made["e"] = made["e"]._replace(advance=made["e"].advance + 40)
    out = saved(
        restyled(elaborate(tmp_path), made, Design(Controls(0, 30, ONE_IN_FIVE))),
        tmp_path / "a.ttf",
    )
    e, accented = drawn(out, "eé").values()
    assert accented.advance == e.advance == round(made["e"].advance)
    assert max(accented.path.contours, key=lambda c: c.area).bounds == pytest.approx(
        e.path.bounds, abs=1
    )
    assert kerning(out, "AV") == pytest.approx(-78, abs=2)
    (_, advance, *_), (_, _, x, y) = shape(out, "H\u0301")
    mark, letter = box(drawn(out, "\u0301")["\u0301"].path), box(drawn(out, "H")["H"].path)
    lean = 0.2 * (mark.middle + y - letter.middle)
    assert advance + x + mark.centre == pytest.approx(letter.centre + lean, abs=20) and y == 180


def test_letters_that_come_to_collide_are_parted(tmp_path):
    made = model(1.55)
    made["n"] = made["n"]._replace(advance=box(made["n"].path).right - 120)
    out = saved(restyled(elaborate(tmp_path), made, BOLDER), tmp_path / "a.ttf")
    assert 120 - box(made["H"].path).left < kerning(out, "nH") < 120 and kerning(out, "HH") == 0


def test_a_new_form_is_taken_for_an_italic_and_its_ligature_follows(tmp_path):
    made = model()
    made["f"] = made["f"]._replace(path=moved(scaled(made["f"].path, 1, 1.3), 0, -110))
    font = restyled(elaborate(tmp_path), made, ITALIC)
    glyphs = drawn(saved(font, tmp_path / "a.ttf"), "fﬁ")
    assert box(glyphs["ﬁ"].path).bottom == box(glyphs["f"].path).bottom < -150
    assert any("fi" in note for note in font.notes)


def test_a_letter_that_the_model_gets_wrong_is_reshaped_instead(tmp_path):
    made = model(1.55)
    out = saved(restyled(elaborate(tmp_path), made | {"o": made["V"]}, BOLDER), tmp_path / "a.ttf")
    assert drawn(out, "o")["o"].path.area == pytest.approx(made["o"].path.area, rel=0.1)
    assert len(drawn(out, "o")["o"].path) == 2


@pytest.mark.parametrize("swapped", [False, True])
def test_a_blend_has_the_characters_and_the_stricter_rights_of_both(tmp_path, swapped):
    (tmp_path / "plain").mkdir()
    outlines = {char: alphabet()[char] for char in LETTERS} | {"λ": alphabet()["y"]}
    paths = [
        elaborate(tmp_path),
        partial_font(tmp_path / "plain", True, outlines, edit=open_to_all),
    ]
    first, second = (reading.read(path, SIGHT) for path in (paths[::-1] if swapped else paths))
    font = restyling.restyled(first, model(), Design(other=second, blend=0.75), "Blend")
    out = saved(font, tmp_path / "a.ttf")
    assert all(glyph[0] for glyph in shape(out, "Шλ")) and len(shape(out, "fi")) == 1
    assert kerning(out, "AV") == (-45 if swapped else -15)
    assert (TTFont(out)["OS/2"].fsType, read_name(TTFont(out), 7)) == (2, "A mark")


def open_to_all(font):
    font["OS/2"].fsType = 0


def test_drawings_that_the_model_does_not_know_are_kept(tmp_path):
    own = {"H": alphabet()["H"], "Ш": alphabet()["E"]}
    font = restyling.restyled(Source(tmp_path, 1000, {}, own, "Mine"), model(1.55), BOLDER, None)
    assert drawn(saved(font, tmp_path / "a.ttf"), "Ш")["Ш"].path.area > 1.3 * own["Ш"].path.area


def test_a_restyled_ufo_keeps_its_features_and_anchors(tmp_path):
    ufo = draft_ufo()
    ufo["H"].appendAnchor({"name": "top", "x": 300, "y": 700})
    ufo.save(tmp_path / "a.ufo")
    restyled(tmp_path / "a.ufo", model(), ITALIC).save(tmp_path / "b.ufo")
    result = ufoLib2.Font.open(tmp_path / "b.ufo")
    assert FEATURES in result.features.text and result.info.styleName == "Italic"
    assert result["H"].anchors[0].x == pytest.approx(300 + 0.2 * (700 - 270), abs=5)


def test_a_full_font_is_restyled_and_its_vertical_origins_stay(tmp_path, monkeypatch):
    def edit(font):
        FontBuilder(font=font).setupVerticalMetrics(dict.fromkeys(font.getGlyphOrder(), (1000, 50)))
        FontBuilder(font=font).setupVerticalHeader()

    source = elaborate(tmp_path, edit=edit)
    monkeypatch.setattr(glyph_tables, "_MAX_GLYPHS", len(TTFont(source).getGlyphOrder()))
    font = restyled(source, model(1.55), BOLDER)
    assert font.added == "" and any("Nothing is added" in note for note in font.notes)
    origins = [
        f["vmtx"]["u0301"][1] + f["glyf"]["u0301"].yMax for f in (TTFont(source), font.tables())
    ]
    assert origins[0] == origins[1]


@pytest.mark.parametrize("style", ["Regular", "Bold", "Italic", "Bold Italic"])
def test_the_source_is_the_member_of_its_family_that_it_claims_to_be(tmp_path, style):
    def edit(font):
        font["name"].removeNames(nameID=2)
        font["name"].setName(style, 2, *WINDOWS_ENGLISH)

    changes = restyling.family_changes(reading.read(partial_font(tmp_path, edit=edit), SIGHT))
    assert changes[style] == UNCHANGED
    assert changes["Bold"].bolder > changes["Regular"].bolder
    assert changes["Italic"].slant > changes["Regular"].slant


def test_a_light_face_gains_more_for_its_bold_than_a_sturdy_one(tmp_path):
    def bolder(strokes):
        own = model(strokes)
        source = Source(tmp_path, 1000, seen(own, SIGHT), own, "Mine")
        return restyling.family_changes(source)["Bold"].bolder

    assert 30 <= bolder(1.5) < bolder(1) < bolder(0.6) <= 100
