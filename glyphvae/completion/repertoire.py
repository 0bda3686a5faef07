"""Which characters a font gets, and what the model calls them."""

import math
import unicodedata
from collections.abc import Mapping

from glyphvae.completion.design import Design
from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.scripts import LATIN, TWINS, script_of
from glyphvae.sources.source import Source

# Many Latin fonts have these, as signs of mathematics.
_SIGNS = "ΔΠΣΩμπ"


def scripts_in(charset: str) -> list[str]:
    return [script for script in dict.fromkeys(map(script_of, charset)) if script]


def scripts_of(source: Source, design: Design, charset: str) -> set[str]:
    """Latin, the scripts that the source has begun, and those asked for."""
    known = scripts_in(charset)
    for name in set(design.scripts) - set(known):
        raise InputError(f"this model cannot draw {name!r}; its scripts are {', '.join(known)}")
    letters = {*source.glyphs, *source.own, *(design.other.glyphs if design.other else ())}
    if any(script_of(char) == LATIN for char in letters):
        letters -= set(_SIGNS)
    return {LATIN, *design.scripts, *scripts_in("".join(letters))}


def as_known(glyphs: Mapping[str, Glyph], charset: str) -> dict[str, Glyph]:
    """Under the model's names: a Cyrillic А stands in for a Latin A that was not given."""
    twins = {TWINS[char]: glyph for char, glyph in glyphs.items() if char not in charset}
    return twins | {char: glyph for char, glyph in glyphs.items() if char in charset}


def wanted(source: Source, design: Design, charset: str, scripts: set[str]) -> str:
    """What to ask the model for: absent characters, and given ones that need side bearings."""
    given = {} if design.redraws else as_known(source.glyphs, charset)
    spaced = {char for char, glyph in given.items() if not math.isnan(glyph.metrics.advance)}
    return "".join(
        char
        for char in charset
        if char not in spaced
        and (script_of(char) in (None, *scripts) or char in source.glyphs)
        and not unicodedata.combining(char)
    )
