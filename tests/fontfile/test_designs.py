"""A designer's source gains glyphs, and loses nothing."""

import sys
import zipfile

import glyphsLib
import openstep_plist
import pytest
import ufoLib2
from design_samples import FEATURES, add, completed_design, draft_glyphs, draft_ufo
from fontfile_samples import alphabet, drawn, kerning, partial_font, saved, shape
from fontTools.ttLib import TTFont
from hypothesis import given
from hypothesis import strategies as st

from glyphvae.errors import InputError
from glyphvae.fontfile.designs import plist_text
from glyphvae.fontfile.font import Font
from glyphvae.glyphs.shapes import box
from glyphvae.sources.fonts import designs

LISTS = "groups.plist", "kerning.plist", "features.fea"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("source") / "Draft.ufo"
    draft_ufo().save(path)
    return path


@pytest.fixture(scope="module")
def font(source):
    return completed_design(source)


def files(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def test_a_ufo_s_copy_differs_only_in_the_filled_glyph_and_in_lists_that_gain(
    source, font, tmp_path
):
    before = files(source)
    font.save(tmp_path / "Full.ufo")
    after = files(tmp_path / "Full.ufo")
    assert files(source) == before
    changed = {name for name in before if after[name] != before[name]}
    assert changed == {"glyphs/A_.glif", "glyphs/contents.plist", *LISTS}
    ufo, draft = ufoLib2.Font.open(tmp_path / "Full.ufo"), draft_ufo()
    assert draft.kerning.items() < ufo.kerning.items() and draft.groups.items() < ufo.groups.items()
    assert FEATURES in ufo.features.text


@pytest.mark.parametrize("suffix", [".ufo", ".ufoz"])
def test_made_glyphs_are_marked_and_take_nobody_s_place(font, tmp_path, suffix):
    font.save(tmp_path / f"Full{suffix}")
    ufo, draft = ufoLib2.Font.open(tmp_path / f"Full{suffix}"), draft_ufo()
    assert {glyph.name for glyph in ufo if glyph.markColor} == {"A", *(ufo.keys() - draft.keys())}
    assert ufo["A"].contours and ufo["A"].anchors == draft["A"].anchors
    assert ufo["D.made"].contours and not ufo["D.made"].unicodes
    assert [part.baseGlyph for part in ufo["eacute"].components][0] == "e"


def test_a_zipped_ufo_is_completed_as_the_folder_is(font, tmp_path):
    draft_ufo().save(tmp_path / "Draft.ufoz", structure="zip")
    completed_design(tmp_path / "Draft.ufoz").save(tmp_path / "a.ufo")
    font.save(tmp_path / "b.ufo")
    assert files(tmp_path / "a.ufo") == files(tmp_path / "b.ufo")


def test_a_ufo_2_stays_one_and_can_be_renamed(tmp_path):
    ufo = ufoLib2.Font()
    ufo.info.postscriptFontName = "Old-Regular"
    add(ufo, "H", alphabet()["H"], "H")
    ufo.save(tmp_path / "Old.ufo")
    meta = tmp_path / "Old.ufo" / "metainfo.plist"
    meta.write_text(meta.read_text().replace("<integer>3", "<integer>2"))
    (glif := tmp_path / "Old.ufo/glyphs/H_.glif").write_text(
        glif.read_text().replace('t="2"', 't="1"')
    )
    completed_design(tmp_path / "Old.ufo", "New <&>").save(tmp_path / "New.ufo")
    assert 'format="1"' in (tmp_path / "New.ufo/glyphs/A_.glif").read_text()
    assert "@MMK_L_H" in (tmp_path / "New.ufo/groups.plist").read_text()
    info = ufoLib2.Font.open(tmp_path / "New.ufo").info
    assert (info.familyName, info.postscriptFontName) == ("New <&>", None)


@pytest.mark.parametrize("suffix", [".otf", ".ttf"])
def test_a_font_file_has_what_the_draft_means(font, tmp_path, suffix):
    full = saved(font, tmp_path / f"Full{suffix}")
    glyphs = drawn(full, "AÁBCD")
    for char, meant in zip("ABCD", "AXCD", strict=True):
        assert glyphs[char].path.area == pytest.approx(alphabet()[meant].path.area, rel=0.02)
    assert glyphs["Á"].advance == glyphs["A"].advance
    assert box(glyphs["Á"].path)[1::2] == pytest.approx((0, 910), abs=1)
    assert kerning(full, "vo") == -21
    assert len(shape(full, "fi")) == 2, "a ligature that is yet to be drawn hides its letters"
    tables = TTFont(full)
    assert tables["OS/2"].fsType == 0
    assert "ss01" in {
        record.FeatureTag for record in tables["GSUB"].table.FeatureList.FeatureRecord
    }
    assert any("Open contours" in note and " D" in note for note in font.notes)


def test_a_letter_whose_accent_is_empty_is_composed(tmp_path):
    ufo = draft_ufo()
    add(ufo, "acutecomb", None, "\u0301")
    add(ufo, "nacute", None, "ń", "n", "acutecomb")
    ufo.save(tmp_path / "Draft.ufo")
    glyphs = drawn(saved(completed_design(tmp_path / "Draft.ufo"), tmp_path / "a.otf"), "nń")
    assert box(glyphs["ń"].path).top > box(glyphs["n"].path).top + 100


def test_a_source_runs_no_code_and_broken_features_are_reported(tmp_path, monkeypatch):
    (tmp_path / "studio_filters.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    ufo = draft_ufo()
    ufo.features.text = "feature liga { sub l"
    ufo.lib["com.github.googlei18n.ufo2ft.filters"] = [{"name": "x", "namespace": "studio_filters"}]
    ufo.save(tmp_path / "Draft.ufo")
    notes = " ".join(designs.read_design(tmp_path / "Draft.ufo").notes)
    assert "studio_filters" in notes and "do not compile" in notes
    assert "studio_filters" not in sys.modules


@pytest.mark.parametrize("version", [2, 3])
def test_a_glyphs_file_gains_lines_and_every_master_gets_the_same_points(tmp_path, version):
    (source := tmp_path / "Draft.glyphs").write_text(text := draft_glyphs(version), "utf-8")
    font = completed_design(source, chars="Ae´")
    assert "Regular" in font.notes[0] and font.tables()["OS/2"].fsType == 0
    font.save(tmp_path / "Full.glyphs")
    lines = iter((tmp_path / "Full.glyphs").read_text("utf-8").replace("},\n", "}\n").splitlines())
    old = text.replace("},\n", "}\n").replace("width = 600;\n", "").splitlines()
    assert all(line in lines for line in old)
    glyphs = glyphsLib.load(tmp_path / "Full.glyphs").glyphs
    assert (glyphs["H"].color, glyphs["A"].color, glyphs["eacute"].unicode) == (None, 1, "00E9")
    for name in ("A", "e", "eacute"):
        regular, bold = (glyphs[name].layers[master] for master in ("m", "bold"))
        assert [len(p.nodes) for p in regular.paths] == [len(p.nodes) for p in bold.paths]
        assert len(regular.components) == len(bold.components) and bold.width > regular.width + 25


def test_a_package_holds_what_the_file_does_and_its_files_stay(tmp_path):
    (source := tmp_path / "Draft.glyphs").write_text(draft_glyphs(3), "utf-8")
    completed_design(source, chars="A").save(package := tmp_path / "A.glyphspackage")
    (package / "UIState.plist").write_text("{\n}\n")
    font = completed_design(package, chars="e")
    font.save(tmp_path / "B.glyphspackage")
    font.save(tmp_path / "B.glyphs")
    before, after = files(package), files(tmp_path / "B.glyphspackage")
    assert {name for name in before if after[name] != before[name]} == {
        "order.plist",
        "fontinfo.plist",
    }
    texts = (
        glyphsLib.dumps(glyphsLib.load(tmp_path / name)) for name in ("B.glyphs", "B.glyphspackage")
    )
    assert len(set(texts)) == 1


def test_a_ufo_becomes_a_glyphs_file_with_its_features_and_components(font, tmp_path):
    font.save(tmp_path / "Full.glyphs")
    result = glyphsLib.load(tmp_path / "Full.glyphs")
    assert FEATURES in result.featurePrefixes[-1].code
    assert len(result.glyphs["Aacute"].layers[0].components) == 2 and result.glyphs["e"].color


def test_a_font_file_s_rights_reach_a_source_and_its_losses_are_named(tmp_path):
    def edit(font):
        font["OS/2"].fsType, font["OS/2"].achVendID = 0x102, "MINE"

    source = partial_font(
        tmp_path, features="feature ss01 { sub u006C by u0076; } ss01;", edit=edit
    )
    font = Font.extend(source, {"e": alphabet()["e"]})
    assert "substitutions" in font.save(tmp_path / "a.ufo")[0]
    ufo = ufoLib2.Font.open(tmp_path / "a.ufo")
    assert (ufo.info.openTypeOS2Type, ufo.info.openTypeOS2VendorID) == ([1, 8], "MINE")
    assert ufo["e"].markColor and not ufo["u0048"].markColor
    font.save(tmp_path / "a.glyphs")
    assert (
        TTFont(saved(completed_design(tmp_path / "a.glyphs"), tmp_path / "b.otf"))["OS/2"].fsType
        == 0x102
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.glyphs", b"{ glyphs = (", "damaged"),
        ("a.glyphs", b"{}", "no master"),
        ("a.ufoz", b"words", "damaged"),
        ("a.ufo", None, "metainfo.plist"),
        ("a.glyphspackage", None, "fontinfo.plist"),
    ],
)
def test_a_bad_source_gets_one_line(tmp_path, name, content, cause):
    path = tmp_path / name
    path.mkdir() if content is None else path.write_bytes(content)
    with pytest.raises(InputError, match=f"^{path}: [^\n]*{cause}"):
        designs.read_design(path)


def test_the_limit_is_on_what_a_zip_holds(tmp_path, monkeypatch):
    monkeypatch.setattr(designs, "MAX_MEGABYTES", 1)
    with zipfile.ZipFile(tmp_path / "a.ufoz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.ufo/data/zeros", bytes(2**21))
    with pytest.raises(InputError, match="limit of 1 MB"):
        designs.read_design(tmp_path / "a.ufoz")


TEXTS = st.text('ab"\\;,(){}= \né')
VALUES = st.recursive(
    TEXTS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner), max_leaves=6
)
KEYS = st.sampled_from("bdf")


@given(st.dictionaries(KEYS, VALUES), st.sampled_from("abcdefg"), st.none() | VALUES)
def test_editing_a_property_list_as_text_is_editing_its_value(dictionary, key, value):
    written = None if value is None else openstep_plist.dumps(value)
    edited = plist_text.with_entry(openstep_plist.dumps(dictionary), key, written)
    expected = {k: v for k, v in (dictionary | {key: value}).items() if v is not None}
    assert openstep_plist.loads(edited) == expected
