"""Completing a font adds to it and takes nothing away."""

import random

import pathops
import pytest
from fontfile_samples import (
    COPYRIGHT,
    GIVEN,
    alphabet,
    completed,
    drawn,
    kerning,
    partial_font,
    saved,
    shape,
)
from fontTools.cffLib import FDArrayIndex, FDSelect, FontDict
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._c_m_a_p import CmapSubtable
from fontTools.ttLib.tables._g_l_y_f import OVERLAP_COMPOUND
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.ttProgram import Program
from fontTools.ttLib.tables.TupleVariation import TupleVariation

from glyphvae.errors import InputError
from glyphvae.fontfile.font import Font
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import box, rectangle
from glyphvae.sources import reading
from glyphvae.sources.source import Sight

both_formats = pytest.mark.parametrize("cff", [False, True])


def given_and(extra):
    return {char: alphabet()[char] for char in GIVEN} | extra


@both_formats
@pytest.mark.parametrize("suffix", ["", ".woff", ".woff2"])
def test_given_glyphs_and_copyright_stay_exactly(tmp_path, cff, suffix):
    source = partial_font(tmp_path, cff)
    full = completed(source, suffix)
    assert drawn(full, GIVEN) == drawn(source, GIVEN)
    assert shape(full, GIVEN) == shape(source, GIVEN)
    assert TTFont(full)["name"].getDebugName(0) == COPYRIGHT
    assert drawn(full, "Q")["Q"].advance == alphabet()["Q"].advance


@both_formats
def test_a_source_can_be_saved_with_the_other_kind_of_curves(tmp_path, cff):
    source = partial_font(tmp_path, cff)
    full = completed(source, ".ttf" if cff else ".otf")
    assert ("glyf" in TTFont(full)) == cff
    after = drawn(full, GIVEN)
    for char, (path, advance) in drawn(source, GIVEN).items():
        assert after[char].advance == advance
        assert after[char].path.area == pytest.approx(path.area, rel=0.01)


def test_hinting_stays_and_tables_with_a_row_for_each_glyph_stay_valid(tmp_path):
    def edit(font):
        font["glyf"]["u0048"].program = Program()
        font["glyf"]["u0048"].program.fromAssembly("SVTCA[0]")
        builder = FontBuilder(font=font)
        builder.setupVerticalMetrics(dict.fromkeys(font.getGlyphOrder(), (900, 50)))
        builder.setupVerticalHeader()
        font["LTSH"] = newTable("LTSH")
        font["LTSH"].yPels = dict.fromkeys(font.getGlyphOrder(), 1)

    font = TTFont(completed(partial_font(tmp_path, edit=edit)))
    assert font["glyf"]["u0048"].program.getBytecode() == b"\0"
    assert font["vmtx"]["u0048"] == (900, 50)
    assert font["vmtx"]["Q"][0] == 1000
    assert "LTSH" not in font


@both_formats
def test_placeholders_are_filled_and_the_spaces_and_notdef_are_added(tmp_path, cff):
    source = partial_font(tmp_path, cff, given_and({"B": Outline(pathops.Path(), 100)}))
    full = completed(source)
    assert shape(full, "B")[0][:2] == (shape(source, "B")[0][0], alphabet()["B"].advance)
    spaces = drawn(full, " \xa0")
    assert spaces[" "].advance == spaces["\xa0"].advance > 0
    glyphs, notdef = TTFont(full).getGlyphSet(), pathops.Path()
    glyphs[".notdef"].draw(notdef.getPen())
    assert notdef.area > 0


def test_a_placeholder_that_is_also_the_space_stays_empty(tmp_path):
    def edit(font):
        for table in font["cmap"].tables:
            table.cmap[ord("B")] = "u0020"

    outlines = given_and({" ": Outline(pathops.Path(), 222)})
    glyphs = drawn(completed(partial_font(tmp_path, outlines=outlines, edit=edit)), "B \xa0")
    assert glyphs["B"].path.area > 0
    assert glyphs[" "] == glyphs["\xa0"] == outlines[" "]


@pytest.mark.parametrize("kern", ["", "feature kern { pos u0041 u0056 -33; } kern;"])
def test_features_and_other_scripts_shape_as_before(tmp_path, kern):
    features = f"""
        languagesystem DFLT dflt; languagesystem cyrl dflt; languagesystem cyrl SRB;
        markClass u0301 <anchor 180 550> @TOP;
        feature liga {{ sub u006C u006F by u0048; }} liga; {kern}
        feature mark {{ pos base u0416 <anchor 300 800> mark @TOP; }} mark;
    """
    extra = {"Ж": alphabet()["X"], "\u0301": Outline(alphabet()["´"].path, 0)}
    source = partial_font(tmp_path, outlines=given_and(extra), features=features)
    full = completed(source)
    for text in ("AVlo", "Ж\u0301"):
        assert shape(full, text) == shape(source, text)
    assert kerning(full, "LT") < 0
    assert not kern or kerning(full, "ÁV") == -33


