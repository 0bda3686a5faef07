"""The fonts in PDFs, embedded in the ways that producers have."""

import struct

import numpy as np
import pytest
from document_samples import Pdf, looks, named, stripped, themselves, type1
from fontfile_samples import GIVEN, alphabet, partial_font, saved
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from glyphvae.cli.fonts import COMMAND
from glyphvae.errors import InputError
from glyphvae.fontfile import original
from glyphvae.fontfile.font import Font
from glyphvae.sources import documents, scans
from glyphvae.sources.fonts import catalogue
from glyphvae.sources.fonts.pdf.labelling import Labels, labelled

HELVETICA = "<</Type/Font /Subtype/Type1 /BaseFont/Helvetica>>"
WINDOWS = "/Encoding/WinAnsiEncoding"


@pytest.fixture
def pdf():
    return Pdf()


@pytest.fixture
def read(pdf, tmp_path):
    def run(*fonts, wanted=None, **page):
        return looks(catalogue.chosen(pdf.save(tmp_path / "a.pdf", *fonts, **page), wanted)[0])

    return run


def test_truetype_keeps_its_very_points_and_rights(pdf, tmp_path):
    source = partial_font(tmp_path, edit=lambda font: setattr(font["OS/2"], "fsType", 4))
    path = pdf.save(tmp_path / "a.pdf", pdf.simple(source.read_bytes(), WINDOWS))
    data, notes = catalogue.chosen(path)
    before, after = original.load(source.read_bytes()), original.load(data)
    for char in GIVEN:
        points = [{*f["glyf"][f.getBestCmap()[ord(char)]].coordinates} for f in (before, after)]
        assert points[0] == points[1]
    full = original.load(
        saved(Font.extend(path, alphabet(), None, data), tmp_path / "b.ttf").read_bytes()
    )
    assert full["OS/2"].fsType == 4 and "designer" in full["name"].getDebugName(0)
    assert full["name"].getDebugName(1).startswith("Plain") and "hints" in notes[1]


def test_a_mac_map_is_reached_through_the_encoding(pdf, read, tmp_path):
    assert read(pdf.simple(stripped(tmp_path, "Ha’", (1, 0), b"Ha\xd5"), WINDOWS)) == themselves(
        "Ha’"
    )


@pytest.mark.parametrize(("first", "encoding"), [(1, ""), (33, "/Encoding/MacRomanEncoding")])
def test_serial_codes_are_read_by_to_unicode(pdf, read, tmp_path, first, encoding):
    program = stripped(tmp_path, "Hand", (1, 0), range(first, first + 4))
    with pytest.raises(InputError, match="does not say which glyph"):
        read(pdf.simple(program, encoding, flags=4))
    stated = pdf.to_unicode(enumerate("Han", first))
    assert read(pdf.simple(program, encoding + stated, flags=4)) == themselves("Han")


@pytest.mark.parametrize("cff", [False, True])
def test_a_composite_font_is_read_by_to_unicode(pdf, read, tmp_path, cff):
    program = stripped(tmp_path, "Ha-X", cff=cff)
    texts = [(1, "H"), (2, "a"), (3, "\xad"), (4, "Th")]
    assert read(pdf.composite(program, texts)) == themselves("Ha-")


def test_cids_are_mapped_to_glyphs(pdf, read, tmp_path):
    listed = f"/CIDToGIDMap {pdf.stream(struct.pack('>4H', 0, 3, 1, 2))}"
    font = pdf.composite(stripped(tmp_path, "Han"), list(enumerate("nHa", 1)), listed)
    assert read(font) == themselves("Han")


def test_an_embedded_cmap_leads_from_codes_to_cids(pdf, read, tmp_path):
    cmap = "1 begincidchar <48> 1 endcidchar 1 begincidrange <6E> <6F> 2 endcidrange"
    texts = [(ord(char), char) for char in "Hno"]
    font = pdf.composite(stripped(tmp_path, "Hno"), texts, encoding=f" {pdf.stream(cmap + ' ')}")
    assert read(font) == themselves("Hno")


def test_names_correct_the_case_and_to_unicode_corrects_false_names(pdf, read):
    program = type1(named("Han") | {"b.sc": "B", "c": "Q", "g7": "d"}, "t1")
    encoding = "/Encoding <</Differences [1 /H /a /n /b.sc /c /g7]>>"
    assert read(
        pdf.simple(program, encoding + pdf.to_unicode(enumerate("hanbQd", 1)))
    ) == themselves("HanQd")


def test_small_capitals_without_names_are_not_taken_for_lower_case():
    stated = [(68, "a"), (69, "b"), (72, "e"), (400, "a"), (401, "b"), (402, "c")]
    assert labelled(Labels(stated, [], [], True), bool) == {"a": 68, "b": 69, "e": 72}


@given(st.permutations("Handglov"))
def test_a_map_that_is_mostly_false_counts_for_nothing(order):
    stated = list(enumerate(order, 1))
    encoded = [(glyph, chr(32 + glyph)) for glyph in range(1, 12)]
    assert labelled(Labels(stated, encoded, []), bool) == {char: g for g, char in stated}


