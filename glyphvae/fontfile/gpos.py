"""Reading pair kerning from a font, and adding to it without disturbing what is there."""

import functools
import unicodedata
from collections.abc import Container, Hashable, Sequence
from typing import Any

import numpy as np
from fontTools.otlLib import builder
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables import otTables
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0

from glyphvae.finishing.kerning import Kerning
from glyphvae.fontfile import original
from glyphvae.fontfile.layout import pairs as listing
from glyphvae.fontfile.layout.features import add_feature, features_of
from glyphvae.glyphs.scripts import script_of

_MAX_LEGACY_PAIRS = 10920


def read_kerning(font: TTFont, names: Sequence[str]) -> np.ndarray:
    """The font's kerning between these glyphs, as a matrix of first × second."""
    index = {name: i for i, name in enumerate(dict.fromkeys(names))}
    total = np.zeros((len(index), len(index)), int)
    for lookup in kern_lookups(font):
        # Within a lookup the first subtable that matches a pair decides it.
        values = np.zeros_like(total)
        for subtable in reversed(lookup.SubTable):
            subtable = getattr(subtable, "ExtSubTable", subtable)
            if isinstance(subtable, otTables.PairPos):
                _read_subtable(subtable, index, values)
        total += values
    for (first, second), value in _legacy_pairs(font).items():
        if first in index and second in index:
            total[index[first], index[second]] = value
    order = [index[name] for name in names]
    return total[np.ix_(order, order)]


def _read_subtable(subtable: Any, index: dict[str, int], values: np.ndarray) -> None:
    def advance(record: Any) -> int:
        return getattr(getattr(record, "Value1", None), "XAdvance", 0)

    for position, first in enumerate(subtable.Coverage.glyphs):
        if first not in index:
            continue
        if subtable.Format == 1:
            for record in subtable.PairSet[position].PairValueRecord:
                if record.SecondGlyph in index:
                    values[index[first], index[record.SecondGlyph]] = advance(record)
        else:
            row = subtable.Class1Record[subtable.ClassDef1.classDefs.get(first, 0)].Class2Record
            by_class, classes = [*map(advance, row)], subtable.ClassDef2.classDefs
            values[index[first]] = [by_class[classes.get(second, 0)] for second in index]


def kern_lookups(font: TTFont) -> list[Any]:
    """The lookups that kern Latin text."""
    table = font["GPOS"].table if "GPOS" in font else None
    if not (table and table.ScriptList and table.FeatureList):
        return []
    systems = {r.ScriptTag: r.Script.DefaultLangSys for r in table.ScriptList.ScriptRecord}
    system = systems.get("latn") or systems.get("DFLT")
    features = features_of(table, system, "kern") if system else []
    return [table.LookupList.Lookup[i] for i in {i for f in features for i in f.LookupListIndex}]


def _legacy_pairs(font: TTFont) -> dict[tuple[str, str], int]:
    """The pairs of the old `kern` table, if shapers use it: they do where GPOS does not kern."""
    return {} if kern_lookups(font) else _table_pairs(font)


def _table_pairs(font: TTFont) -> dict[tuple[str, str], int]:
    pairs: dict[tuple[str, str], int] = {}
    for table in font["kern"].kernTables if "kern" in font else ():
        horizontal = table.format == 0 and table.coverage == (0 if table.apple else 1)
        for pair, value in table.kernTable.items() if horizontal else ():
            pairs[pair] = pairs.get(pair, 0) + value
    return pairs


def drop_legacy_pairs(font: TTFont) -> None:
    """For the web, where GPOS is always read and every byte is downloaded."""
    if "kern" in font and kern_lookups(font):
        del font["kern"]


def add_kerning(font: TTFont, names: Sequence[str], values: np.ndarray) -> None:
    """Adds these values to what the font has, for a font whose glyphs have changed."""
    places = {name: place for place, name in enumerate(names)}
    kerning = Kerning.exact(names, values).taken(places)
    has_marks = any(map(unicodedata.combining, original.characters(font)))
    total = kerning.values + read_kerning(font, kerning.glyphs)
    _add(font, kerning, total, places, "GPOS" in font or not has_marks)