def test_an_old_kern_table_still_applies(tmp_path):
    def edit(font):
        pairs = KernTable_format_0()
        pairs.coverage, pairs.kernTable = 1, {("u0041", "u0056"): -44}
        font["kern"] = newTable("kern")
        font["kern"].version, font["kern"].kernTables = 0, [pairs]

    full = completed(partial_font(tmp_path, edit=edit))
    assert kerning(full, "AV") == kerning(full, "ÄV") == -44
    assert kerning(full, "LT") < 0


def test_a_cid_keyed_font_gets_new_cids(tmp_path):
    font = TTFont(partial_font(tmp_path, cff=True), recalcBBoxes=False)
    font.ensureDecompiled()
    top = font["CFF "].cff.topDictIndex[0]
    top.ROS, top.FDArray, top.FDSelect = ("Adobe", "Identity", 0), FDArrayIndex(), FDSelect()
    top.FDArray.append(FontDict())
    top.FDArray[0].Private = top.Private
    top.FDSelect.format, top.FDSelect.gidArray = 3, [0] * len(top.charset)
    del top.Private
    top.charset = [".notdef", *(f"cid{65524 + i:05}" for i in range(1, len(top.charset)))]
    by_id = enumerate(top.charset)
    top.CharStrings.charStrings = {name: glyph_id for glyph_id, name in by_id}
    font.save(source := tmp_path / "cid.otf")
    full = completed(source)
    assert drawn(full, GIVEN) == drawn(source, GIVEN)
    assert TTFont(full).getBestCmap()[ord("Q")].startswith("cid")
    assert shape(full, "Q")[0][1] == alphabet()["Q"].advance


def test_a_variable_font_becomes_its_default_instance(tmp_path):
    def edit(font):
        builder = FontBuilder(font=font)
        builder.setupFvar([("wght", 300, 300, 700, "Weight")], [])
        deltas = [(10, 0)] * (len(font["glyf"]["u0048"].coordinates) + 4)
        builder.setupGvar({"u0048": [TupleVariation({"wght": (0, 1, 1)}, deltas)]})

    source = partial_font(tmp_path, edit=edit)
    full = completed(source)
    assert not {"fvar", "gvar"} & {*TTFont(full).keys()}
    assert drawn(full, GIVEN) == drawn(source, GIVEN)


def test_a_symbol_font_gets_a_unicode_map(tmp_path):
    def edit(font):
        table = CmapSubtable.newSubtable(4)
        table.platformID, table.platEncID, table.language = 3, 0, 0
        table.cmap = {0xF000 + code: name for code, name in font.getBestCmap().items()}
        font["cmap"].tables = [table]

    assert all(
        glyph[0] for glyph in shape(completed(partial_font(tmp_path, edit=edit)), "HQ\uf048")
    )


@both_formats
@pytest.mark.parametrize("garbled", [False, True])
def test_missing_or_garbled_descriptions_are_rebuilt(tmp_path, cff, garbled):
    def edit(font):
        for tag in ("name", "OS/2", "post"):
            del font[tag]
            if garbled:
                font[tag] = DefaultTable(tag)
                font[tag].data = b"\0\2\7"

    font = TTFont(completed(partial_font(tmp_path, cff, edit=edit)))
    assert font["name"].getDebugName(1) == "partial"
    assert font["OS/2"].usWeightClass == 400


def test_the_line_grows_so_that_nothing_is_clipped(tmp_path):
    full = completed(partial_font(tmp_path))
    font, boxes = TTFont(full), [box(o.path) for o in drawn(full, "ÅĺģȘj").values()]
    assert min(font["hhea"].ascent, font["OS/2"].usWinAscent) >= max(b.top for b in boxes)
    assert max(font["hhea"].descent, -font["OS/2"].usWinDescent) <= min(b.bottom for b in boxes)
    assert font["OS/2"].usWeightClass == 300


@both_formats
@pytest.mark.parametrize("name", ["<b>&(x) %s {0}", "Шрифт 字"])
def test_a_new_name_is_plain_text(tmp_path, cff, name):
    names = TTFont(completed(partial_font(tmp_path, cff), name=name))["name"]
    assert {str(record) for record in names.names if record.nameID in (1, 4)} == {name}
    assert names.getDebugName(6).replace("-", "").isalnum() and names.getDebugName(6).isascii()
    assert names.getDebugName(0) == COPYRIGHT


