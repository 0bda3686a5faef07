"""Spaces, and the box that stands for a missing character."""

import math
from collections.abc import Container, Mapping

import pathops

from glyphvae.finishing.style import Style
from glyphvae.glyphs.outline import NOTDEF, Addition, Outline
from glyphvae.glyphs.shapes import has_ink, rectangle, together

_WORD_SPACES, _THIN_SPACES = " \N{NO-BREAK SPACE}", "\N{THIN SPACE}\N{NARROW NO-BREAK SPACE}"
_AS_WIDE_AS = {"\N{FIGURE SPACE}": "0", "\N{PUNCTUATION SPACE}": "."}
_IN_EMS = {
    "\N{EN SPACE}": 1 / 2,
    "\N{EM SPACE}": 1,
    "\N{HAIR SPACE}": 1 / 16,
    "\N{ZERO WIDTH SPACE}": 0,
}
SPACES = "".join([_WORD_SPACES, _THIN_SPACES, *_AS_WIDE_AS, *_IN_EMS])


def lacking(
    present: Mapping[str, Outline],
    made: Mapping[str, Outline],
    visible: Mapping[str, Outline],
    chosen: Container[str],
    style: Style,
) -> dict[str, Addition]:
    """The word spaces and the box where the font has none that works, and the chosen spaces."""
    usual = sorted(outline.advance for outline in visible.values())[len(visible) // 2]
    own, drawn = ([o[c].advance for c in _WORD_SPACES if c in o] for o in (present, made))
    space = next(filter(None, [*own, style.pitch, *drawn, usual / 2]), 1)
    widths = {c: space for c in _WORD_SPACES if c not in present or not present[c].advance}

    others = dict.fromkeys(_THIN_SPACES, min(0.6 * space, style.units_per_em / 5))
    others |= {c: visible[like].advance for c, like in _AS_WIDE_AS.items() if like in visible}
    others |= {char: share * style.units_per_em for char, share in _IN_EMS.items()}
    for char, width in others.items():
        if char in chosen and char not in present:
            widths[char] = width and (style.pitch or round(width))

    glyphs = {char: Addition(Outline(pathops.Path(), width)) for char, width in widths.items()}
    return glyphs if has_ink(present[NOTDEF].path) else glyphs | {NOTDEF: Addition(_box(style))}


def _box(style: Style) -> Outline:
    width, top = style.pitch or 0.8 * style.cap_height, style.cap_height
    left, right, line = 0.12 * width, 0.88 * width, math.ceil(min(style.stem, width / 12))
    hole = rectangle(left + line, line, right - line, top - line)
    hole.reverse()
    return Outline(together(rectangle(left, 0, right, top), hole), width)
