"""The font that is being completed, as one static sfnt."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import pathops
from fontTools import agl
from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph

from glyphvae.fontfile import naming
from glyphvae.fontfile.positions import Follow
from glyphvae.glyphs.outline import Outline
from glyphvae.sources.fonts import composites
from glyphvae.sources.fonts.draft import Draft
from glyphvae.sources.fonts.faces import read_sfnt

# Tables that can be rebuilt from the outlines if they cannot be read.
_REPLACEABLE = ("post", "name", "OS/2")
# A signature, rasteriser caches and Graphite's tables, which new glyphs would make untrue.
_STALE = ("DSIG", "hdmx", "LTSH", "VDMX", "Silf", "Glat", "Gloc", "Feat", "Sill")
_SYMBOL_PAGE = 0xF000


def load(data: bytes) -> TTFont:
    # Recalculating boxes would decode and rewrite every glyph, and could shift some.
    return TTFont(io.BytesIO(data), fontNumber=0, recalcBBoxes=False, recalcTimestamp=False)


def dump(font: TTFont) -> bytes:
    buffer = io.BytesIO()
    font.save(buffer)
    return buffer.getvalue()


def blank(units_per_em: int) -> bytes:
    """A font with no characters and no description of itself."""
    builder = FontBuilder(units_per_em)
    builder.setupGlyphOrder([".notdef"])
    builder.setupCharacterMap({})
    builder.setupGlyf({".notdef": Glyph()})
    builder.setupHorizontalMetrics({".notdef": (0, 0)})
    builder.setupHorizontalHeader()
    return dump(builder.font)


class Original(NamedTuple):
    """What a font is built on.

    Attributes:
        notes: What the user should know of what became of the source.
        waiting: The glyphs that are built on empty ones.
        follow: After restyling, where a point of a glyph has gone.
    """

    data: bytes
    notes: tuple[str, ...] = ()
    waiting: composites.Uses = {}
    draft: Draft | None = None
    follow: Follow | None = None


def read(path: Path) -> bytes:
    return opened(path).data


def opened(path: Path, compiled: bytes | None = None, draft: Draft | None = None) -> Original:
    """A file's first font at its default instance, less the tables that are broken or stale."""
    if draft:
        return Original(draft.compiled, draft.notes, draft.waiting, draft)
    data, notes = compiled or read_sfnt(path), []
    font, probe = load(data), load(data)
    for tag in _REPLACEABLE:
        try:
            probe[tag].compile(probe)
        except Exception:  # fontTools lets its decoders' own exceptions through.
            drop(probe, tag)
            drop(font, tag)
    if "Silf" in font:
        notes.append("The Graphite tables know nothing of new glyphs, and are left out.")
    drop(font, *_STALE)
    if "fvar" in font:
        notes.append(_make_static(font, path.stem))
    if "CFF2" in font:
        from fontTools.cffLib.CFF2ToCFF import convertCFF2ToCFF

        font = load(dump(font))
        convertCFF2ToCFF(font)
    data = dump(font)
    return Original(data, tuple(notes), composites.waiting(load(data)))


def _make_static(font: TTFont, fallback: str) -> str:
    """Under the variable font's name it would take that font's place when it is installed."""
    from fontTools.varLib.instancer import instantiateVariableFont

    axes = [axis.axisTag for axis in font["fvar"].axes]
    drop(font, "STAT")
    instantiateVariableFont(font, dict.fromkeys(axes), True)
    naming.set_family(font, naming.with_ending(naming.family_of(font, fallback), "Static"))
    return (
        f"The result is the variable font's default instance, without its {', '.join(axes)} axes."
    )


def drop(font: TTFont, *tags: str) -> None:
    for tag in tags:
        if tag in font:
            del font[tag]


def characters(font: TTFont) -> dict[str, str]:
    """Each character's glyph name, also for fonts that have no Unicode character map."""
    if cmap := "cmap" in font and font.getBestCmap():
        return {chr(code): name for code, name in cmap.items()}
    found = {char: name for name in font.getGlyphOrder() if len(char := agl.toUnicode(name)) == 1}
    if mac := "cmap" in font and font["cmap"].getcmap(1, 0):
        found |= {bytes([c]).decode("mac_roman"): name for c, name in mac.cmap.items() if c < 256}
    if symbol := "cmap" in font and font["cmap"].getcmap(3, 0):
        for code, name in symbol.cmap.items():
            found[chr(code)] = found[chr(code & ~_SYMBOL_PAGE)] = name
    return found


def outlines(font: TTFont, names: Iterable[str]) -> dict[str, Outline]:
    """The named glyphs, with their components drawn in."""
    glyphs = font.getGlyphSet()
    drawn = {}
    for name in names:
        path = pathops.Path()
        glyphs[name].draw(path.getPen(glyphSet=glyphs))
        drawn[name] = Outline(path, glyphs[name].width)
    return drawn
