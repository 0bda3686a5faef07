"""Uploads, photos and downloads, through the API."""

import base64
import io
import json
from functools import cache
from urllib.parse import unquote

import pytest
from fontfile_samples import drawn
from fontTools.ttLib import TTCollection, TTFont
from PIL import Image, ImageDraw, ImageFont
from studio_samples import (
    EXAMPLE,
    SMALL,
    STEM,
    SVG,
    client,
    completed,
    files,
    post,
    refused,
    unzipped,
    uploaded,
    zipped,
)

from glyphvae.sources import reading
from glyphvae.sources.pictures import kinds

QUICK = {"characters": "Hn", "draft": True}
LITTER = {".DS_Store": b"\0", "__MACOSX/._L.svg": b"\0", "Thumbs.db": b"\0", "README.txt": b"Hi"}


@cache
def photo_of(text):
    photo, stream = Image.new("RGB", (700, 300), "wheat"), io.BytesIO()
    ImageDraw.Draw(photo).text((40, 40), text, "navy", ImageFont.truetype(EXAMPLE, 180))
    photo.save(stream, "JPEG")
    return stream.getvalue()


@cache
def downloaded(format, family=False):
    return post(
        "download", **SMALL, name="My Font", format=format, family=family, bolder=100 * family
    )


def test_litter_is_ignored_and_no_name_leads_out_of_the_upload(tmp_path):
    letters = {f"{tmp_path}/L.svg": SVG, f"../../{tmp_path}/T.svg": SVG, "logo.svg": SVG}
    for named in (letters | LITTER, {"all.zip": zipped(letters | LITTER)}):
        answer, _ = completed(source={"files": files(named)}, **QUICK)
        assert answer["given"] == "LT" and "logo.svg" in answer["notes"][0]
    assert not list(tmp_path.iterdir())


def test_an_upload_is_read_once_and_a_forgotten_one_is_asked_for_again(monkeypatch):
    source = {"id": uploaded({"once.ttf": EXAMPLE.read_bytes()})["id"]}
    completed(source=source, **QUICK)
    monkeypatch.delattr(reading, "read")
    assert "l" in completed(source=source, drawings={"l": STEM}, **QUICK)[0]["given"]
    answer = refused("complete", source=source, other={"id": "a"}, blend=1, photos=[{"id": "b"}])
    assert (answer["status"], answer["missing"]) == (410, ["a", "b"])


@pytest.mark.parametrize("format", ["svg", "ufo", "ufoz", "glyphs", "glyphspackage"])
def test_the_studio_takes_its_own_downloads_back(format):
    response = downloaded(format)
    name = unquote(response.headers["content-disposition"]).split("''")[1]
    source = {"id": uploaded({name: response.content})["id"]}
    ours = drawn(io.BytesIO(downloaded("ttf").content), "n")["n"]
    theirs = drawn(completed(source=source, **QUICK)[1], "n")["n"]
    assert theirs.metrics == pytest.approx(ours.metrics, abs=1.5)


def test_a_dropped_ufo_is_completed_in_place_or_with_a_letter_redrawn():
    source = {"id": uploaded(unzipped(downloaded("ufo").content) | LITTER)["id"]}
    for char in "lH":
        order = {"drawings": {char: STEM}, "confirmed": char, "characters": "T", "format": "ufo"}
        glyphs = unzipped(post("download", source=source, **order).content).values()
        for code in (ord(char), ord("T")):
            assert sum(b'hex="%04X"' % code in glyph for glyph in glyphs) == 1


def test_hundreds_of_letters_are_one_upload():
    answer = uploaded({f"U+{code:04X}.svg": SVG for code in range(0x100, 0x370)})
    assert (answer["kind"], answer["name"]) == ("letters", "624 letters")


def test_a_font_is_chosen_from_a_collection_or_a_zip():
    family, collection, stream = downloaded("ttf", True).content, TTCollection(), io.BytesIO()
    collection.fonts = [TTFont(io.BytesIO(data)) for _, data in sorted(unzipped(family).items())]
    collection.save(stream)
    for named in ({"all.ttc": stream.getvalue()}, {"all.zip": family}):
        upload = uploaded(named)
        number = next(f["number"] for f in upload["fonts"] if "BoldItalic" in f["name"])
        font = TTFont(completed(source={"id": upload["id"], "font": number}, **QUICK)[1])
        assert len(upload["fonts"]) == 4 and font["post"].italicAngle < -5
    assert "Regular" in upload["fonts"][0]["name"]


@pytest.mark.parametrize(
    ("named", "reason"),
    [
        ({"mine.ttf": b"text"}, "mine.ttf: not a font file"),
        ({"notes.txt": b"text"}, "notes.txt: not a font"),
        ({"all.zip": b"text"}, "all.zip: damaged"),
        ({"A.svg": SVG, "B_.svg": b"text"}, "B_.svg: "),
        ({"A.svg": SVG, "A_.svg": SVG}, "A_.svg: A.svg is 'A' too"),
        ({"a.ufo/features.fea": b"include(../../b.fea);"}, "features.fea: its features include"),
    ],
)
def test_a_bad_file_is_blamed_by_its_own_name_and_field(named, reason):
    for field in ("source", "other"):
        answer = refused("complete", **SMALL, blend=0.5, **{field: {"files": files(named)}})
        assert answer["field"] == field and answer["error"].startswith(reason)


