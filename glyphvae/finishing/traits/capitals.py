"""Fonts whose small letters are capitals, of the same size or smaller."""

from collections.abc import Mapping
from statistics import median

import numpy as np

from glyphvae.glyphs.glyph import Glyph

Font = Mapping[str, Glyph]
# Glyphs to show the model, and for each wanted character the one that it should draw.
Order = tuple[Font, dict[str, str]]

_UNLIKE_THEIR_CAPITALS = "abdefghlnqrt"
_ONE_HEIGHT, _FULL_SIZE = 1.2, 0.93
_AGREEING_SHARE, _LEAST_LOG_ODDS = 0.75, 3.0


def orders(given: Font, wanted: str, charset: str) -> list[Order]:
    """How to draw `wanted`. Left alone, the model would set an ordinary h and q among capitals."""
    known = set(charset)
    small = {c: c.upper() for c in charset if c.islower() and c.upper() in known}
    drawn = {char: char for char in wanted}
    renamed = {small[char]: glyph for char, glyph in given.items() if char in small}
    if not (renamed and is_all_capitals(given)):
        return [(given, drawn)]
    others = {char: glyph for char, glyph in given.items() if char not in small}
    as_capitals = {char: small[char] for char in wanted if char in small}
    capitals = [glyph for char, glyph in others.items() if char.isupper()]
    if not capitals or _height(list(renamed.values())) > _FULL_SIZE * _height(capitals):
        return [(renamed | others, drawn | as_capitals)]
    return [(given, {c: c for c in wanted if c not in small}), (renamed, as_capitals)]


def is_all_capitals(given: Font) -> bool:
    telling = {char: given[char] for char in _UNLIKE_THEIR_CAPITALS if char in given}
    # The tail of Q makes it taller than other capitals.
    heights = [glyph.metrics.height for char, glyph in telling.items() if char != "q"]
    if not heights or max(heights) > _ONE_HEIGHT * min(heights):
        return False

    from glyphvae.sources.pictures import recogniser

    patches = [(glyph.in_proportion(64) > 0.5).astype(np.uint8) for glyph in telling.values()]
    scores = recogniser.log_probabilities(patches)
    odds = np.array(
        [
            row[recogniser.class_of(char.upper())] - row[recogniser.class_of(char)]
            for char, row in zip(telling, scores, strict=True)
        ]
    )
    return bool(np.mean(odds > 0) >= _AGREEING_SHARE and np.median(odds) > _LEAST_LOG_ODDS)


def _height(glyphs: list[Glyph]) -> float:
    return median(glyph.metrics.height for glyph in glyphs)
