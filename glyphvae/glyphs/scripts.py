"""Which alphabet a character belongs to, and which letters of other alphabets look like it."""

import functools
from collections.abc import Iterable

from fontTools import unicodedata

LATIN, CYRILLIC, GREEK = "latin", "cyrillic", "greek"
# Vietnamese is asked for like a script, since its stacked accents need a taller line.
VIETNAMESE, HOOK = "vietnamese", "\N{COMBINING HOOK ABOVE}"
VIETNAMESE_LETTERS = "ƠơƯư" + "".join(c for c in map(chr, range(0x1EA0, 0x1EFA)) if c not in "Ỳỳ")
# Many Latin fonts have these, as signs of mathematics.
_SIGNS = "ΔΠΣΩμπ"

# Letters that are drawn as another is, which comes before them in a model's characters.
TWINS = dict(
    pair
    for letters, alike in (
        ("АВЕМНОРСТХЅІЈҮӘӀЀЁЇ", "ABEMHOPCTXSIJYƏIÈËÏ"),
        ("аеорсухѕіјһәӏѐёї", "aeopcyxsijhəlèëï"),
        ("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧΪΫο", "ABEZHIKMNOPTYXÏŸo"),
        ("ΓΠΦĐ", "ГПФÐ"),
    )
    for pair in zip(letters, alike, strict=True)
)


@functools.cache
def script_of(char: str) -> str | None:
    """Such as "latin", or None for the digits, signs and marks that all scripts share."""
    code = unicodedata.script(char)
    return None if code in ("Zyyy", "Zinh", "Zzzz") else unicodedata.script_name(code).lower()


def scripts_in(chars: Iterable[str]) -> list[str]:
    """In the order that they first appear."""
    return [script for script in dict.fromkeys(map(script_of, chars)) if script]


def scripts_begun(chars: Iterable[str]) -> set[str]:
    """The scripts that a font with these characters is meant to set."""
    letters = {char for char in chars if char.isalpha() or char == HOOK}
    if set(scripts_in(letters)) - {GREEK}:
        letters -= set(_SIGNS)
    is_vietnamese = not letters.isdisjoint(VIETNAMESE_LETTERS + HOOK)
    return set(scripts_in(letters)) | ({VIETNAMESE} if is_vietnamese else set())


@functools.cache
def look_alikes(char: str) -> str:
    """The other letters of the same shape: for Cyrillic А, Latin A and Greek Α."""
    first = TWINS.get(char, char)
    return (first + "".join(c for c, twin in TWINS.items() if twin == first)).replace(char, "")


def name_in(charset: str, char: str) -> str | None:
    """What a model of these characters calls a letter: itself, a look-alike, or nothing."""
    return next((name for name in char + look_alikes(char) if name in charset), None)


def with_twins(charset: str) -> str:
    """A model's characters, and the letters that it can see as one of them."""
    return "".join(dict.fromkeys(charset + "".join(map(look_alikes, charset))))


def is_everyday(char: str) -> bool:
    """A digit or a letter of an alphabet, but not one of Latin's special letters."""
    return char.isalnum() and (char.isascii() or script_of(char) not in (LATIN, None))
