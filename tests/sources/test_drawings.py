"""Folders of drawings, SVG, templates, strips and UFOs."""

import random

import numpy as np
import pytest
import ufoLib2
from fontfile_samples import alphabet, drawn, kerning, saved
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont, ImageOps
from sources_samples import SIGHT, assert_is_the_font, lettering, photographed, read, refusal_of

import glyphvae
from glyphvae.cli.main import main
from glyphvae.completion import building, repertoire
from glyphvae.completion.design import Design
from glyphvae.errors import InputError
from glyphvae.fontfile.font import Font
from glyphvae.glyphs.outline import Outline
from glyphvae.sources import reading
from glyphvae.sources.drawings.svg import read_svg
from glyphvae.sources.names import character_named
from glyphvae.sources.pictures import template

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


def svg(folder, body, name="A.svg", box="0 0 100 100"):
    head = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    (folder / name).write_text(f'{head} width="40mm" height="40mm" viewBox="{box}">{body}</svg>')
    return folder / name


@pytest.mark.parametrize("char", NAMES)
def test_files_may_be_named_as_people_name_them(char):
    assert [character_named(name) for name in NAMES[char]] == [char] * len(NAMES[char])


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


SQUARE, INNER = "M10 10h40v40h-40z", "M20 20h20v20h-20z"
AREAS = {
    f'<path d="{SQUARE}{INNER}"/>': 1600,
    f'<path d="{SQUARE}{INNER}" fill-rule="evenodd"/>': 1200,
    f'<path d="{SQUARE}"/><path d="{INNER}" fill="#fff"/>': 1200,
    f'<rect width="100%" height="100%" fill="#fec"/><path d="{SQUARE}"/>': 1600,
    f'<rect width="100" height="100"/><path d="{INNER}" fill="gold"/>': 400,
    f'<path d="{INNER}" fill="white"/>': 400,
    f'<g transform="rotate(30) scale(2 .5)"><path transform="scale(.5)" d="{SQUARE}"/></g>': 400,
    '<circle cx="50" cy="50" r="20" fill="none" stroke="red" stroke-width="4"/>': 160 * np.pi,
    '<path d="M10 10h30" stroke="#000" stroke-width="4" transform="scale(1 3)"/>': 360,
    '<path d="M9 9h0" style="stroke:#000;stroke-width:10;stroke-linecap:round"/>': 25 * np.pi,
    f'<style>.a{{fill:none}}</style><path class="a" d="{SQUARE}"/><path d="{INNER}"/>': 400,
    f'<path display="none" d="{SQUARE}"/><path opacity="0" d="{SQUARE}"/><path d="{INNER}"/>': 400,
    f'<symbol id="s"><path d="{INNER}"/></symbol><use xlink:href="#s" x="30"/>': 400,
    f'<g clip-path="url(#c)"><path d="{INNER}"/></g>'
    '<defs><clipPath id="c"><rect width="100" height="100" fill="white"/></clipPath></defs>': 400,
}


@pytest.mark.parametrize("body", AREAS)
def test_an_svg_has_the_ink_that_a_viewer_shows(tmp_path, body):
    assert read_svg(svg(tmp_path, body)).path.area == pytest.approx(AREAS[body], rel=0.01)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_svg_may_be_saved_as_windows_saves_it(tmp_path, encoding):
    path = svg(tmp_path, f'\r\n<title>A</title><path d="{SQUARE}"/>')
    path.write_text(path.read_text(), encoding)
    assert read_svg(path).path.area == pytest.approx(1600)


def test_a_view_box_that_starts_above_zero_puts_the_baseline_there(tmp_path):
    svg(tmp_path, '<path d="M0-10h10v-70h-10z"/>', "I.svg", "0 -90 100 120")
    box = reading.read(tmp_path, SIGHT).glyphs["I"].metrics
    assert box.bottom / box.top == pytest.approx(10 / 80, abs=0.001)


BARS = st.tuples(st.integers(-400, 700), st.integers(5, 900))


@settings(max_examples=60, deadline=None)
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


