"""Fonts whose small letters are capitals, of the same size or smaller."""

import functools
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from statistics import median

import numpy as np

from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.scripts import TWINS, name_in, with_twins

Font = Mapping[str, Glyph]
# Glyphs to show the model, and for each wanted character the one that it should draw.
Order = tuple[Font, dict[str, str]]

# A linear test for each small letter that is unlike its capital, from benchmarks/capital_forms.py.
TESTS = Path(__file__).parents[2] / "weights" / "capital_forms.npz"
# Small look-alikes whose capitals are not alike.
UNLIKE_AS_CAPITALS = "yуhһlӏ"

_CELLS = 12
# Their capitals have tails or marks, or else overshoot far.
_OF_NO_HEIGHT = "jqдйфцщђџґқңφψ"
_SHORT = "cemnorsuvwxzвгжзиклмнптчшъыьэюяєικνοπτυω"
_ONE_HEIGHT, _FULL_SIZE = 1.2, 0.93
_AGREEING_SHARE, _LEAST_SCORE = 0.75, 0.3


def orders(given: Font, wanted: str, charset: str) -> list[Order]:
    """How to draw `wanted`. Left alone, the model would set an ordinary h and q among capitals."""
    drawn = {char: char for char in wanted}
    small = {c: name for c in with_twins(charset) if (name := _capital_in(charset, c))}
    renamed = {small[char]: glyph for char, glyph in given.items() if char in small}
    if not (renamed and is_all_capitals(given)):
        return [(given, drawn)]
    others = {char: glyph for char, glyph in given.items() if char not in small}
    as_capitals = {char: small[char] for char in wanted if char in small}
    # These would otherwise come from y, h and a turned e.
    as_capitals |= {c: c.upper() for c in "уһə" if c.upper() in {*wanted, *given}}
    capitals = [glyph for char, glyph in others.items() if char.isupper()]
    if not capitals or _height(list(renamed.values())) > _FULL_SIZE * _height(capitals):
        return [(renamed | others, drawn | as_capitals)]
    return [(given, {c: c for c in wanted if c not in small}), (renamed, as_capitals)]


def is_all_capitals(given: Font) -> bool:
    """Whether the small letters are of one height, and those that can tell look like capitals."""
    small = {c: g for c, g in given.items() if unicodedata.category(c) == "Ll"}
    heights = [glyph.metrics.height for c, glyph in small.items() if c not in _OF_NO_HEIGHT]
    if not heights or max(heights) > _ONE_HEIGHT * min(heights):
        return False
    tests = _tests()
    names = {char: name for char in small if (name := TWINS.get(char, char)) in tests}
    scores = np.array([tests[name] @ features(small[char]) for char, name in names.items()])
    if len(scores):
        return bool(np.mean(scores > 0) >= _AGREEING_SHARE and np.median(scores) > _LEAST_SCORE)
    # Most Cyrillic letters are small capitals anyway, so only their size can tell.
    short = [glyph for char, glyph in small.items() if TWINS.get(char, char) in _SHORT]
    capitals = [glyph for char, glyph in given.items() if char.isupper()]
    return bool(short and capitals and _height(short) > _FULL_SIZE * _height(capitals))


def features(glyph: Glyph) -> np.ndarray:
    """Where the ink lies in the box, whatever its weight, and a constant."""
    cells = np.sqrt(glyph.in_box(_CELLS, _CELLS)).ravel()
    cells -= cells.mean()
    return np.append(cells / (np.linalg.norm(cells) + 1e-6), 1)


def _capital_in(charset: str, char: str) -> str | None:
    capital = "ẞ" if char == "ß" else char.upper()
    return name_in(charset, capital) if char.islower() and len(capital) == 1 else None


def _height(glyphs: list[Glyph]) -> float:
    return median(glyph.metrics.height for glyph in glyphs)


@functools.cache
def _tests() -> dict[str, np.ndarray]:
    """Weights that score about 1 for the capital's form, and -1 for the small letter's."""
    with np.load(TESTS) as arrays:
        return dict(zip(arrays["letters"].tolist(), arrays["weights"].astype("f4"), strict=True))
