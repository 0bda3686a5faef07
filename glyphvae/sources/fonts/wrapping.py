"""Loose outlines as a font file, which says only what is known. Completion measures the rest."""

import io
import re
from collections.abc import Mapping

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTFont

from glyphvae.glyphs.outline import Outline
from glyphvae.sources.fonts.programs import About

_STYLE_WORD = re.compile(
    r"(?:Extra|Ultra|Semi|Demi)?(?:[Bb]old|[Ll]ight|Black|Condensed)|Thin|Medium|Heavy|Demi|Narrow"
    r"|It(?:al(?:ic)?)?(?![a-z])|Obl(?:ique)?"
)
_PLAIN_STYLE = re.compile(r"Regu(lar)?|Roman|Book|Normal|MT$")


def plain_name(name: str) -> str:
    """A PostScript name without what a document adds to it, as in ABCDEF+Lora-Identity-H."""
    name = re.sub(r"^([A-Z]{6}\+)+|-Identity-[HV]$", "", name)
    return "".join(char for char in name if char.isprintable()).strip()


def wrapped(about: About, outlines: Mapping[str, Outline], names: Mapping[str, str]) -> TTFont:
    """`outlines` are by glyph name, .notdef first, and `names` gives each character's."""
    builder = FontBuilder(about.units_per_em, isTTF=about.is_quadratic)
    builder.setupGlyphOrder(list(outlines))
    builder.setupCharacterMap({ord(char): name for char, name in names.items()})
    glyphs = {}
    for name, (path, advance) in outlines.items():
        if about.is_quadratic:
            path.draw(pen := TTGlyphPen(None))
            glyphs[name] = pen.glyph(dropImpliedOnCurves=True)
        else:
            path.draw(pen := T2CharStringPen(round(advance), None))
            glyphs[name] = pen.getCharString()
    if about.is_quadratic:
        builder.setupGlyf(glyphs)
        lefts = {name: glyph.xMin for name, glyph in glyphs.items()}
    else:
        builder.setupCFF("Untitled", {}, glyphs, {})
        lefts = {name: round(outline.path.bounds[0]) for name, outline in outlines.items()}
    builder.setupHorizontalMetrics({n: (round(o.advance), lefts[n]) for n, o in outlines.items()})
    builder.setupHorizontalHeader()
    builder.setupNameTable(about.credits | _names(about), mac=False)
    builder.setupPost(isFixedPitch=int(about.is_fixed_pitch))
    if about.embedding:
        builder.setupOS2(version=4, fsType=about.embedding, usWeightClass=0)
    return builder.font


def dumped(font: TTFont) -> bytes:
    font.save(saved := io.BytesIO())
    return saved.getvalue()


def _names(about: About) -> dict[int, str]:
    """The family and style in a name such as Arial-BoldItalicMT or Calibri,Bold."""
    name = plain_name(about.postscript_name) or "Untitled"
    family, ending = parts.groups() if (parts := re.fullmatch("(.+)[-,](.*)", name)) else (name, "")
    words = _STYLE_WORD.findall(ending)
    if not (words or _PLAIN_STYLE.match(ending)):
        return {1: name}
    if about.family.replace(" ", "") == family.removesuffix("PS"):
        family = about.family
    style = ["Italic" if word.startswith(("It", "Obl")) else word for word in words]
    linked = " ".join(word for word in ("Bold", "Italic") if word in style) or "Regular"
    if set(style) <= {"Bold", "Italic"}:
        return {1: family, 2: linked}
    return {2: linked, 16: family, 17: " ".join(style)}
