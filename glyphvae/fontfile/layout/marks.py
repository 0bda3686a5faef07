"""Attaching combining marks: GDEF's classes and sets, `mark` and `mkmk`."""

import functools
import unicodedata
from collections.abc import Collection, Container, Iterable, Mapping
from typing import Any

from fontTools.otlLib import builder
from fontTools.ttLib import TTFont, newTable

from glyphvae.fontfile import spelling
from glyphvae.fontfile.layout.features import add_feature, new_table
from glyphvae.glyphs.anchors import Anchors, Attachment

BASE, MARK = 1, 3
_WITH_MARK_SETS = 0x10002


def classify(font: TTFont, marks: Collection[str], added: Iterable[str]) -> None:
    """Tells marks from bases. The classes that a source gives its own glyphs stay."""
    if not (classes := glyph_classes(font)) and not marks:
        return
    if not classes:
        # What shapers assumed, as long as the font said nothing.
        classes = {
            name: MARK if name in marks or _is_mark(text) else BASE
            for name, text in spelling.texts(font).items()
        }
        _gdef(font).GlyphClassDef = new_table("GlyphClassDef", classDefs=classes)
    for name in added:
        classes[name] = MARK if name in marks else classes.get(name, BASE)


def glyph_classes(font: TTFont) -> dict[str, int]:
    table = font["GDEF"].table.GlyphClassDef if "GDEF" in font else None
    return table.classDefs if table else {}


def mark_set(font: TTFont, marks: Iterable[str]) -> int:
    """The number of a set of marks, for a lookup that looks past all others."""
    gdef, coverage = _gdef(font), builder.buildCoverage(set(marks), font.getReverseGlyphMap())
    gdef.Version = max(gdef.Version, _WITH_MARK_SETS)
    if not getattr(gdef, "MarkGlyphSetsDef", None):
        gdef.MarkGlyphSetsDef = builder.buildMarkGlyphSetsDef([{*marks}], font.getReverseGlyphMap())
    sets = gdef.MarkGlyphSetsDef.Coverage
    if coverage.glyphs not in [each.glyphs for each in sets]:
        sets.append(coverage)
    return [each.glyphs for each in sets].index(coverage.glyphs)


def add_marks(font: TTFont, attachment: Attachment, settled: Container[str]) -> None:
    """Glyphs go by name. Two `settled` glyphs are left to the font's own rules."""
    anchor, marks = functools.cache(builder.buildAnchor), set(attachment.marks)
    on_bases, on_marks = [], []
    for kind in sorted({n[1:] for m in marks for n in attachment.anchors[m] if n[0] == "_"}):
        own = _with(attachment.anchors, "_" + kind, anchor)
        seats = _with(attachment.anchors, kind, anchor)
        bases = builder.MarkBasePosBuilder(font, None)
        _fill(bases, own, {n: at for n, at in seats.items() if n not in marks}, settled)
        on_bases.append(bases.build())
        stacks = builder.MarkMarkPosBuilder(font, None)
        _fill(stacks, own, {n: at for n, at in seats.items() if n in marks}, settled)
        if stacks.subtables_:
            stacks.markFilterSet = mark_set(font, {*own, *(marks & seats.keys())})
            on_marks.append(stacks.build())
    add_feature(font, "GPOS", "mark", [*filter(None, on_bases)])
    add_feature(font, "GPOS", "mkmk", on_marks)


def _with(anchors: Mapping[str, Anchors], name: str, anchor: Any) -> dict[str, Any]:
    return {glyph: anchor(*own[name]) for glyph, own in anchors.items() if name in own}


def _fill(
    lookup: Any, marks: Mapping[str, Any], seats: Mapping[str, Any], settled: Container[str]
) -> None:
    """One subtable has the new marks on everything, and one the settled marks on what is new."""
    for are_settled in (False, True):
        some = {name: (0, at) for name, at in marks.items() if (name in settled) == are_settled}
        under = {n: {0: at} for n, at in seats.items() if not (are_settled and n in settled)}
        if some and under:
            lookup.subtables_.append((some, under))


def _is_mark(text: str) -> bool:
    return bool(text) and all(unicodedata.category(char) == "Mn" for char in text)


def _gdef(font: TTFont) -> Any:
    if "GDEF" not in font:
        empty = dict.fromkeys(("GlyphClassDef", "AttachList", "LigCaretList", "MarkAttachClassDef"))
        font["GDEF"] = newTable("GDEF")
        font["GDEF"].table = new_table("GDEF", Version=0x10000, **empty)
    return font["GDEF"].table
