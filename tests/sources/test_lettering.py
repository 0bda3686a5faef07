"""Pictures of words, in every format, and refusals."""

import unicodedata
from pathlib import Path

import numpy as np
import pytest
from fontfile_samples import alphabet, drawn, saved
from PIL import Image, ImageChops, ImageDraw, ImageOps
from sources_samples import SIGHT, assert_is_the_font, lettering, photographed, read, refusal_of

import glyphvae
from glyphvae.cli.main import main
from glyphvae.glyphs.charsets import LATIN
from glyphvae.sources import reading
from glyphvae.tracing.trace import trace

EXAMPLES = Path(__file__).parents[2] / "examples"
WORD = "Handglov"


@pytest.mark.parametrize("text", [WORD, "mini jig, Ty!", "Two lines\nof 1984?", "R", "HI"])
def test_a_clean_picture_gives_each_letter_its_shape_size_and_baseline(tmp_path, text):
    assert_is_the_font(read(lettering(text), tmp_path / "a.png", text), text)


@pytest.mark.parametrize("seed", range(3))
def test_any_word_is_read_from_a_tilted_photo_of_ruled_paper(tmp_path, seed):
    rng = np.random.default_rng(seed)
    text = "".join(rng.choice(list("abdeghknoprsuyABEGKMRS"), 8))
    page = lettering(text, 130)
    for y in range(int(rng.integers(20, 90)), page.height, 90):
        rule = Image.new("L", page.size, 255)
        ImageDraw.Draw(rule).line((0, y, page.width, y), 170, 2)
        page = ImageChops.darker(page, rule)
    page = page.rotate(rng.uniform(-5, 5), Image.Resampling.BICUBIC, fillcolor=255)
    assert_is_the_font(read(photographed(page, seed), tmp_path / "a.png", text), text, 0.7, 35)


def test_letters_that_touch_are_cut_apart(tmp_path):
    page = lettering("bone", tracking=-0.03)
    ImageDraw.Draw(page).line((102, 113, 116, 113), 0, 4)
    assert_is_the_font(read(page, tmp_path / "a.png", "bone"), "bone", 0.7, 70)


def test_a_letter_missing_from_the_text_is_not_taken_into_its_neighbour(tmp_path):
    source = read(lettering("handglove"), tmp_path / "a.png", "hanglove")
    assert_is_the_font(source, "hanglove")


def test_an_i_whose_dot_has_merged_with_an_f_is_left_out(tmp_path):
    page = lettering("fine")
    ImageDraw.Draw(page).rectangle((66, 64, 97, 79), 0)
    assert not {"i"} & set(read(page, tmp_path / "a.png", "fine").own)


def test_a_comma_with_the_shape_of_a_slash_is_known_by_its_place(tmp_path):
    page = lettering("one  more")
    ImageDraw.Draw(page).line((236, 128, 224, 158), 0, 4)
    assert read(page, tmp_path / "a.png", "one, more").glyphs[","].metrics.bottom < -100


def test_leaning_letters_keep_their_lean(tmp_path):
    page = lettering(" Hill top ")
    page = page.transform(
        page.size, Image.Transform.AFFINE, (1, 0.3, -35, 0, 1, 0), 3, fillcolor=255
    )
    stem = read(page, tmp_path / "a.png", "Hill top").glyphs["H"].metrics
    left, _, right, top = alphabet()["H"].path.bounds
    assert (stem.right - stem.left) / stem.top == pytest.approx(
        (right - left) / top + 0.3, abs=0.04
    )


def test_colours_may_differ_and_be_lighter_than_the_ground(tmp_path):
    page = lettering(WORD)
    colours = Image.new("RGB", page.size, "#ffd23c")
    colours.paste("#4ab0ff", (0, 0, 180, page.height))
    picture = Image.composite(Image.new("RGB", page.size, "#101830"), colours, page)
    assert_is_the_font(read(picture, tmp_path / "a.png", WORD), WORD)


def test_a_sheet_on_a_desk_is_read(tmp_path):
    desk = ImageOps.expand(lettering(WORD), 150, 70)
    assert_is_the_font(read(photographed(desk, 0), tmp_path / "a.png", WORD), WORD, 0.75)


def test_a_frame_an_underline_and_dust_are_passed_over(tmp_path):
    page = lettering(WORD)
    ImageDraw.Draw(page).rectangle((15, 15, page.width - 15, page.height - 15), None, 0, 5)
    ImageDraw.Draw(page).line((50, 180, 450, 180), 0, 5)
    ImageDraw.Draw(page).circle((150, 70), 1, 0)
    assert_is_the_font(read(page, tmp_path / "a.png", WORD), WORD)


def test_striped_letters_are_read_and_keep_their_stripes(tmp_path):
    page = lettering("HOPE", 200)
    for y in range(0, page.height, 20):
        ImageDraw.Draw(page).line((0, y, page.width, y), 255, 4)
    assert len(trace(read(page, tmp_path / "a.png", "HOPE").own["E"], 1000).path.firstPoints) > 6


def test_a_picture_cropped_to_the_ink_is_read(tmp_path):
    page = lettering(WORD)
    page = page.crop(ImageOps.invert(page).getbbox())
    assert_is_the_font(read(page, tmp_path / "a.png", WORD), WORD)


def transparent(page, colour):
    picture = Image.new("RGBA", page.size, colour)
    picture.putalpha(ImageOps.invert(page))
    return picture


def turned(page):
    picture = page.transpose(Image.Transpose.ROTATE_90)
    picture.getexif()[0x0112] = 6
    return picture


