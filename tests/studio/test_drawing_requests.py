"""Drawings, drafts and designs, through the API."""

import numpy as np
import pytest
from fontfile_samples import drawn
from fontTools.ttLib import TTFont
from studio_samples import EXAMPLE, SMALL, STEM, H, completed, files, pen, post, refused, uploaded

from glyphvae.glyphs.shapes import box, runs

DRAFT = SMALL | {"draft": True}


def test_a_drawing_replaces_one_letter_of_a_font_and_the_rest_stay():
    source = {"files": files({"p.ttf": EXAMPLE.read_bytes()}), "text": None}
    stroke = {"path": "M500 -660L500 -40", "width": 80}
    answer, font = completed(drawings={"l": [stroke]}, source=source, characters="lHn")
    after, before = drawn(font, "Hl"), drawn(EXAMPLE, "H")
    em = TTFont(EXAMPLE)["head"].unitsPerEm
    assert sorted(answer["given"]) == sorted("Handglov") and not answer["nothing_to_add"]
    assert after["H"].path == before["H"].path and after["H"].advance == before["H"].advance
    left, bottom, right, top = after["l"].path.bounds
    assert (right - left, bottom, top) == pytest.approx((0.08 * em, 0, 0.7 * em), abs=2)


def test_a_stray_click_and_half_a_letter_change_nothing_until_they_are_confirmed():
    begun = {
        "H": H,
        "k": [pen((600, -300))],
        "N": STEM,
        "o": [],
        "x": [*STEM, STEM[0] | {"erase": True, "width": 200}],
    }
    request = DRAFT | {"characters": "kNox"}
    answer, font = completed(**request | {"drawings": begun})
    assert answer["waiting"] == {
        "k": "It is only a dot so far.",
        "N": "It does not look like N yet.",
    }
    assert drawn(font, "kNox") == drawn(completed(**request)[1], "kNox")
    answer, font = completed(**request | {"drawings": begun, "confirmed": "N"})
    assert list(answer["waiting"]) == ["k"] and box(drawn(font, "N")["N"].path).width < 90


def test_with_nothing_else_half_a_letter_makes_a_provisional_font_and_a_click_none():
    assert completed(**DRAFT | {"drawings": {"H": STEM}})[0]["provisional"]
    assert list(refused("complete", drawings={"H": [pen((0, 0))]})["waiting"]) == ["H"]


def test_hundreds_of_strokes_and_a_very_long_one_are_kept():
    long = pen(*((500 + 3 * np.sin(y / 9), y) for y in np.linspace(-660, -40, 15_000).tolist()))
    bar = [pen((x, -360), (x + 9, -360)) for x in range(500, 890)]
    answer, font = completed(**DRAFT | {"drawings": {"H": [long, *bar, H[1]]}})
    assert not answer["waiting"]
    assert np.diff(runs(drawn(font, "H")["H"].path, np.array([360.0])))[0, 0] > 470


def test_any_character_can_be_drawn_and_an_accent_goes_on_its_letters():
    arrow = [pen((200, -300), (900, -300)), pen((700, -500), (900, -300), (700, -100))]
    flat_acute = [pen((450, -620), (850, -680), width=30)]
    drawings = {"H": H, "→": arrow, "\u0301": flat_acute}
    answer, font = completed(drawings=drawings, characters="→é", draft=True)
    letters = drawn(font, "→é")
    assert "→" in answer["given"] and box(letters["→"].path).width == pytest.approx(780, abs=3)
    accent = max(letters["é"].path.contours, key=lambda contour: box(contour).top)
    assert box(accent).width == pytest.approx(430, abs=15)


def test_a_drawn_accented_letter_lends_its_base_unless_the_font_has_that():
    drawings = {"Ĥ": [*H, pen((560, -800), (700, -920), (840, -800), width=60)]}
    request = {"drawings": drawings, "characters": "H", "draft": True}
    assert box(drawn(completed(**request)[1], "H")["H"].path).width == pytest.approx(480, abs=2)
    font = completed(**request, source={"files": files({"p.ttf": EXAMPLE.read_bytes()})})[1]
    assert drawn(font, "H") == drawn(EXAMPLE, "H")


