"""The characters to give boxes to."""

import string
import unicodedata
from collections.abc import Sequence

from glyphvae.errors import InputError
from glyphvae.glyphs import charsets
from glyphvae.glyphs.languages import named
from glyphvae.sources.template.layout import STANDARD, can_be_written


def chosen(names: Sequence[str], characters: str, languages: Sequence[str]) -> str:
    """Named sets, literal characters and languages together. With none, the standard page's.

    Letters come first. Those of the standard page keep its order, in which the first help most.
    """
    literal = "".join(unicodedata.normalize("NFC", characters).split())
    for char in literal:
        if not can_be_written(char):
            raise InputError(f"U+{ord(char):04X} is not a character that is written on its own")
    sets = charsets.choose(list(names)) if names else ""
    wanted = dict.fromkeys(filter(can_be_written, sets + _of_languages(languages) + literal))
    if len(wanted) > charsets.MAX_CHARACTERS:
        raise InputError(f"{len(wanted)} characters; the limit is {charsets.MAX_CHARACTERS}")
    if not wanted or set(wanted) == set(STANDARD):
        return STANDARD
    ordered = dict.fromkeys([*(char for char in STANDARD if char in wanted), *wanted])
    return "".join(sorted(ordered, key=lambda char: not char.isalpha()))


def _of_languages(names: Sequence[str]) -> str:
    """Their letters in both cases, the digits and their punctuation."""
    chars = ""
    for language in map(named, names):
        if not language.letters:
            raise InputError(
                f"{language.name} is not written in an alphabet of separate letters; "
                "name the characters with --characters"
            )
        chars += language.letters + string.digits + language.punctuation
    return chars
