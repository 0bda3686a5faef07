"""Marks, their forms and alternates, in a font file and in what a source compiles to."""

from dataclasses import replace

import glyphsLib
import pytest
import ufo2ft
import ufoLib2
from design_samples import add, completed_design, draft_glyphs
from fontfile_samples import alphabet, kerning, partial_font, saved, shape
from fontTools.ttLib import TTFont

from glyphvae.finishing.typeface import assemble
from glyphvae.fontfile import font as font_module
from glyphvae.fontfile.font import Font
from glyphvae.glyphs.anchors import Attachment, Swap
from glyphvae.glyphs.outline import Addition, Outline
from glyphvae.glyphs.shapes import moved, rectangle, scaled, together
from glyphvae.sources.fonts.designs import read_design

ACUTE, DOT, HEBREW_POINT = "\u0301", "\u0323", "\u05b4"
LETTERS = {char: alphabet()[char] for char in "AHTVWaeinox."}
TEXTS = [
    "AVAWTo.",
    "Té Tx\u0301 x\u0323\u0301\u0301 H\u0301 ni\u0323\u0301",
    "aTa a\u0301\u0301 xa",
]


@pytest.fixture(autouse=True)
def simple_marks(monkeypatch):
    """Two marks on round numbers, so that these tests do not depend on how accents are designed."""
    mark = Outline(rectangle(-30, 560, 30, 660), 0)
    e_acute = together(alphabet()["e"].path, moved(mark.path, 250, 0))
    own = {
        ACUTE: Addition(mark),
        "uni0301.case": Addition(mark),
        DOT: Addition(Outline(rectangle(-30, -160, 30, -100), 0)),
        "ı": Addition(Outline(rectangle(80, 0, 160, 500), 240)),
        "é": Addition(Outline(e_acute, alphabet()["e"].advance), (("e", 0, 0), (ACUTE, 250, 0))),
    }
    anchors = {
        c: {"top": (250, 700 if c.isupper() else 500), "bottom": (240, 0)} for c in "Haeixnı"
    }
    anchors |= {ACUTE: {"_top": (0, 500), "top": (0, 680)}, DOT: {"_bottom": (0, 0)}}
    anchors["uni0301.case"] = {"_top": (0, 530)}
    swaps = Swap({"i": "ı"}, before=(ACUTE,)), Swap({ACUTE: "uni0301.case"}, after=("H",))

    def assembled(present, made, *facts):
        face = assemble(present, made, *facts)
        new = {key: each for key, each in own.items() if key not in present}
        additions = {k: a for k, a in face.additions.items() if k in (*made, " ", ".notdef")} | new
        added = "".join(key for key in additions if len(key) == 1 and key != " ")
        outlines = {c: o for c, o in face.outlines.items() if c not in face.added}
        outlines |= {c: additions[c].outline for c in added}
        attachment = Attachment(anchors, swaps)
        return replace(
            face, outlines=outlines, additions=additions, added=added, attachment=attachment
        )

    monkeypatch.setattr(font_module, "assemble", assembled)


def shaped(path, text):
    """Each glyph's name, and where it is drawn."""
    names, x, placed = TTFont(path).getGlyphOrder(), 0, []
    for glyph, advance, dx, dy in shape(path, text):
        placed.append((names[glyph], x + dx, dy))
        x += advance
    return placed


def compiled(source):
    if source.suffix == ".ufo":
        ufo = ufoLib2.Font.open(source)
    else:
        ufo = glyphsLib.load_to_ufos(source)[-1]
    ufo2ft.compileTTF(ufo, useProductionNames=False).save(out := source.with_name("compiled.ttf"))
    return out


def places(path):
    return [[glyph[1:] for glyph in shaped(path, text)] for text in TEXTS]


def test_marks_sit_on_anchors_stack_and_change_their_forms(tmp_path):
    font = saved(Font.new(LETTERS, "Marks"), tmp_path / "a.ttf")
    assert [glyph[1:] for glyph in shaped(font, "x" + DOT + 2 * ACUTE)[1:]] == [
        (240, 0),
        (250, 0),
        (250, 180),
    ]
    assert shaped(font, "H" + DOT + ACUTE)[-1] == ("uni0301.case", 250, 170)
    assert shaped(font, "i" + DOT + ACUTE)[0][0] == "dotlessi"
    assert kerning(font, "T" + DOT + "o") == kerning(font, "To") < 0