def add_grouped_kerning(
    font: TTFont, kerning: Kerning, added: Container[str], may_position: bool
) -> None:
    """Adds what the font lacks of this `kerning`, which is that of its `added` glyphs.

    A font that may not have a GPOS table gets the old table alone.
    """
    lacking = listing.beyond_own(kerning, read_kerning(font, kerning.glyphs), added)
    _add(font, lacking, kerning.values, added, may_position)


def _add(
    font: TTFont, kerning: Kerning, total: np.ndarray, added: Container[str], may_position: bool
) -> None:
    if not kerning.values.any():
        return
    if may_position:
        # Once GPOS kerns, shapers ignore the old table, so its pairs have to come along.
        own = _glyph_subtables(font, _legacy_pairs(font))
        exceptions = _glyph_subtables(font, listing.exceptions(kerning))
        flags = builder.LOOKUP_FLAG_IGNORE_MARKS if "GDEF" in font else 0
        lookups = [
            builder.buildLookup(subtables, flags, table="GPOS", extension=True)
            for subtables in (exceptions + _class_subtables(font, kerning, added), own)
            if subtables
        ]
        add_feature(font, "GPOS", "kern", lookups)
    if "glyf" in font or not may_position:
        # PowerPoint kerns from the old table alone.
        _add_legacy_pairs(font, kerning.glyphs, total)


@functools.lru_cache(1024)
def _advance(value: int) -> tuple[Any, None]:
    """The builders copy these."""
    return builder.buildValue({"XAdvance": value}), None


def _glyph_subtables(font: TTFont, values: listing.Values) -> list[Any]:
    ids = font.getReverseGlyphMap()
    known = {(a, b): _advance(value) for (a, b), value in values.items() if a in ids and b in ids}
    return builder.buildPairPosGlyphs(known, ids)


def _class_subtables(font: TTFont, kerning: Kerning, added: Container[str]) -> list[Any]:
    """One for each script's given and added first glyphs, since most of the rest would be zeros."""
    scripts = {name: script_of(char) for char, name in original.characters(font).items()}
    pairs = listing.pairs_of(kerning)
    parts: dict[Hashable, dict[Any, Any]] = {}
    for (first, second), value in pairs.group_group.items():
        part = parts.setdefault((scripts.get(first), first in added), {})
        part[pairs.firsts[first], pairs.seconds[second]] = _advance(value)
    ids = font.getReverseGlyphMap()
    return [builder.buildPairPosClassesSubtable(part, ids) for part in parts.values()]


def _add_legacy_pairs(font: TTFont, names: Sequence[str], values: np.ndarray) -> None:
    """Fills the one subtable that every system reads, the pairs of unaccented letters first.

    PowerPoint wants a table that names only glyphs with a character.
    """
    own = _table_pairs(font)
    chars = {name: char for char, name in reversed(original.characters(font).items())}
    codes = [chars.get(name, "\0") for name in names]
    ranks = np.array([ord(c) + 2**16 * bool(unicodedata.decomposition(c)) for c in codes])
    is_encoded = np.array(["\0" < char <= "\uffff" for char in codes])
    cells = np.argwhere(values * np.outer(is_encoded, is_encoded))
    room = max(_MAX_LEGACY_PAIRS - len(own), 0)
    cells = cells[np.argsort(ranks[cells].max(axis=1), kind="stable")[:room]]
    subtable = KernTable_format_0()
    subtable.coverage = 1
    listed = zip(cells.tolist(), values[tuple(cells.T)].tolist(), strict=True)
    subtable.kernTable = own | {(names[i], names[j]): value for (i, j), value in listed}
    if len(cells):
        font["kern"] = newTable("kern")
        font["kern"].version, font["kern"].kernTables = 0, [subtable]