def test_accented_letters_alone_can_be_added_and_then_nothing_can(tmp_path):
    font = Font.extend(partial_font(tmp_path, outlines=alphabet()), {})
    assert "é" in font.added and "e" not in font.added
    assert Font.extend(saved(font, tmp_path / "full.ttf"), {}).added == ""


@pytest.mark.parametrize("seed", range(12))
def test_a_damaged_source_is_completed_or_refused_in_one_line(tmp_path, seed):
    source, generator = partial_font(tmp_path, cff=bool(seed % 2)), random.Random(seed)
    data = bytearray(source.read_bytes())
    for _ in range(6):
        data[generator.randrange(len(data))] = generator.randrange(256)
    source.write_bytes(data[: len(data) // 2] if seed < 2 else data)
    try:
        Font.extend(source, {"Q": Outline(rectangle(50, 0, 400, 700), 450)})
    except InputError as error:
        assert str(source) in str(error) and "\n" not in str(error)


def test_a_glyph_built_on_an_empty_letter_gets_the_made_one(tmp_path):
    def edit(font):
        pen = TTGlyphPen(font.getGlyphSet())
        pen.addComponent("u0042", (1, 0, 0, 1, 0, 0))
        pen.addComponent("u00B4", (1, 0, 0, 1, 100, 200))
        font["glyf"]["u1E02"] = pen.glyph()

    empty = Outline(pathops.Path(), 600)
    outlines = given_and({"B": empty, "´": alphabet()["´"], "Ḃ": empty})
    source = partial_font(tmp_path, outlines=outlines, edit=edit)
    letter, dotted = drawn(completed(source), "BḂ").values()
    assert dotted.advance == letter.advance and box(dotted.path)[1::2] == (0, 940)


@pytest.mark.parametrize(
    "layers", [[("u0166", 0)], {"Format": 10, "Glyph": "u0166", "Paint": (2, 0, 1)}]
)
def test_a_letter_whose_ink_is_in_colour_layers_is_given(tmp_path, layers):
    def edit(font):
        FontBuilder(font=font).setupCOLR({"u0042": layers})
        FontBuilder(font=font).setupCPAL([[(1, 0, 0, 1)]])

    outlines = given_and({"B": Outline(pathops.Path(), 555), "Ŧ": alphabet()["B"]})
    source = partial_font(tmp_path, outlines=outlines, edit=edit)
    assert "B" in reading.read(source, Sight("B", 32)).glyphs
    font = Font.extend(source, {char: alphabet()[char] for char in "Be"})
    assert "B" not in font.added and font.tables()["hmtx"]["u0042"][0] == 555


def test_truetype_has_its_kerning_in_the_old_table_too_except_on_the_web(tmp_path):
    font = Font.extend(partial_font(tmp_path), alphabet())
    full = saved(font, tmp_path / "a.ttf")
    assert TTFont(full)["kern"].kernTables[0]["L", "T"] == kerning(full, "LT") < 0
    assert "kern" not in TTFont(saved(font, tmp_path / "a.woff"))


def test_components_that_overlap_say_so(tmp_path):
    glyf = Font.extend(partial_font(tmp_path), alphabet()).tables()["glyf"]
    flagged = [bool(glyf[n].components[0].flags & OVERLAP_COMPOUND) for n in ("ccedilla", "eacute")]
    assert flagged == [True, False]


def test_a_letter_that_is_a_picture_is_not_filled(tmp_path):
    def edit(font):
        font["SVG "], glyph = newTable("SVG "), font.getGlyphID("u0042")
        font["SVG "].docList = [
            (f'<svg><path id="glyph{glyph}" d="M0 0h9v9z"/></svg>', glyph, glyph)
        ]

    outlines = given_and({"B": Outline(pathops.Path(), 555)})
    source = partial_font(tmp_path, outlines=outlines, edit=edit)
    added = Font.extend(source, {char: alphabet()[char] for char in "Be"}).added
    assert "e" in added and "B" not in added


@both_formats
def test_unhinted_truetype_is_smoothed_on_windows_and_has_no_hints_to_lose(tmp_path, cff):
    font = Font.extend(partial_font(tmp_path, cff), {"e": alphabet()["e"]})
    tables = TTFont(saved(font, tmp_path / "a.ttf"))
    assert tables["gasp"].gaspRange == {0xFFFF: 15}
    assert {"SCANCTRL", "SCANTYPE"} <= {op[:8] for op in tables["prep"].program.getAssembly()}
    assert font.save(tmp_path / "a.otf") == []
    assert not {"gasp", "prep"} & {*TTFont(tmp_path / "a.otf").keys()}
