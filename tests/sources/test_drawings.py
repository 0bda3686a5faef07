"""Folders of drawings, strips and UFOs."""

import random

import numpy as np
import pytest
import ufoLib2
from fontfile_samples import alphabet, drawn, kerning, saved
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, ImageOps
from sources_samples import SIGHT, assert_is_the_font, lettering, read, refusal_of
from svg_samples import svg

import glyphvae
from glyphvae.cli.main import main
from glyphvae.completion import building, repertoire
from glyphvae.completion.design import Design
from glyphvae.fontfile.font import Font
from glyphvae.glyphs.outline import Outline
from glyphvae.sources import reading
from glyphvae.sources.names import character_named, characters_named

NAMES = {
    "A": ["A", "A_", "a_upper", "cap-a", "U+0041", "u+0041", "uni0041", "0x41", "Capital A"],
    "a": ["a", "a_lower", "A_lower", "lowercase_a", "latin small letter a"],
    "&": ["ampersand", "Ampersand", "&"],
    "é": ["é", "e\u0301", "eacute"],
    "É": ["Eacute", "E_acute"],
    "?": ["question", "question mark", "question_mark"],
    "1": ["1", "one", "digit_one"],
    "_": ["_", "underscore"],
    None: ["preview", "A copy", "A (1)", "space", "U+D800", "U+FFFFFF", "Full-specimen", "cat"],
}


def cropped(char, size=120):
    page = lettering(char, size)
    return page.crop(ImageOps.invert(page).getbbox())


@pytest.mark.parametrize("char", NAMES)
def test_files_may_be_named_as_people_name_them(char):
    assert [character_named(name) for name in NAMES[char]] == [char] * len(NAMES[char])


@pytest.mark.parametrize(
    ("stems", "chars"),
    [
        ("myfont_A myfont_b myfont_1 myfont_ampersand preview", "Ab1& "),
        ("my-font_upper_a my-font_lower_a my-font__", "Aa_"),
        ("A@2x b@2x", "Ab"),
        ("Letter=A Letter=b", "Ab"),
        ("01_A 02_b 10_c", "Abc"),
        ("glyphA glyphB", "AB"),
        ("Untitled-1_A-01 Untitled-1_b-02", "Ab"),
        ("A B old_A old_B", "AB  "),
        ("scan_1 scan_2 scan_3", "   "),
        ("digit_1 digit_2", "12"),
    ],
)
def test_what_all_the_names_share_is_not_part_of_them(stems, chars):
    assert "".join(char or " " for char in characters_named(stems.split())) == chars


def test_any_name_is_one_character_or_none():
    rng, parts = random.Random(0), [*"aAU+_. 0Fß", "uni", "upper", "0x", "one"]
    for _ in range(200):
        names = ["".join(rng.choices(parts, k=rng.randint(0, 6))) for _ in range(3)]
        assert all(len(char or "-") == 1 for char in characters_named(names))


FRAMES = {
    "inset": [(6, 6), (233, 6), (233, 233), (6, 233), (6, 6)],
    "on the edge": [(0, 0), (239, 0), (239, 239), (0, 239), (0, 0)],
    "tilted": [(8, 5), (235, 8), (232, 235), (5, 232), (8, 5)],
    "crossed by a descender": [(6, 6), (233, 6), (233, 200), (6, 200), (6, 6)],
    "two sides": [(3, 0), (3, 236), (239, 236)],
}


@pytest.mark.parametrize("frame", FRAMES)
def test_the_frame_of_a_cell_is_not_part_of_its_letter(tmp_path, frame):
    for char in "HgT":
        draw = ImageDraw.Draw(cell := Image.new("L", (240, 240), 255))
        draw.line(FRAMES[frame], 0, 2)
        draw.text((120, 180), char, 0, ImageFont.load_default(170), "ms")
        cell.save(tmp_path / f"{char}.png")
    assert_is_the_font(reading.read(tmp_path, SIGHT), "HgT")


@pytest.mark.parametrize("margin", [0, 20])
def test_a_letters_own_hairlines_are_no_frame(tmp_path, margin):
    draw = ImageDraw.Draw(cell := Image.new("L", (240, 240), 255))
    draw.rectangle((0, 0, 239, 3), 0)
    draw.rectangle((100, 0, 139, 239), 0)
    ImageOps.expand(cell, margin, 255).save(tmp_path / "T.png")
    box = reading.read(tmp_path, SIGHT).glyphs["T"].metrics
    assert box.width == pytest.approx(box.height, rel=0.03)


def test_a_padded_view_box_states_no_baseline(tmp_path):
    svg(tmp_path, '<path d="M45 85h10v-70h-10z"/>', "I.svg", "-2 -2 104 104")
    assert reading.read(tmp_path, SIGHT).glyphs["I"].metrics.bottom == pytest.approx(0, abs=1)


def test_a_traced_svg_shares_the_size_and_baseline_of_the_others(tmp_path):
    bar, shift = (
        'd="M45 85h10v-50h-10z"',
        '<filter id="f" x="-2" width="5"><feOffset dx="9"/></filter>',
    )
    svg(tmp_path, f"<path {bar}/>", "I.svg")
    svg(tmp_path, f'{shift}<path {bar} filter="url(#f)"/>', "x.svg")
    own = reading.read(tmp_path, SIGHT).own
    assert not isinstance(own["x"], Outline)
    assert own["x"].metrics[:4] == pytest.approx(own["I"].metrics[:4], abs=2)


