"""Where and in what form a font is written."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
import ufoLib2
from fontfile_samples import COPYRIGHT, GIVEN, alphabet, kerning, partial_font, saved
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont
from fontTools.ufoLib import UFOReader
from fontTools.ufoLib.kerning import lookupKerningValue
from PIL import Image, ImageColor

from glyphvae.errors import InputError
from glyphvae.fontfile.destination import check_destination
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.specimen import GIVEN_INK, INK

NAME = "Fish & <Chips>"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    features = "feature kern { pos [u0041 u0048] [u0056] -33; } kern;"
    return partial_font(tmp_path_factory.mktemp("source"), features=features)


@pytest.fixture(scope="module")
def font(source):
    return Font.extend(source, alphabet(), NAME)


@pytest.mark.parametrize(
    ("name", "signature"),
    [("a.TTF", b"\0\1\0\0"), ("a.Otf", b"OTTO"), ("a.woff", b"wOFF"), ("new/a.woff2", b"wOF2")],
)
def test_the_suffix_chooses_the_format(font, tmp_path, name, signature):
    assert saved(font, tmp_path / name).read_bytes()[:4] == signature


def test_a_ufo_has_the_glyphs_names_and_kerning_of_the_font(font, tmp_path):
    font.save(tmp_path / "a.ufo")
    ufo, info, binary = UFOReader(tmp_path / "a.ufo"), SimpleNamespace(), tmp_path / "a.ttf"
    ufo.readInfo(info)
    assert (info.familyName, info.copyright) == (NAME, COPYRIGHT)
    names = TTFont(saved(font, binary)).getBestCmap()
    assert ufo.getCharacterMapping() == {code: [name] for code, name in names.items()}
    for pair in ("AV", "HV", "To", "ÁV", "nn"):
        glyphs = tuple(names[ord(char)] for char in pair)
        assert lookupKerningValue(glyphs, ufo.readKerning(), ufo.readGroups()) == kerning(
            binary, pair
        )


def test_a_font_file_s_own_components_stay_components_in_a_ufo(tmp_path):
    def edit(font):
        pen = TTGlyphPen(font.getGlyphSet())
        pen.addComponent("u006C", (1, 0, 0, 1, 30, -20))
        font["glyf"]["u0049"] = pen.glyph()
        font["hmtx"]["u0049"] = 300, font["hmtx"]["u006C"][1] + 45

    outlines = {char: alphabet()[char] for char in "Il"}
    Font.extend(partial_font(tmp_path, False, outlines, edit=edit), {}, chosen="").save(
        tmp_path / "a.ufo"
    )
    (part,) = ufoLib2.Font.open(tmp_path / "a.ufo")["u0049"].components
    assert (part.baseGlyph, *part.transformation[4:]) == ("u006C", 45, -20)


@pytest.mark.parametrize("suffix", ["svg", "png"])
def test_a_folder_has_one_picture_a_character_whatever_the_case(font, tmp_path, suffix):
    font.save(tmp_path / "glyphs" / f"*.{suffix}")
    names = {path.name.lower() for path in (tmp_path / "glyphs").iterdir()}
    assert len(names) == len(font.added + GIVEN)
    picture = tmp_path / "glyphs" / f"U+003C.{suffix}"
    if suffix == "svg":
        assert ElementTree.parse(picture).findtext("{*}title") == f"{NAME}: <"
    else:
        assert Image.open(picture).getextrema() == (0, 255)


def test_the_specimen_shows_given_and_added_characters_in_two_colours(font, tmp_path):
    font.specimen(tmp_path / "specimen.png")
    pixels = np.asarray(Image.open(tmp_path / "specimen.png"))
    given, added = ((pixels == ImageColor.getrgb(ink)).all(2).sum() for ink in (GIVEN_INK, INK))
    assert 1000 < given < added


@pytest.mark.parametrize("link", [None, Path.symlink_to, Path.hardlink_to])
def test_the_source_is_never_overwritten(font, source, tmp_path, link):
    path, before = tmp_path / "link.ttf" if link else source, source.read_bytes()
    if link:
        link(path, source)
    with pytest.raises(InputError, match="is the source"):
        font.save(path)
    assert source.read_bytes() == before


@pytest.mark.parametrize(
    "name",
    ["a.pdf", "a", "a.svg", "used.ufo", "used.ufo/*.svg", "folder.ttf", "used.ufo/notes/a.ttf"],
)
def test_a_bad_destination_is_refused_and_nothing_is_touched(font, tmp_path, name):
    (tmp_path / "folder.ttf").mkdir()
    (tmp_path / "used.ufo").mkdir()
    (tmp_path / "used.ufo" / "notes").write_text("mine")
    before = set(tmp_path.rglob("*"))
    for attempt in (check_destination, font.save):
        with pytest.raises(InputError, match=tmp_path.name):
            attempt(tmp_path / name)
    assert set(tmp_path.rglob("*")) == before


def test_checking_a_destination_imports_nothing_heavy():
    code = "import sys, glyphvae.fontfile.destination; print(*sys.modules)"
    root = Path(__file__).parents[2]
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert not {"numpy", "fontTools", "PIL"} & {*modules}
