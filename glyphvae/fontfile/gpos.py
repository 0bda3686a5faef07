"""Reading pair kerning from a font, and adding to it without disturbing what is there."""

import copy
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from fontTools.otlLib import builder
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables import otTables
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0

from glyphvae.fontfile import original
from glyphvae.glyphs.scripts import CYRILLIC, GREEK, script_of

_SCRIPT_TAGS = {CYRILLIC: "cyrl", GREEK: "grek"}
_IGNORE_MARKS = 8
_X_ADVANCE = 4
# Offsets within a subtable are 16 bits, and a pair of classes takes two bytes.
_PAIRS_PER_SUBTABLE = 24000
_MAX_LEGACY_PAIRS = 10920

Classes = list[tuple[str, ...]]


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


def _kern_features(table: Any, system: Any) -> list[Any]:
    records = (table.FeatureList.FeatureRecord[i] for i in system.FeatureIndex)
    return [record.Feature for record in records if record.FeatureTag == "kern"]


def kern_lookups(font: TTFont) -> list[Any]:
    """The lookups that kern Latin text."""
    table = font["GPOS"].table if "GPOS" in font else None
    if not (table and table.ScriptList and table.FeatureList):
        return []
    systems = {r.ScriptTag: r.Script.DefaultLangSys for r in table.ScriptList.ScriptRecord}
    system = systems.get("latn") or systems.get("DFLT")
    features = _kern_features(table, system) if system else []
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


def classes(names: Sequence[str], values: np.ndarray) -> tuple[Classes, Classes, np.ndarray]:
    """Groups glyphs that kern alike: first classes, second classes and the values between them."""

    def group(rows: np.ndarray) -> tuple[Classes, list[int]]:
        alike: dict[bytes, list[int]] = {}
        for i in {name: i for i, name in enumerate(names)}.values():
            if rows[i].any():
                alike.setdefault(rows[i].tobytes(), []).append(i)
        groups = alike.values()
        return [tuple(names[i] for i in group) for group in groups], [group[0] for group in groups]

    (firsts, rows), (seconds, columns) = group(values), group(values.T)
    return firsts, seconds, values[np.ix_(rows, columns)]


def add_kerning(font: TTFont, names: Sequence[str], values: np.ndarray) -> None:
    """Adds lookups to the `kern` feature of every script and language."""
    if not values.any():
        return
    total = values + read_kerning(font, names)
    if "GPOS" not in font and any(map(unicodedata.combining, original.characters(font))):
        # Shapers position the marks of a font themselves only as long as it has no GPOS.
        _add_legacy_pairs(font, names, total)
        return
    groups = [list(_class_subtables(font, *classes(names, values)))]
    # Once GPOS kerns, shapers ignore the old table, so its pairs have to come along.
    glyph_ids = font.getReverseGlyphMap()
    if legacy := {
        pair: (builder.buildValue({"XAdvance": value}), None)
        for pair, value in _legacy_pairs(font).items()
        if pair[0] in glyph_ids and pair[1] in glyph_ids
    }:
        groups.append(builder.buildPairPosGlyphs(legacy, glyph_ids))
    table = _gpos(font)
    lookups = table.LookupList.Lookup
    indices = list(range(len(lookups), len(lookups) + len(groups)))
    flags = _IGNORE_MARKS if "GDEF" in font else 0
    lookups += [builder.buildLookup(g, flags, table="GPOS", extension=True) for g in groups]
    _register(table, indices, _script_tags(font))
    if "glyf" in font:
        # PowerPoint kerns from the old table alone.
        _add_legacy_pairs(font, names, total)


def _script_tags(font: TTFont) -> list[str]:
    """Word does not fall back on the default script."""
    scripts = set(map(script_of, filter(str.isalpha, original.characters(font))))
    return ["DFLT", "latn", *(tag for script, tag in _SCRIPT_TAGS.items() if script in scripts)]


def _add_legacy_pairs(font: TTFont, names: Sequence[str], values: np.ndarray) -> None:
    """Fills the one subtable that every system reads, the pairs of unaccented letters first."""
    own = _table_pairs(font)
    accented = {n for c, n in original.characters(font).items() if unicodedata.decomposition(c)}
    ranks = np.arange(len(names)) + len(names) * np.array([name in accented for name in names])
    cells = np.argwhere(values)
    room = max(_MAX_LEGACY_PAIRS - len(own), 0)
    cells = cells[np.argsort(ranks[cells].max(axis=1), kind="stable")[:room]].tolist()
    subtable = KernTable_format_0()
    subtable.coverage = 1
    subtable.kernTable = own | {(names[i], names[j]): int(values[i, j]) for i, j in cells}
    if cells:
        font["kern"] = newTable("kern")
        font["kern"].version, font["kern"].kernTables = 0, [subtable]