FORMS = {
    "black.png": lambda page: transparent(page, "black"),
    "white.webp": lambda page: transparent(page, "white"),
    "palette.png": lambda page: transparent(page, "navy").quantize(32),
    "deep.png": lambda page: Image.fromarray(np.asarray(page).astype(np.uint16) * 240 + 3000),
    "deep.tiff": lambda page: Image.fromarray(np.asarray(page).astype(np.uint16) * 257),
    "cmyk.jpg": lambda page: page.convert("CMYK"),
    "turned.JPEG": turned,
    "turned.tif": turned,
    "naïve 文字.GIF": lambda page: page,
    "bilevel.bmp": lambda page: page.convert("1", dither=Image.Dither.NONE),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_of_a_picture_gives_the_same_letters(tmp_path, name):
    picture = FORMS[name](lettering(WORD, 160))
    assert_is_the_font(read(picture, tmp_path / name, WORD, exif=picture.getexif()), WORD, 0.85, 15)


def test_heic_gives_what_jpeg_does():
    heic, jpeg = (reading.read(EXAMPLES / f"photo.{end}", SIGHT, WORD) for end in ("heic", "jpg"))
    for char in WORD:
        assert np.abs(heic.glyphs[char].raster - jpeg.glyphs[char].raster).mean() < 0.04


def test_an_accent_stays_with_its_letter_however_the_text_is_composed(tmp_path):
    page = lettering("Bue")
    for x in (122, 143):
        ImageDraw.Draw(page).rectangle((x, 67, x + 10, 77), 0)
    forms = (unicodedata.normalize(form, "Büe") for form in ("NFC", "NFD"))
    first, second = (read(page, tmp_path / "a.png", text).own for text in forms)
    assert list(first) == list(second) == list("Büeu")
    assert len(trace(first["ü"], 1000).path.firstPoints) == 3


def test_large_letters_are_traced_finer_than_the_model_sees(tmp_path):
    page = lettering("Ho", 500)
    ImageDraw.Draw(page).line((0, 420, 450, 420), 255, 2)
    source = read(page, tmp_path / "a.png", "Ho")
    assert len(trace(source.own["H"], 1000).path.firstPoints) == 2


@pytest.mark.parametrize(
    ("text", "kept", "said"),
    [
        ("Hendglov", "Hndglov", "e (looks like a)"),
        ("handglov", "andglov", "h (looks like H)"),
        ("HandglOv", "Handglv", "O (has the size of o)"),
        ("HANDGLOV", "H", "A (looks like a)"),
        ("Handglove", "Handglov", "e ("),
    ],
)
def test_a_mistyped_letter_is_left_out_and_named(tmp_path, text, kept, said):
    source = read(lettering(WORD), tmp_path / "a.png", text)
    assert_is_the_font(source, kept)
    assert said in source.notes[-1]


@pytest.mark.parametrize("text", ["Quartz jinx", "Ha", "Handglov and a great deal more", "Привет"])
def test_another_pictures_text_is_refused_with_what_was_read(tmp_path, text):
    lettering(WORD).save(path := tmp_path / "a.png")
    assert "does not fit the picture, which seems to read 'Handglov'" in refusal_of(path, text)


def test_unusable_files_are_refused_with_their_cause(tmp_path):
    path = tmp_path / "a.png"
    assert "no such file" in refusal_of(path, WORD)
    lettering(WORD).save(path)
    assert "1 to 1000 characters" in refusal_of(path, " ")
    path.write_bytes(path.read_bytes()[:900])
    assert "truncated" in refusal_of(path, WORD)
    photographed(Image.new("L", (400, 300), 255), 0).save(path)
    assert "blank" in refusal_of(path, WORD) and "blank" in refusal_of(path)
    Image.new("1", (16000, 16000)).save(path)
    assert "250 megapixels" in refusal_of(path, WORD)
    assert "only with a picture" in refusal_of(EXAMPLES / "Partial.ttf", WORD)


@pytest.mark.parametrize("seed", range(4))
def test_blotches_of_any_shape_are_refused_in_one_line(tmp_path, seed):
    rng = np.random.default_rng(seed)
    noise = Image.fromarray(rng.integers(0, 256, (*rng.integers(1, 14, 2), 3), np.uint8))
    noise.resize(rng.choice([1, 3, 40, 300], 2).tolist(), seed % 4).save(tmp_path / "a.png")
    refusal_of(tmp_path / "a.png", WORD)


def test_a_refusal_leaves_a_proof_and_no_font(tmp_path, refusal):
    lettering(WORD).save(path := tmp_path / "a.png")
    line = refusal(main, "complete", path, "--text=Quartz", f"--out={tmp_path / 'Full.ttf'}")
    assert "does not fit" in line and "Full-proof.png" in line
    assert {file.name for file in tmp_path.iterdir()} == {"a.png", "Full-proof.png"}


def test_a_picture_becomes_a_whole_font_that_holds_its_letters(tmp_path):
    lettering(WORD, 200).save(path := tmp_path / "my-logo.png")
    font = glyphvae.complete(path, WORD)
    assert set(font.given) == set(WORD) and set(font.added) >= set(LATIN) - set(WORD)
    assert not set(font.added) & set(WORD)
    made = drawn(saved(font, tmp_path / "Full.ttf"), WORD)
    scale = made["H"].path.bounds[3] / alphabet()["H"].path.bounds[3]
    for char, (outline, advance) in made.items():
        assert outline.area == pytest.approx(alphabet()[char].path.area * scale**2, rel=0.05)
        assert advance == pytest.approx(alphabet()[char].advance * scale, abs=90)
    for write in (font.proof, font.specimen):
        with pytest.raises(glyphvae.InputError, match="this is the source"):
            write(path)
