"""Putting lookups into a font's GSUB or GPOS, after those that it has.

otlLib builds the lookups. No builder adds them to a table that exists: feaLib replaces it.
"""

import copy
from collections.abc import Sequence
from typing import Any

from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables import otTables

from glyphvae.fontfile import original
from glyphvae.glyphs.scripts import CYRILLIC, GREEK, script_of

_SCRIPT_TAGS = {CYRILLIC: "cyrl", GREEK: "grek"}
_LISTS = {"ScriptList": "ScriptRecord", "FeatureList": "FeatureRecord", "LookupList": "Lookup"}
_NONE_REQUIRED = 0xFFFF


def script_tags(font: TTFont) -> list[str]:
    """Word does not fall back on the default script."""
    scripts = set(map(script_of, filter(str.isalpha, original.characters(font))))
    return ["DFLT", "latn", *(tag for script, tag in _SCRIPT_TAGS.items() if script in scripts)]


def features_of(table: Any, system: Any, tag: str) -> list[Any]:
    records = (table.FeatureList.FeatureRecord[i] for i in system.FeatureIndex)
    return [record.Feature for record in records if record.FeatureTag == tag]


def new_table(kind: str, **fields: Any) -> Any:
    table = getattr(otTables, kind)()
    vars(table).update(fields)
    return table


def add_lookups(font: TTFont, table_tag: str, lookups: Sequence[Any]) -> list[int]:
    """Returns their indices."""
    present = _table(font, table_tag).LookupList.Lookup
    present += lookups
    return list(range(len(present) - len(lookups), len(present)))


def add_feature(font: TTFont, table_tag: str, tag: str, lookups: Sequence[Any]) -> None:
    """Adds the lookups to the feature in every script and language."""
    if not lookups:
        return
    indices, table = add_lookups(font, table_tag, lookups), font[table_tag].table
    systems, records = _systems(table, script_tags(font)), table.FeatureList.FeatureRecord
    if lacking := [system for system in systems if not features_of(table, system, tag)]:
        # Features are sorted by tag, so the indices after the new one move up.
        position = sum(record.FeatureTag <= tag for record in records)
        feature = new_table("Feature", FeatureParams=None, LookupListIndex=[])
        records.insert(position, new_table("FeatureRecord", FeatureTag=tag, Feature=feature))
        for system in systems:
            system.FeatureIndex = [i + (i >= position) for i in system.FeatureIndex]
            system.ReqFeatureIndex += position <= system.ReqFeatureIndex < _NONE_REQUIRED
        for system in lacking:
            system.FeatureIndex.append(position)
    for record in records:
        if record.FeatureTag == tag:
            record.Feature.LookupListIndex += indices


def _table(font: TTFont, tag: str) -> Any:
    if tag not in font:
        font[tag] = newTable(tag)
        font[tag].table = new_table(tag, Version=0x10000)
    table = font[tag].table
    for kind, field in _LISTS.items():
        setattr(table, kind, getattr(table, kind, None) or new_table(kind, **{field: []}))
    return table


def _systems(table: Any, tags: Sequence[str]) -> list[Any]:
    """All the language systems. A script that is new begins with what it fell back on."""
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
        script.DefaultLangSys = script.DefaultLangSys or new_table(
            "LangSys", LookupOrder=None, ReqFeatureIndex=_NONE_REQUIRED, FeatureIndex=[]
        )
        systems += [script.DefaultLangSys, *(record.LangSys for record in script.LangSysRecord)]
    return systems
