"""The character that a drawing's file name stands for."""

import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from fontTools import agl

_CODE = re.compile(r"(?:u\+?|uni|0x)([0-9a-f]{4,6})|(?:0x)([0-9a-f]{2})", re.IGNORECASE)
_CASE_WORDS = {
    **dict.fromkeys(("upper", "uppercase", "capital", "cap", "caps", "uc", "big"), str.upper),
    **dict.fromkeys(("lower", "lowercase", "small", "lc"), str.lower),
    "digit": str.lower,
}
_BREAK = re.compile(r"(?<=[-_. =])|(?<=[a-z]{3})(?=[A-Z]$)")
_TAIL = re.compile(r"(?=[-_. @])")
_FIRST_PICTOGRAPH = "\u2300"
_FILLERS = ("", "latin", "letter")
# Everyday names, beside those of Unicode and the Adobe Glyph List.
_EVERYDAY = {"dot": ".", "dash": "-", "minus": "-", "exclamation": "!", "hash": "#", "star": "*"}


def character_named(stem: str) -> str | None:
    """The visible character for `A`, `A_`, `a_lower`, `U+0041`, `ampersand` and the like."""
    char = _look_up(unicodedata.normalize("NFC", stem))
    return char if len(char) == 1 and unicodedata.category(char)[0] not in "CZ" else None


def characters_named(stems: Sequence[str]) -> list[str | None]:
    """The same for a folder's files, less what their names share, as in `myfont_A` or `A@2x`."""
    plain = [character_named(stem) for stem in stems]
    readings: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for index, stem in enumerate(stems):
        for affixes, name in _without_affixes(stem) if plain[index] is None else ():
            if char := character_named(name):
                readings[affixes].setdefault(index, char)
    # `Artboard 1` and `scan_2` are numbered, and are not those digits.
    useful = {
        affixes: chars
        for affixes, chars in readings.items()
        if not all(map(str.isdigit, chars.values())) and len(set(chars.values())) == len(chars)
    }
    shortest_first = sorted(useful, key=lambda affixes: len("".join(affixes)))
    best = max((useful[affixes] for affixes in shortest_first), key=len, default={})
    if len(best) <= sum(map(bool, plain)) or len(best) < min(2, len(stems)):
        return plain
    return [best.get(index, char) for index, char in enumerate(plain)]


def _without_affixes(stem: str) -> Iterator[tuple[tuple[str, str], str]]:
    """Each prefix and suffix, with any numbers in them made alike, and the name between them."""
    starts = [0, *(found.start() for found in _BREAK.finditer(stem))][:12]
    stops = [*(found.start() for found in _TAIL.finditer(stem)), len(stem)][-12:]
    for start in starts:
        for stop in (stop for stop in stops if stop > start):
            prefix, suffix = (re.sub(r"\d+", "0", part) for part in (stem[:start], stem[stop:]))
            yield (prefix, suffix), stem[start:stop]


def _look_up(name: str) -> str:
    if len(name) == 1:
        return name
    if code := _CODE.fullmatch(name):
        return chr(min(int(code[1] or code[2], 16), sys.maxunicode))
    words = [word for word in re.split(r"[-_. ]", name) if word.lower() not in _FILLERS]
    if len(words) == 2:
        for letter, case in (words, words[::-1]):
            if case.lower() in _CASE_WORDS:
                return _CASE_WORDS[case.lower()](_look_up(letter))
    # A UFO puts an underscore after each capital, as in A_ and A_E_.
    joined = "".join(words)
    if len(joined) == 1:
        return joined
    if char := _EVERYDAY.get(joined.lower()) or agl.toUnicode(joined):
        return char
    with suppress(KeyError):
        # Unicode has a picture for many a plain word, such as cat or key.
        if (char := unicodedata.lookup(" ".join(words))) < _FIRST_PICTOGRAPH:
            return char
    # The capital of Ampersand means nothing, but that of Eacute does.
    char = agl.toUnicode(joined.lower())
    return "" if char.isalpha() else char