def test_an_svg_of_a_word_is_read_with_its_text(tmp_path):
    Font.new({"R": alphabet()["R"]}, "A").save(tmp_path / "d" / "*.svg")
    assert_is_the_font(reading.read(tmp_path / "d" / "U+0052.svg", SIGHT, "R"), "R")


def test_an_svg_takes_nothing_from_other_files(tmp_path):
    other = svg(tmp_path, f'<path id="p" d="{SQUARE}"/>', "other.svg")
    assert not read_svg(svg(tmp_path, '<use href="other.svg#p"/>')).path.area
    assert "bitmap" in refusal_of(svg(tmp_path, '<image href="other.svg"/>'), "A")
    path = svg(tmp_path, "&other;")
    path.write_text(f'<!DOCTYPE svg [<!ENTITY other SYSTEM "{other}">]>{path.read_text()}')
    assert "undefined entity" in refusal_of(path, "A")


def test_an_svg_that_cannot_be_drawn_is_refused(tmp_path):
    assert "live text" in refusal_of(svg(tmp_path, "<text>A</text>"), "A")
    assert "2000 elements" in refusal_of(svg(tmp_path, '<g id="g"><use href="#g"/></g>'), "A")
    assert "damaged" in refusal_of(svg(tmp_path, "<path"), "A")
    clip = (
        f'<clipPath id="c"><path d="{INNER}"/></clipPath><path clip-path="url(#c)" d="{SQUARE}"/>'
    )
    assert "clip" in refusal_of(svg(tmp_path, clip), "A")


def test_mutated_svgs_and_names_are_read_or_refused(tmp_path):
    rng = random.Random(0)
    for _ in range(400):
        text = list(svg(tmp_path, "".join(rng.sample(list(AREAS), 2))).read_text())
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(88, len(text))] = rng.choice(
                [*"0-.e9 zaM%", "1e30", "1e-9", "nan", ""]
            )
        (tmp_path / "A.svg").write_text("".join(text))
        try:
            assert np.isfinite(reading.read(tmp_path, SIGHT).glyphs["A"].metrics[:4]).all()
        except InputError as error:
            assert "\n" not in str(error)
        name = "".join(
            rng.choices([*"aAU+_. 0Fß", "uni", "upper", "0x", "one"], k=rng.randint(0, 6))
        )
        assert len(character_named(name) or "-") == 1


def filled_in(chars):
    page, font = template.draw_page("letter"), ImageFont.load_default(210)
    left, top = np.subtract(template.PAPERS["letter"], template.AREA) / 2
    for char, x, y in template.boxes():
        if char in chars:
            at = np.array([left + x + 10, top + y + 17.5]) * template.DOTS_PER_MM
            ImageDraw.Draw(page).text(tuple(at), char, 30, font, "ms")
    return page


def test_a_template_is_read_upside_down_and_at_an_angle(tmp_path):
    page = filled_in("Hgy7,").reduce(2)
    page = page.transform(
        (1400, 1700),
        Image.Transform.PERSPECTIVE,
        (-1.1, 0.1, 1330, -0.05, -1.15, 1800, 2e-5, 5e-5),
        3,
        fillcolor=90,
    )
    source = read(photographed(page, 1), tmp_path / "a.jpg", quality=90)
    assert_is_the_font(source, "Hgy7,", 0.7, 30)


def test_an_empty_or_partial_template_is_refused(tmp_path):
    main(["template", f"--out={tmp_path / 't.png'}"])
    assert "nothing written" in refusal_of(tmp_path / "t.png")
    filled_in("H").crop((0, 0, 2500, 2000)).reduce(2).save(tmp_path / "half.png")
    assert "2 corner squares" in refusal_of(tmp_path / "half.png")


def test_the_template_is_a_pdf_of_the_papers_size_and_replaces_nothing(tmp_path, refusal):
    flags = f"--out={tmp_path / 't.pdf'}", "--paper=letter"
    main(["template", *flags])
    box = (tmp_path / "t.pdf").read_bytes().split(b"/MediaBox [")[1].split(b"]")[0]
    assert list(map(float, box.split())) == pytest.approx([0, 0, 612, 792], abs=0.5)
    assert "already exists" in refusal(main, "template", *flags)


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
