"""Which plain letters each glyph of a font stands for."""

import re
import unicodedata
from collections.abc import Iterator

from fontTools import agl
from fontTools.ttLib import TTFont

from glyphvae.fontfile import original

_UNDOTTED = {"ı": "i", "ȷ": "j"}
_MARKED = re.compile(r"(.* LETTER .*?) WITH ")
_DEEPEST = 3  # As in a small capital of an alternate of a ligature.


def base_letters(char: str) -> str:
    """e for é, L for Ł and fi for ﬁ."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", char) if not unicodedata.combining(c)
    )
    if letters == char and (marked := _MARKED.match(unicodedata.name(char, ""))):
        try:
            return unicodedata.lookup(marked[1])
        except KeyError:
            return char
    return _UNDOTTED.get(letters, letters)


def texts(font: TTFont) -> dict[str, str]:
    """By glyph name, from the character map, the substitutions and lastly the name itself."""
    found = {name: char for char, name in sorted(original.characters(font).items(), reverse=True)}
    found = {name: char for name, char in found.items() if unicodedata.category(char) != "Co"}
    rules = list(_substitutions(font))
    for _ in range(_DEEPEST):
        for parts, name in rules:
            if name not in found and all(part in found for part in parts):
                found[name] = "".join(found[part] for part in parts)
    return {name: found.get(name) or agl.toUnicode(name) for name in font.getGlyphOrder()}


def _substitutions(font: TTFont) -> Iterator[tuple[tuple[str, ...], str]]:
    lookups = font["GSUB"].table.LookupList if "GSUB" in font else None
    for lookup in lookups.Lookup if lookups else ():
        for subtable in lookup.SubTable:
            subtable = getattr(subtable, "ExtSubTable", subtable)
            for first, result in getattr(subtable, "mapping", {}).items():
                if isinstance(result, str):
                    yield (first,), result
            for first, choices in getattr(subtable, "alternates", {}).items():
                yield from (((first,), choice) for choice in choices)
            for first, ligatures in getattr(subtable, "ligatures", {}).items():
                yield from (((first, *rule.Component), rule.LigGlyph) for rule in ligatures)
