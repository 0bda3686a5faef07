"""The proof as data, and rulings on single letters of it."""

import numpy as np
import pytest
import template_samples as pages
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from sources_samples import SIGHT, lettering, refusal_of

from glyphvae.errors import InputError
from glyphvae.sources import reading
from glyphvae.sources.pictures import ocr
from glyphvae.sources.pictures.choices import Choices, Ruling
from glyphvae.sources.pictures.kinds import look_at, shows_lettering, source_from
from glyphvae.sources.pictures.views import viewed


@pytest.fixture(scope="module")
def word(tmp_path_factory):
    """Its third letter is mistyped, and its file is gone."""
    lettering("Handball").save(path := tmp_path_factory.mktemp("word") / "a.png")
    look = look_at(path, "Hamdball")
    path.unlink()
    return look


def under(look, *rulings):
    return source_from([(look, Choices(rulings=rulings))])


def states(source):
    return [letter.state for letter in source.proofs[0].letters]


def test_every_instance_is_listed_with_what_became_of_it(word):
    (proof,) = under(word).proofs
    assert proof.text == "Handball" and proof.picture.size == lettering("Handball").size
    assert "".join(letter.char for letter in proof.letters) == "Hamdball"
    assert [(one.char, one.why) for one in proof.letters if one.why] == [("m", "looks like n")]
    assert sorted(one.char for one in proof.letters if one.state == "spare") == ["a", "l"]


def test_single_letters_are_kept_dropped_and_relabelled_without_reading_again(word, monkeypatch):
    monkeypatch.setattr(ocr, "_run", None)
    before = under(word)
    letters = before.proofs[0].letters
    spare = next(i for i, one in enumerate(letters) if one.state == "spare")
    source = under(
        word,
        Ruling(*letters[0].middle),
        Ruling(*letters[0].middle, keep=False),
        Ruling(*letters[2].middle, char="n"),
        Ruling(*letters[spare].middle),
        Ruling(1, 1, keep=False),
        Ruling(*letters[3].middle, keep=False, page=1),
    )
    assert set(source.own) == set("andbl")
    assert source.own["a"] is source.proofs[0].letters[spare].drawing
    assert source.proofs[0].letters[0].why == "was dropped"
    assert under(word).proofs == before.proofs and states(under(word)) == states(before)


def test_a_refused_picture_has_a_proof_from_which_letters_can_be_taken(tmp_path):
    lettering("Hand").save(path := tmp_path / "a.png")
    look = look_at(path, "Rome")
    with pytest.raises(InputError, match="does not fit"):
        under(look)
    (proof,) = look.proofs()
    assert proof.text == "Hand" and all(letter.why for letter in proof.letters)
    assert set(under(look, Ruling(*proof.letters[0].middle, char="H")).own) == {"H"}


def test_corners_hold_their_letters_in_a_turned_and_cropped_picture(tmp_path):
    page = Image.new("L", (900, 700), 255)
    page.paste(lettering("Hand").rotate(96, expand=True, fillcolor=255), (450, 150))
    page.save(path := tmp_path / "a.png")
    (proof,) = look_at(path, "Hand", (30, 10, 100, 100)).proofs()
    corners = np.array([letter.corners for letter in proof.letters]) * page.size / 100
    ink = np.argwhere(np.asarray(page) < 128)[:, ::-1]
    assert corners.min((0, 1)) == pytest.approx(ink.min(0), abs=8)
    assert corners.max((0, 1)) == pytest.approx(ink.max(0), abs=8)
    assert (np.diff(corners.mean(1)[:, 1]) < 0).all()


@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.integers(0, 3), st.integers(20, 39), st.integers(6, 29))
def test_a_pixel_of_a_turned_crop_is_found_again_on_the_page(turns, x, y):
    page = np.zeros((30, 40, 3), np.uint8)
    page[y, x] = 255
    view, part = viewed("a", page, choices=Choices(crop=(50, 20, 100, 100)))
    point = np.argwhere(np.rot90(part, turns)[..., 0])[:, ::-1]
    wanted = (x + 0.5) / 0.4, (y + 0.5) / 0.3
    assert view.percentages(point, turns)[0] == pytest.approx(wanted, abs=0.01)


def test_a_templates_boxes_are_ruled_on_where_the_photo_shows_them(tmp_path):
    photo = pages.photo(pages.filled_in("Han"))
    Image.fromarray(photo).save(path := tmp_path / "1.jpg")
    look = look_at(path, None)
    first, second, third = look.proofs()[0].letters
    # The photo is upside down.
    assert first.middle[0] > second.middle[0] > third.middle[0] > 50 < first.middle[1]
    source = under(look, Ruling(*first.middle, keep=False), Ruling(*third.middle, char="a"))
    assert list(source.own) == ["a"] and states(source) == ["left out", "kept", "kept"]
    assert source.own["a"] is source.proofs[0].letters[2].drawing


@pytest.mark.parametrize("wrong", [{"char": "ab"}, {"char": " "}, {"x": np.nan}])
def test_a_ruling_that_means_nothing_is_refused(wrong):
    with pytest.raises(InputError, match="a letter's"):
        Ruling(**{"x": 1, "y": 1} | wrong)


def test_photos_of_words_are_not_the_characters_that_they_are_named_for(tmp_path):
    lettering("Hand").save(tmp_path / "1.jpg")
    lettering("Bred").save(tmp_path / "2.jpg")
    assert set(reading.read(tmp_path, SIGHT).own) == set("HandBre")
    lettering("%").save(tmp_path / "2.jpg")
    assert not shows_lettering(tmp_path / "2.jpg")
    assert "1.jpg: shows words" in refusal_of(tmp_path)
