"""The characters that a finished font has, unless others are asked for."""

import unicodedata
from collections.abc import Iterable

from glyphvae.glyphs.charsets import NAMED, WIDE
from glyphvae.glyphs.scripts import (
    CYRILLIC,
    GREEK,
    HOOK,
    LATIN,
    TWINS,
    VIETNAMESE,
    VIETNAMESE_LETTERS,
    script_of,
)

CODE_PAGE_1252 = bytes([*range(32, 127), *range(128, 256)]).decode("cp1252", "ignore")
# Those of Google Fonts' Latin Core, with the turned comma of ģ and the dot below.
_MARKS = (
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0312\u0323\u0326\u0327"
    "\u0328"
)
_HYPHENS_AND_SPACES = "\u2010\u2011\u2007\u2009\u202f"
# What text in any language may hold. Marks need the dotless letters, and a circle when alone.
EVERYDAY = CODE_PAGE_1252 + _HYPHENS_AND_SPACES + _MARKS + "ıȷ◌−"


def _of_script(script: str | None) -> str:
    chars = (char for char in (*WIDE, *TWINS) if script_of(char) == script)
    return "".join(char for char in chars if char not in VIETNAMESE_LETTERS + HOOK)


_EXTENDED_A = "".join(c for c in map(chr, range(0x100, 0x180)) if c not in "ĸŉſ")
_USUAL = {
    None: EVERYDAY + _of_script(None) + "⁄μʻʼ",
    # With the above, this is all of Latin Core.
    LATIN: _of_script(LATIN) + _EXTENDED_A + "ȘșȚțẀẁẂẃẄẅỲỳə",
    CYRILLIC: _of_script(CYRILLIC) + NAMED["cyrillic"] + "№₴₸",
    GREEK: _of_script(GREEK) + "άέήίόύώϊϋΐΰΆΈΉΊΌΎΏ΄΅\N{GREEK ANO TELEIA}\N{GREEK QUESTION MARK}",
    VIETNAMESE: VIETNAMESE_LETTERS + HOOK + "\N{COMBINING HORN}₫",
}
# By language. The language data has none.
CURRENCIES = {"kk": "₸", "ru": "₽", "tr": "₺", "uk": "₴", "vi": "₫", "yo": "₦", "fil": "₱"}


def usual(scripts: Iterable[str]) -> set[str]:
    return {char for script in (None, *scripts) for char in _USUAL.get(script, "")}


def with_decompositions(chars: Iterable[str]) -> set[str]:
    """The characters, and the letters and marks that they may arrive as."""
    return {part for char in chars for part in char + unicodedata.normalize("NFD", char)}
