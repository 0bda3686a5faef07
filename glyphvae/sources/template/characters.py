"""The characters to give boxes to."""

import string
import unicodedata
from collections.abc import Sequence
from typing import Any

from glyphvae.errors import InputError
from glyphvae.glyphs import charsets
from glyphvae.sources.template.layout import STANDARD, can_be_written

# The scripts whose letters stand apart, and so can be written one to a box.
_SCRIPTS = ("Latn", "Cyrl", "Grek", "Armn", "Geor", "Hebr")


def chosen(names: Sequence[str], characters: str, languages: Sequence[str]) -> str:
    """Named sets, literal characters and languages together. With none, the standard page's.

    Letters come first. Those of the standard page keep its order, in which the first help most.
    """
    literal = "".join(unicodedata.normalize("NFC", characters).split())
    for char in literal:
        if not can_be_written(char):
            raise InputError(f"U+{ord(char):04X} is not a character that is written on its own")
    named = charsets.choose(list(names)) if names else ""
    wanted = dict.fromkeys(filter(can_be_written, named + _of_languages(languages) + literal))
    if len(wanted) > charsets.MAX_CHARACTERS:
        raise InputError(f"{len(wanted)} characters; the limit is {charsets.MAX_CHARACTERS}")
    if not wanted or set(wanted) == set(STANDARD):
        return STANDARD
    ordered = dict.fromkeys([*(char for char in STANDARD if char in wanted), *wanted])
    return "".join(sorted(ordered, key=lambda char: not char.isalpha()))


def _of_languages(names: Sequence[str]) -> str:
    """Their letters in both cases, the digits and their punctuation, from Google Fonts' data."""
    if not names:
        return ""
    import gflanguages

    known, chars = list(gflanguages.LoadLanguages().values()), ""
    for name in names:
        exemplars = _language(name.strip(), known).exemplar_chars
        letters = _spelled_out(exemplars.base)
        chars += "".join(
            case for letter in letters for case in (letter, _capital(letter)) if len(case) == 1
        )
        chars += string.digits + (_spelled_out(exemplars.punctuation) or "!?.,-'()")
    return chars


def _language(name: str, known: Sequence[Any]) -> Any:
    """By its code, such as `pl` or `sr_Latn`, or its name. A tag's region is passed over."""
    key = name.lower().replace("-", "_")
    usable = [language for language in known if language.exemplar_chars.base]
    for wanted in (key, key.rpartition("_")[0] if len(key.rpartition("_")[2]) == 2 else key):
        found = [
            each
            for each in usable
            if wanted in (each.id.lower(), each.language, each.name.lower().replace("-", "_"))
        ]
        if found:
            break
    else:
        raise InputError(f"unknown language {name!r}; give a code or a name, such as pl or Polish")
    language = max(found, key=lambda each: each.population)
    if language.script not in _SCRIPTS:
        raise InputError(
            f"{language.name} is not written in an alphabet of separate letters; "
            "name the characters with --characters"
        )
    return language


def _spelled_out(exemplars: str) -> str:
    """The data puts spaces between characters, and braces around a letter of several."""
    words = (word if len(word) == 1 else word.strip("{}") for word in exemplars.split())
    return unicodedata.normalize("NFC", "".join(words)).replace("\N{DOTTED CIRCLE}", "")


def _capital(letter: str) -> str:
    # Georgian has capitals in Unicode, but starts no word with one.
    return letter.upper() if letter.title() != letter else letter