def test_a_bad_blend_file_blocks_nothing_while_it_is_not_blended():
    assert completed(**SMALL, other={"files": files({"mine.ttf": b"text"})})[0]["given"] == "H"


def test_a_photo_sent_with_its_text_has_a_proof():
    source = {"files": files({"1.jpg": photo_of("Hand")}), "text": "Hand"}
    answer, _ = completed(source=source, characters="Hn")
    assert answer["given"] == "Hadn" and Image.open(io.BytesIO(base64.b64decode(answer["proof"])))


def test_numbered_photos_are_read_cropped_and_overruled_letter_by_letter(monkeypatch):
    upload = uploaded({"1.jpg": photo_of("Hand"), "2.jpg": photo_of("glov")})
    assert [photo["name"] for photo in upload["photos"]] == ["1.jpg", "2.jpg"]
    first, second = {"id": upload["id"]}, {"id": upload["id"], "file": 1, "text": "glov"}
    answer = post("photo", **first)
    letters = {letter["character"]: letter for letter in answer["pages"][0]["letters"]}
    assert answer["text"] == "Hand" and letters["H"]["at"][0] < letters["a"]["at"][0] < 50

    gap = (letters["H"]["corners"][1][0], 0, 100, 100)
    assert post("photo", **first, crop=gap)["text"] == "and"
    post("photo", **first), post("photo", **second)
    monkeypatch.delattr(kinds, "look_at")
    first["letters"] = [
        {"at": letters["a"]["at"], "keep": False},
        {"at": letters["n"]["at"], "character": "h"},
    ]
    states = [
        (one["character"], one["status"]) for one in post("photo", **first)["pages"][0]["letters"]
    ]
    assert states == [("H", "kept"), ("a", "dropped"), ("h", "kept"), ("d", "kept")]
    given = completed(photos=[first, second], **QUICK)[0]["given"]
    assert {*"Hhdgov"} <= {*given} and not {*"an"} & {*given}


def test_a_photo_that_gives_nothing_is_still_shown_and_is_blamed_among_others():
    good, blank = ({"id": uploaded({"1.jpg": photo_of(text)})["id"]} for text in ("Hand", ""))
    answer = post("photo", **blank)
    assert answer["problem"].startswith("1.jpg: ") and answer["pages"][0]["width"] == 700
    assert refused("complete", photos=[good | {"text": "Hand"}, blank])["field"] == "photos.1"


def test_a_template_is_printed_for_the_characters_asked_and_is_known_again():
    page = client().get("/api/template", params={"paper": "letter", "characters": "Жß"}).content
    upload = uploaded({"template.pdf": page})
    assert page.startswith(b"%PDF") and upload["kind"] == "photos"
    assert "unknown language" in client().get("/api/template?languages=zz").json()["error"]


def test_a_family_at_a_sliders_end_has_four_styles_named_after_the_font():
    response = downloaded("ttf", True)
    fonts = unzipped(response.content)
    styles = ("Bold", "BoldItalic", "Italic", "Regular")
    assert sorted(fonts) == [f"MyFont-{style}.ttf" for style in styles]
    bold, regular = (drawn(io.BytesIO(fonts[f"MyFont-{s}.ttf"]), "H")["H"] for s in styles[::3])
    assert bold.path.area > 1.2 * regular.path.area
    assert "the Bold has it" in json.loads(unquote(response.headers["x-notes"]))[0]


def test_a_variable_font_comes_as_one_file_or_as_a_designspace():
    response = post("download", **SMALL, name="My Font", variable=True)
    assert response.headers["content-disposition"].endswith("MyFont-Variable.ttf")
    assert [axis.axisTag for axis in TTFont(io.BytesIO(response.content))["fvar"].axes] == ["wght"]
    names = {name.split("/")[0] for name in unzipped(downloaded("designspace").content)}
    assert {"MyFont-Variable.designspace", "MyFont-Variable-Bold.ufo"} <= names
    assert refused("download", **SMALL, variable=True, format="svg")["field"] == "variable"


def test_languages_and_characters_are_added_to_the_usual_ones():
    answer, _ = completed(drawings=SMALL["drawings"], languages=["vi"], extra="Ж")
    assert {*"ệЖřß"} <= {*answer["characters"]} and "Я" not in answer["characters"]
    assert "Vietnamese" in answer["languages"]


@pytest.mark.parametrize(("format", "signature"), [("otf", b"OTTO"), ("woff2", b"wOF2")])
def test_a_download_has_its_format_and_a_harmless_name(format, signature):
    response = post("download", **SMALL, format=format, name='../Ж"\r\nX: y')
    assert response.content.startswith(signature) and "x" not in response.headers
    assert unquote(response.headers["content-disposition"]).endswith(f"''ЖXy.{format}")