@pytest.mark.parametrize("kind", [3, 42])
def test_matplotlibs_fonts_are_read(tmp_path, kind):
    from matplotlib import figure, rc_context

    with rc_context({"pdf.fonttype": kind}):
        (page := figure.Figure()).text(0, 0, GIVEN, font=partial_font(tmp_path))
        page.savefig(tmp_path / "a.pdf")
    assert looks(catalogue.chosen(tmp_path / "a.pdf")[0]) == themselves(GIVEN)


def test_type_3_pieces_are_one_upright_font_with_its_holes(pdf, tmp_path):
    descriptor = pdf.add("<</FontName/ABCDEF+Boxes>>")
    drawings = {"o": "0 0 400 -500 re 100 -100 200 -300 re f*", "l": "80 w 50 0 m 50 -700 l S"}
    pieces = [
        f"<</Type/Font /Subtype/Type3 /FontMatrix [.001 0 0 -.001 0 0] /FirstChar 1 /Widths [450] "
        f"/FontDescriptor {descriptor} /Encoding <</Differences [1 /{char}]>> "
        f"/CharProcs <</{char} {pdf.stream(f'450 0 d0 {drawing}')}>>>>"
        for char, drawing in drawings.items()
    ]
    font = original.load(catalogue.chosen(pdf.save(tmp_path / "a.pdf", *pieces))[0])
    ring, stem = original.outlines(font, "ol").values()
    assert (ring.metrics, ring.path.area) == ((0, 0, 400, 500, 450), 140_000)
    assert stem.metrics == (10, 0, 90, 700, 450)


def test_subsets_are_joined_unless_their_letters_differ(pdf, read, tmp_path):
    def subset(chars, texts):
        return pdf.composite(stripped(tmp_path, chars), list(enumerate(texts, 1)))

    form = pdf.stream("", f"/Subtype/Form /Resources <</Font <</F {subset('dog', 'dog')}>>>>")
    page = {"resources": f"/XObject <</X {form}>>"}
    fonts = subset("Han", "Han"), subset("nv", "nv"), subset("AN", "an"), HELVETICA
    with pytest.raises(InputError, match=r"2 fonts; choose .* --font: 1 Plain, 2 Plain \(2\)$"):
        read(*fonts, **page)
    assert read(*fonts, wanted="plain", **page) == themselves("Hanvdog")
    with pytest.raises(InputError, match="Helvetica is not embedded"):
        read(*fonts, wanted=3, **page)


def test_the_fonts_are_listed_and_saved(pdf, tmp_path, capsys):
    fonts = pdf.simple(b"\0\1\0\0", name="Torn"), pdf.simple(type1(named("Han"), "t1")), HELVETICA
    COMMAND.main("fonts", [str(pdf.save(tmp_path / "a.pdf", *fonts)), f"--out={tmp_path}/out"])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[0] == "1 Plain 3 characters: Han" and lines[1].startswith("2 Torn is damaged")
    assert looks((tmp_path / "out" / "1-Plain.otf").read_bytes()) == themselves("Han")


def test_a_scan_is_a_picture_whatever_text_lies_unseen_on_it(pdf, tmp_path):
    image = "/Subtype/Image /Width 2 /Height 1 /BitsPerComponent 8 /ColorSpace/DeviceGray"
    scan = f"/XObject <</I {pdf.stream(bytes([0, 255]), image)}>>"
    font = pdf.simple(partial_font(tmp_path).read_bytes(), WINDOWS)

    def page(mode, picture="q 200 0 0 100 0 0 cm /I Do Q"):
        content = f"{picture} BT {mode} Tr /F1 9 Tf (Hand) Tj ET"
        return pdf.save(tmp_path / "a.pdf", font, content=content, resources=scan)

    assert documents.is_picture(page(3), False, None)
    with pytest.raises(InputError, match="scanned page.*--font=none.*--font=1"):
        documents.is_picture(page(0), False, None)
    assert documents.is_picture(page(0), True, None) and documents.is_picture(
        page(0), False, "none"
    )
    assert not documents.is_picture(page(0, ""), False, None)


def test_a_scan_comes_at_its_own_resolution(tmp_path):
    pixels = np.kron([[0, 255], [255, 255]], np.ones((150, 200))).astype(np.uint8)
    Image.fromarray(pixels).save(tmp_path / "a.pdf", resolution=200)
    (page,) = scans.pages_of(tmp_path / "a.pdf")
    assert page.shape == (300, 400, 3) and abs(page[..., 0] - pixels.astype(int)).mean() < 2


def test_a_font_that_is_not_embedded_is_never_drawn_in_another(pdf, tmp_path):
    path = pdf.save(tmp_path / "a.pdf", HELVETICA, content="BT /F1 50 Tf (Hand) Tj ET")
    with pytest.raises(InputError, match="Helvetica is not embedded"):
        documents.is_picture(path, False, None)
    assert next(scans.pages_of(path)).min() == 255


def test_a_typeset_page_is_not_traced_as_one_of_several_pictures(pdf, tmp_path):
    path = pdf.save(tmp_path / "a.pdf", pdf.simple(partial_font(tmp_path).read_bytes(), WINDOWS))
    with pytest.raises(InputError, match="has fonts"):
        documents.refuse_typeset(path)
    Image.new("L", (40, 30)).save(path)
    documents.refuse_typeset(path)
