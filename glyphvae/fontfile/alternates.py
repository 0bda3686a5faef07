"""Further drawings of a letter, which take turns wherever the letter comes again."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from fontTools.otlLib import builder
from fontTools.ttLib import TTFont, newTable

from glyphvae.fontfile.glyph_tables import add_glyphs
from glyphvae.fontfile.gpos import new_table
from glyphvae.glyphs.outline import Addition, Outline

_MEMORY = 24  # How many glyphs back the same letter is looked for.


def add_alternates(
    font: TTFont, names: Mapping[str, str], alternates: Mapping[str, Sequence[Outline]]
) -> dict[str, list[str]]:
    """Adds them to a font with no GSUB, as `calt` and `salt`. Returns their names by letter's."""
    drawn = {
        names[char]: {f"{names[char]}.alt{n}": Addition(o) for n, o in enumerate(outlines, 1)}
        for char, outlines in alternates.items()
        if char in names and outlines
    }
    if not drawn:
        return {}
    added = add_glyphs(font, {key: new for each in drawn.values() for key, new in each.items()})
    others = {name: [added[key] for key in each] for name, each in drawn.items()}
    turns = [
        {name: each[turn] for name, each in others.items() if turn < len(each)}
        for turn in range(max(map(len, others.values())))
    ]
    groups = [
        *([builder.buildSingleSubstSubtable(turn)] for turn in turns),
        [_rotation(font, name, each) for name, each in others.items()],
        [builder.buildAlternateSubstSubtable(others)],
    ]
    _set_gsub(font, groups, {"calt": len(turns), "salt": len(turns) + 1})
    return others


def kerned_alike(
    glyphs: Sequence[str], values: np.ndarray, others: Mapping[str, Sequence[str]]
) -> tuple[list[str], np.ndarray]:
    """A matrix of kerning, with each alternate given its letter's row and column."""
    extra = [(other, place) for place, name in enumerate(glyphs) for other in others.get(name, ())]
    places = [*range(len(glyphs)), *(place for _, place in extra)]
    return [*glyphs, *(other for other, _ in extra)], values[np.ix_(places, places)]


def _rotation(font: TTFont, name: str, others: list[str]) -> Any:
    """Rules that find the letter's last drawing, nearest first, and go on to the next.

    They are built by hand because feature syntax cannot name class 0, which is every other glyph,
    and listing those for each letter and distance takes seconds to compile.
    """
    drawings = [name, *others]
    rules = [
        new_table(
            "ChainSubClassRule",
            Backtrack=[0] * distance + [turn + 1],
            Input=[],
            LookAhead=[],
            # After the last alternate comes the letter itself, which needs no substitution.
            SubstLookupRecord=[
                new_table("SubstLookupRecord", SequenceIndex=0, LookupListIndex=turn)
            ]
            * (turn < len(others)),
        )
        for distance in range(_MEMORY)
        for turn in range(len(drawings))
    ]
    return new_table(
        "ChainContextSubst",
        Format=2,
        Coverage=builder.buildCoverage([name], font.getReverseGlyphMap()),
        BacktrackClassDef=new_table(
            "ClassDef", classDefs={g: n for n, g in enumerate(drawings, 1)}
        ),
        InputClassDef=new_table("ClassDef", classDefs={name: 1}),
        LookAheadClassDef=new_table("ClassDef", classDefs={}),
        ChainSubClassSet=[None, new_table("ChainSubClassSet", ChainSubClassRule=rules)],
    )


def _set_gsub(font: TTFont, groups: list[list[Any]], features: Mapping[str, int]) -> None:
    system = new_table(
        "LangSys", LookupOrder=None, ReqFeatureIndex=0xFFFF, FeatureIndex=[*range(len(features))]
    )
    script = new_table("Script", DefaultLangSys=system, LangSysRecord=[])
    scripts = [
        new_table("ScriptRecord", ScriptTag=tag, Script=script)
        for tag in ("DFLT", "cyrl", "grek", "latn")
    ]
    records = [
        new_table(
            "FeatureRecord",
            FeatureTag=tag,
            Feature=new_table("Feature", FeatureParams=None, LookupListIndex=[lookup]),
        )
        for tag, lookup in features.items()
    ]
    font["GSUB"] = newTable("GSUB")
    font["GSUB"].table = new_table(
        "GSUB",
        Version=0x10000,
        ScriptList=new_table("ScriptList", ScriptRecord=scripts),
        FeatureList=new_table("FeatureList", FeatureRecord=records),
        LookupList=new_table("LookupList", Lookup=[builder.buildLookup(group) for group in groups]),
    )