def _class_subtables(
    font: TTFont, firsts: Classes, seconds: Classes, values: np.ndarray
) -> Iterator[Any]:
    step = max(_PAIRS_PER_SUBTABLE // len(seconds), 1)
    for start in range(0, len(firsts), step):
        chunk, rows = firsts[start : start + step], values[start : start + step]
        # Letters are kerned within their script, so most of a row is zero.
        used = np.flatnonzero(rows.any(axis=0))
        subtable = otTables.PairPos()
        subtable.Format, subtable.ValueFormat1, subtable.ValueFormat2 = 2, _X_ADVANCE, 0
        covered = [name for group in chunk for name in group]
        subtable.Coverage = builder.buildCoverage(covered, font.getReverseGlyphMap())
        # Second class 0 is every glyph that is not listed.
        subtable.ClassDef1 = _class_def(chunk, 0)
        subtable.ClassDef2 = _class_def([seconds[column] for column in used], 1)
        subtable.Class2Count = len(used) + 1
        subtable.Class1Record = [_Row(row) for row in rows[:, used]]
        yield subtable


class _Row(otTables.Class1Record):
    """A first class's advances, written at once. fontTools would visit an object for each pair."""

    def __init__(self, advances: np.ndarray) -> None:
        self._advances = np.append(0, advances).astype(">i2")

    def compile(self, writer: Any, font: TTFont) -> None:
        writer["Class2Count"].setValue(len(self._advances))
        writer.writeData(self._advances.tobytes())


def _class_def(groups: Classes, first: int) -> Any:
    table = otTables.ClassDef()
    table.classDefs = {name: i for i, group in enumerate(groups, first) for name in group if i}
    return table


def new_table(kind: str, **fields: Any) -> Any:
    table = getattr(otTables, kind)()
    vars(table).update(fields)
    return table


def _gpos(font: TTFont) -> Any:
    if "GPOS" not in font:
        font["GPOS"] = newTable("GPOS")
        font["GPOS"].table = new_table("GPOS", Version=0x10000)
    table = font["GPOS"].table
    lists = {"ScriptList": "ScriptRecord", "FeatureList": "FeatureRecord", "LookupList": "Lookup"}
    for kind, field in lists.items():
        setattr(table, kind, getattr(table, kind, None) or new_table(kind, **{field: []}))
    return table


def _register(table: Any, lookups: list[int], tags: list[str]) -> None:
    def new_system() -> Any:
        return new_table("LangSys", LookupOrder=None, ReqFeatureIndex=0xFFFF, FeatureIndex=[])

    scripts = {record.ScriptTag: record.Script for record in table.ScriptList.ScriptRecord}
    fallback = scripts.get("DFLT") or scripts.get("latn")
    for tag in tags:
        if tag not in scripts:
            system = copy.deepcopy(fallback.DefaultLangSys) if fallback else None
            scripts[tag] = new_table("Script", DefaultLangSys=system, LangSysRecord=[])
    table.ScriptList.ScriptRecord = [
        new_table("ScriptRecord", ScriptTag=tag, Script=scripts[tag]) for tag in sorted(scripts)
    ]
    systems = []
    for script in scripts.values():
        script.DefaultLangSys = script.DefaultLangSys or new_system()
        systems += [script.DefaultLangSys, *(record.LangSys for record in script.LangSysRecord)]

    records = table.FeatureList.FeatureRecord
    if unkerned := [system for system in systems if not _kern_features(table, system)]:
        # Features are sorted by tag, so the indices after the new one move up.
        position = sum(record.FeatureTag <= "kern" for record in records)
        feature = new_table("Feature", FeatureParams=None, LookupListIndex=[])
        records.insert(position, new_table("FeatureRecord", FeatureTag="kern", Feature=feature))
        for system in systems:
            system.FeatureIndex = [i + (i >= position) for i in system.FeatureIndex]
            system.ReqFeatureIndex += position <= system.ReqFeatureIndex < 0xFFFF
        for system in unkerned:
            system.FeatureIndex.append(position)
    for record in records:
        if record.FeatureTag == "kern":
            record.Feature.LookupListIndex += lookups
