"""Which plain letters each glyph of a font stands for."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

from fontTools import agl
from fontTools.ttLib import TTFont

from glyphvae.fontfile import original

_UNDOTTED = {"ı": "i", "ȷ": "j"}
_MARKED = re.compile(r"(.* LETTER .*?) WITH ")
_STANDARD = {"smcp", "c2sc", "case", "onum", "lnum", "sups", "subs", "sinf", "numr", "dnom"}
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
    lookups = font["GSUB"].table.LookupList if "GSUB" in font else None
    rules = list(_rules(lookups.Lookup if lookups else ()))
    for _ in range(_DEEPEST):
        for parts, name in rules:
            if name not in found and all(part in found for part in parts):
                found[name] = "".join(found[part] for part in parts)
    return {name: found.get(name) or agl.toUnicode(name) for name in font.getGlyphOrder()}


def variants(font: TTFont) -> dict[tuple[str, str], str]:
    """Glyphs that mean the same in every font, as small capitals do, by feature and character."""
    table: Any = font["GSUB"].table if "GSUB" in font else None
    chars, found = {name: char for char, name in original.characters(font).items()}, {}
    for record in table.FeatureList.FeatureRecord if table and table.FeatureList else ():
        for index in record.Feature.LookupListIndex if record.FeatureTag in _STANDARD else ():
            for parts, name in _rules([table.LookupList.Lookup[index]]):
                if len(parts) == 1 and parts[0] in chars:
                    found[record.FeatureTag, chars[parts[0]]] = name
    return found


def _rules(lookups: Iterable[Any]) -> Iterator[tuple[tuple[str, ...], str]]:
    for lookup in lookups:
        for subtable in lookup.SubTable:
            subtable = getattr(subtable, "ExtSubTable", subtable)
            for first, result in getattr(subtable, "mapping", {}).items():
                if isinstance(result, str):
                    yield (first,), result
            for first, choices in getattr(subtable, "alternates", {}).items():
                yield from (((first,), choice) for choice in choices)
            for first, ligatures in getattr(subtable, "ligatures", {}).items():
                yield from (((first, *rule.Component), rule.LigGlyph) for rule in ligatures)
