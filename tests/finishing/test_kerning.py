"""Kerning is a few dozen groups that a designer can edit, and it lets no ink touch."""

from functools import cache

import numpy as np
import pathops
import pytest
from fontfile_samples import alphabet, leaning
from fontTools.ufoLib.kerning import lookupKerningValue
from hypothesis import given, settings
from hypothesis import strategies as st

from glyphvae.finishing.kerning import Kerning, kern, kerned_characters
from glyphvae.finishing.kerning_groups import keys_of
from glyphvae.finishing.pair_gaps import optical_kerning
from glyphvae.finishing.typeface import assemble
from glyphvae.fontfile.designs.kerning import entries
from glyphvae.glyphs.outline import NOTDEF, Outline
from glyphvae.glyphs.scripts import script_of
from glyphvae.glyphs.shapes import moved, rectangle, together


@cache
def typeface(slant=0):
    outlines = leaning(slant) | {"Ж": leaning(slant)["X"]}
    return assemble({NOTDEF: Outline(pathops.Path(), 0)}, outlines, 1000, False)


def kerned(face, alternates=None):
    count = len(kerned_characters(face))
    return kern(face, np.zeros((count, count), int), alternates or {})


def value(kerning, pair):
    return kerning.values[*map(kerning.glyphs.index, pair)]


def test_groups_are_few_and_named_after_their_key_letters():
    kerning = kerned(typeface())
    first, second = (
        {char: kerning.glyphs[key] for char, key in zip(kerning.glyphs, keys, strict=True)}
        for keys in (kerning.firsts, kerning.seconds)
    )
    assert [first[c] for c in "MDÁpmé"] == [*"HOAon", first["e"]]
    assert [second[c] for c in "BLGÇdér"] == [*"HHOOoon"]
    for keys in first, second:
        assert len({key for key in keys.values() if script_of(key) != "cyrillic"}) <= 48
        assert all(script_of(char) == script_of(key) for char, key in keys.items())


def test_groups_keep_what_each_pair_of_letters_wants_and_no_value_is_tiny():
    face, kerning = typeface(), kerned(typeface())
    letters = [c for c in kerning.glyphs if c.isascii() and c.isalpha()]
    alone = optical_kerning({c: face.outlines[c] for c in letters}, face.style)
    places = [*map(kerning.glyphs.index, letters)]
    assert alone.min() < -60
    assert np.quantile(abs(kerning.values[np.ix_(places, places)] - alone), 0.99) <= 20
    assert abs(kerning.values[kerning.values != 0]).min() >= 15


@pytest.mark.parametrize("slant", [0, 0.2])
def test_no_tightened_pair_touches(slant):
    face, kerning = typeface(slant), kerned(typeface(slant))
    tightest = np.argsort(kerning.values, axis=None, kind="stable")[:3000:5]
    for first, second in zip(*np.unravel_index(tightest, kerning.values.shape), strict=True):
        (left, advance), (right, _) = (face.outlines[kerning.glyphs[i]] for i in (first, second))
        beside = moved(right, advance + kerning.values[first, second])
        assert not pathops.op(left, beside, pathops.PathOp.INTERSECTION).area


def test_a_letter_makes_room_for_its_other_drawings():
    path, advance = alphabet()["o"]
    flourished = Outline(together(path, rectangle(20, 500, 80, 700)), advance)
    plain, roomy = kerned(typeface()), kerned(typeface(), {"o": [flourished]})
    assert value(plain, "To") + 40 < value(roomy, "To")


@settings(max_examples=40)
@given(st.integers(0, 2**32 - 1))
def test_any_kerning_is_written_exactly_as_groups_and_exceptions(seed):
    random, names = np.random.default_rng(seed), [*"abcdefg"]
    firsts, seconds = (keys_of(random.integers(0, 3, 7).tolist()) for _ in range(2))
    planned, noise = random.integers(-1, 2, (2, 7, 7))
    values = planned + noise * (random.random((7, 7)) < 0.2)
    groups, pairs = entries(Kerning(names, firsts, seconds, planned, values), {})
    read = [[lookupKerningValue((a, b), pairs, groups) for b in names] for a in names]
    assert read == values.tolist()