def test_a_draft_of_an_upload_has_only_what_was_asked_and_follows_the_controls():
    project = {"source": {"id": uploaded({"p.ttf": EXAMPLE.read_bytes()})["id"]}}
    whole = post("download", **project).content
    project = {"source": {"id": uploaded({"whole.ttf": whole})["id"]}, "characters": "aKé"}
    answer, font = completed(**project, draft=True, bolder=50)
    assert "already has every character" in answer["nothing_to_add"]
    assert answer["characters"] == " Kaé" and "é" in answer["given"]
    plain = drawn(completed(**project, draft=True)[1], "aKé")
    for char, letter in drawn(font, "aKé").items():
        assert 1.15 < letter.path.area / plain[char].path.area < 1.8


def test_designs_differ_and_a_pick_keeps_its_shape_when_the_style_changes():
    designs = post("designs", **SMALL, character="J")["designs"]
    assert len(designs) >= 3 and len({design["path"] for design in designs}) == len(designs)
    assert designs[0]["pick"] is None and designs[0]["chosen"]

    def depth(**changes):
        font = completed(**DRAFT | {"characters": "J"} | changes)[1]
        return box(drawn(font, "J")["J"].path).bottom

    picks = [{"J": design["pick"]} for design in designs[1:]]
    deep = min(picks, key=lambda pick: depth(picks=pick))
    assert depth() > -40 and depth(picks=deep) < -80
    assert depth(picks=deep, bolder=60, slant=8, seed=3, drawings={"H": H, "l": STEM}) < -80
    again = post("designs", **SMALL, character="J", picks=deep, seed=3)["designs"]
    assert [design["pick"] for design in again if design["chosen"]] == [deep["J"]]


def test_the_letter_to_trace_is_the_made_one_and_not_the_drawing():
    request = {"character": "l", "most": 1}
    made = post("designs", **SMALL, **request)
    assert len(made["designs"]) == 1 and made == post(
        "designs", drawings={"H": H, "l": STEM}, **request
    )
    assert post("designs", **SMALL, character="\u0301")["designs"][0]["path"]
    assert post("designs", **request) == post("designs", **SMALL, character="語") == {"designs": []}


@pytest.mark.parametrize(
    ("project", "status", "field", "reason"),
    [
        ({}, 400, None, "nothing to start from"),
        (SMALL | {"bolder": 500}, 400, None, "bolder runs from"),
        (SMALL | {"name": "x" * 64}, 400, "name", "family name"),
        (SMALL | {"picks": {"a": "best"}}, 400, "picks", "not one of the designs"),
        (SMALL | {"model": "a.keras"}, 422, "model", "model is not a field that the studio knows"),
        (SMALL | {"seed": -1}, 422, "seed", "the seed must be 0 or more"),
        ({"drawings": {"ab": STEM}}, 422, "drawings.ab", "'ab' is not one visible character"),
        ({"drawings": {"l": STEM * 2001}}, 422, "drawings.l", "limit of 2,000 strokes"),
        ({"drawings": {"l": [pen((0, 0), width=1)]}}, 422, "drawings.l", "width of stroke 1 of l"),
        ({"drawings": {"l": [{"width": 9}]}}, 422, "drawings.l", "its points or its path"),
        ({"drawings": {"l": [{"path": 'M0 0"/>', "width": 9}]}}, 422, "drawings.l", "right kind"),
        ({"drawings": {"l": [{"path": "M0 0C1", "width": 9}]}}, 400, "drawings.l", "SVG path"),
    ],
)
def test_a_bad_request_gets_one_plain_line_and_its_field(project, status, field, reason):
    answer = refused("complete", **project)
    assert (answer["status"], answer["field"]) == (status, field) and reason in answer["error"]