@pytest.mark.parametrize("suffix", ["svg", "png"])
def test_a_folder_that_was_written_here_reads_back(tmp_path, suffix):
    chars = "Hagjl,'-"
    Font.new({char: alphabet()[char] for char in chars}, "A").save(tmp_path / "d" / f"*.{suffix}")
    for file in (tmp_path / "d").iterdir():
        if character_named(file.stem) not in chars:
            file.unlink()
    (tmp_path / "d" / ".DS_Store").write_bytes(b"\0")
    (tmp_path / "d" / f"._A.{suffix}").write_bytes(b"\0")
    (tmp_path / "d" / "notes.txt").write_text("to do")
    source = reading.read(tmp_path / "d", SIGHT)
    assert_is_the_font(source, chars, 0.85, 1 if suffix == "svg" else 8)
    assert all(isinstance(own, Outline) == (suffix == "svg") for own in source.own.values())


@pytest.mark.parametrize("sizes", [(120,) * 6, (300, 90, 200, 120, 150, 400)])
def test_close_crops_of_any_sizes_take_their_usual_places(tmp_path, sizes):
    for char, size in zip("HagIo.", sizes, strict=True):
        cropped(char, size).save(tmp_path / f"U+{ord(char):04X}.PNG")
    assert_is_the_font(reading.read(tmp_path, SIGHT), "HagIo.", 0.7, 45)


def test_a_folder_that_is_empty_doubled_or_blank_is_refused(tmp_path):
    assert "no picture here" in refusal_of(tmp_path)
    Image.new("L", (50, 50), 255).save(tmp_path / "A.png")
    assert "A.png: the picture is blank" in refusal_of(tmp_path)
    cropped("A").save(tmp_path / "A_.png")
    assert "'A' too" in refusal_of(tmp_path)


def test_a_specimen_is_never_written_over_a_drawing(tmp_path, refusal):
    cropped("A").save(tmp_path / "A.png")
    flags = f"--out={tmp_path / 'F.ttf'}", f"--specimen={tmp_path / 'A.png'}"
    assert "source's drawings" in refusal(main, "complete", tmp_path, *flags)


def test_a_view_box_that_starts_above_zero_puts_the_baseline_there(tmp_path):
    svg(tmp_path, '<path d="M0-10h10v-70h-10z"/>', "I.svg", "0 -90 100 120")
    box = reading.read(tmp_path, SIGHT).glyphs["I"].metrics
    assert box.bottom / box.top == pytest.approx(10 / 80, abs=0.001)


BARS = st.tuples(st.integers(-400, 300), st.integers(5, 900))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from("Hxg.-"), BARS, min_size=1), st.integers(500, 1200))
def test_a_stated_baseline_and_size_are_kept_whatever_is_drawn(tmp_path_factory, bars, ascent):
    folder = tmp_path_factory.mktemp("bars")
    for char, (bottom, height) in bars.items():
        bar = f'<path d="M50 {-bottom}h90v{-height}h-90z"/>'
        svg(folder, bar, f"U+{ord(char):04X}.svg", f"0 {-ascent} 1000 {ascent + 400}")
    own = reading.read(folder, SIGHT).own
    for char, (bottom, height) in bars.items():
        assert own[char].path.bounds[1::2] == pytest.approx((bottom, bottom + height), abs=0.01)
        assert np.isnan(own[char].advance)


def test_a_view_box_centred_on_the_origin_states_no_baseline(tmp_path):
    svg(tmp_path, '<path d="M-5 35h10v-70h-10z"/>', "I.svg", "-50 -50 100 100")
    assert reading.read(tmp_path, SIGHT).glyphs["I"].metrics.bottom == pytest.approx(0, abs=1)


def test_svgs_that_were_written_here_keep_their_spacing_unless_they_overhang(tmp_path):
    outlines = {char: alphabet()[char] for char in "Haj"}
    overhanging = Outline(alphabet()["f"].path, alphabet()["f"].path.bounds[2] - 40)
    Font.new(outlines | {"f": overhanging}, "A").save(tmp_path / "d" / "*.svg")
    source = reading.read(tmp_path / "d", SIGHT)
    assert set(repertoire.wanted(source, Design(), "Hajf", {"latin"})) == {"f"}
    made = drawn(saved(building.extended(source, {}, None), tmp_path / "Again.ttf"), "Haj")
    for char, (path, advance) in outlines.items():
        assert made[char][1] == advance
        assert made[char][0].bounds == pytest.approx(path.bounds, abs=1)


def test_a_strip_gives_the_cells_that_are_not_blank(tmp_path):
    strip = Image.new("L", (26 * 64, 64), 255)
    for char in "AHZ":
        strip.paste(ImageOps.pad(cropped(char), (64, 64), color=255), (64 * (ord(char) - 65), 0))
    assert_is_the_font(read(strip, tmp_path / "a.png"), "AHZ")


def test_a_ufo_in_progress_keeps_its_outlines_advances_and_kerning(tmp_path):
    ufo = ufoLib2.Font(kerning={("A", "V"): -77})
    for char in "AVnoB":
        glyph = ufo.newGlyph(char)
        glyph.unicodes, glyph.width = [ord(char)], alphabet()[char].advance
        if char != "B":
            alphabet()[char].path.draw(glyph.getPen())
    ufo.save(tmp_path / "Draft.ufo")
    font = glyphvae.complete(tmp_path / "Draft.ufo")
    assert font.given == "AVno" and "B" in font.added
    full = saved(font, tmp_path / "Full.otf")
    assert kerning(full, "AV") == -77
    for char, (path, advance) in drawn(full, "AVno").items():
        assert advance == alphabet()[char].advance
        assert path.area == pytest.approx(alphabet()[char].path.area, rel=0.01)
    (tmp_path / "Draft.ufo" / "metainfo.plist").write_text("<")
    assert "damaged" in refusal_of(tmp_path / "Draft.ufo")