def test_a_source_s_own_marks_stay_and_reach_the_made_letters(tmp_path):
    features = """
        markClass u0301 <anchor 180 550> @TOP;
        feature mark { pos base [u0048 u0069] <anchor 333 800> mark @TOP; } mark;
    """
    given = {c: alphabet()[c] for c in "Hi"} | {ACUTE: Outline(alphabet()["´"].path, 0)}
    source = partial_font(tmp_path, outlines=given, features=features)
    full = saved(Font.extend(source, LETTERS), tmp_path / "full.ttf")
    assert shaped(full, f"H{ACUTE}i{ACUTE}") == shaped(source, f"H{ACUTE}i{ACUTE}")
    assert shaped(full, "x" + ACUTE)[1][1:] == (250, 0)
    assert shaped(full, "H" + DOT)[1][1:] == (240, 0)


def test_marks_without_anchors_are_left_to_the_shaper(tmp_path):
    given = {"H": alphabet()["H"], "א": alphabet()["X"], HEBREW_POINT: alphabet()["."]}
    source = partial_font(tmp_path, outlines=given)
    full = saved(Font.extend(source, LETTERS), tmp_path / "full.ttf")
    assert shape(full, "א" + HEBREW_POINT) == shape(source, "א" + HEBREW_POINT)
    assert kerning(full, "To") < 0


@pytest.mark.parametrize("suffix", [".ufo", ".glyphs"])
def test_a_new_source_compiles_to_a_font_that_shapes_the_same(tmp_path, suffix):
    path, advance = alphabet()["a"]
    others = {"a": [Outline(scaled(path, by, by), advance + 9) for by in (0.9, 1.1)]}
    font = Font.new(LETTERS, "Hand", alternates=others)
    binary = saved(font, tmp_path / "a.ttf")
    assert font.save(tmp_path / f"a{suffix}") == []
    again = compiled(tmp_path / f"a{suffix}")
    assert [shaped(again, text) for text in TEXTS] == [shaped(binary, text) for text in TEXTS]
    assert [name for name, *_ in shaped(again, "aaxaa")] == ["a", "a.alt1", "x", "a.alt2", "a"]


def test_an_edit_to_a_group_reaches_the_accented_letters(tmp_path):
    Font.new(LETTERS, "Edited").save(tmp_path / "a.ufo")
    ufo = ufoLib2.Font.open(tmp_path / "a.ufo")
    assert [part.baseGlyph for part in ufo["eacute"].components] == ["e", "acutecomb"]
    ufo.kerning["public.kern1.V", "public.kern2.o"] = -7
    ufo.save()
    assert kerning(compiled(tmp_path / "a.ufo"), "Vé") == -7
    Font.new(LETTERS, "Edited").save(tmp_path / "a.glyphs")
    layer = glyphsLib.load(tmp_path / "a.glyphs").glyphs["eacute"].layers[0]
    assert [part.alignment for part in layer.components] == [0, 0]


@pytest.mark.parametrize("own_pairs", [{}, {("public.kern1.mine", "e"): -33, ("A", "T"): -5}])
def test_a_ufo_s_copy_is_kerned_as_its_font_file_is(tmp_path, own_pairs):
    ufo = ufoLib2.Font(groups={"public.kern1.mine": ["T", "V"]}, kerning=own_pairs)
    for char in "ATVae":
        add(ufo, char, alphabet()[char], char)
    ufo.save(source := tmp_path / "Draft.ufo")
    font = Font.extend(source, LETTERS, draft=read_design(source))
    font.save(tmp_path / "Full.ufo")
    full = ufoLib2.Font.open(tmp_path / "Full.ufo")
    assert own_pairs.items() <= full.kerning.items() and ufo.groups.items() <= full.groups.items()
    binary, again = saved(font, tmp_path / "a.ttf"), compiled(tmp_path / "Full.ufo")
    assert places(again) == places(binary)
    pairs = [a + b for a in "ATVWo" for b in "ATWeéo."]
    assert [kerning(again, pair) for pair in pairs] == [kerning(binary, pair) for pair in pairs]


@pytest.mark.parametrize("version", [2, 3])
def test_a_glyphs_file_s_copy_is_kerned_and_anchored_in_every_master(tmp_path, version):
    (source := tmp_path / "Draft.glyphs").write_text(draft_glyphs(version), "utf-8")
    font = completed_design(source, chars="ATVWaeiox.")
    font.save(tmp_path / "Full.glyphs")
    full = glyphsLib.load(tmp_path / "Full.glyphs")
    assert full.glyphs["eacute"].leftKerningGroup == "o"
    assert full.kerning["bold"] == full.kerning["m"]
    assert all(len(layer.anchors) == 2 for name in "xn" for layer in full.glyphs[name].layers)
    assert not any(part.alignment for part in full.glyphs["eacute"].layers["m"].components)
    binary, again = saved(font, tmp_path / "a.ttf"), compiled(tmp_path / "Full.glyphs")
    for text in ("AVAWTo.", f"H{ACUTE}Tx{DOT}{ACUTE}{ACUTE}i{DOT}{ACUTE}"):
        assert [g[1:] for g in shaped(again, text)] == [g[1:] for g in shaped(binary, text)]
