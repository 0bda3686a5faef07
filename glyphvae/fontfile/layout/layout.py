"""All that a font gains in layout, by glyph name."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from fontTools.ttLib import TTFont

from glyphvae import progress
from glyphvae.finishing.kerning import Kerning, kern, kerned_characters
from glyphvae.finishing.typeface import Typeface
from glyphvae.fontfile import gpos, original
from glyphvae.fontfile.glyph_tables import add_glyphs
from glyphvae.fontfile.layout import pairs
from glyphvae.fontfile.layout.alternates import Alternates, add_alternates
from glyphvae.fontfile.layout.features import script_tags
from glyphvae.fontfile.layout.marks import add_marks, classify
from glyphvae.fontfile.layout.swaps import add_swaps
from glyphvae.glyphs.anchors import Anchors, Attachment, Swap
from glyphvae.glyphs.outline import Addition, Outline
from glyphvae.glyphs.shapes import box

Drawings = Mapping[str, Sequence[Outline]]


class Layout(NamedTuple):
    """`kerning` includes the source's own, and is None if nothing was kerned."""

    kerning: Kerning | None
    attachment: Attachment
    alternates: Alternates
    scripts: Sequence[str]

    def renamed(self, names: Mapping[str, str]) -> "Layout":
        """Under a source's names. A glyph that has none is left out."""
        kerning = self.kerning
        if kerning:
            places = {names[n]: at for at, n in enumerate(kerning.glyphs) if n in names}
            kerning = kerning.taken(places)
        alternates = {names[n]: [names[a] for a in each] for n, each in self.alternates.items()}
        return Layout(kerning, _renamed(self.attachment, names), alternates, self.scripts)


def lay_out(
    font: TTFont, typeface: Typeface, names: Mapping[str, str], drawings: Drawings
) -> Layout:
    """Adds the further `drawings` of letters, and all the rules, to a font that has its glyphs."""
    drawings = {char: each for char, each in drawings.items() if char in names and each}
    alternates = _add_drawings(font, names, drawings)
    attachment = _renamed(typeface.attachment, names)
    for char in filter(typeface.attachment.anchors.__contains__, drawings):
        seats, letter = typeface.attachment.anchors[char], typeface.outlines[char]
        others = zip(alternates[names[char]], drawings[char], strict=True)
        anchors = {name: carried(seats, letter, outline) for name, outline in others}
        attachment = replace(attachment, anchors={**attachment.anchors, **anchors})
    added = {names[key] for key in typeface.additions}.union(*alternates.values())
    marks = set(attachment.marks)
    given_marks = {n for c, n in original.characters(font).items() if unicodedata.combining(c)}
    # Shapers place marks themselves only as long as a font has no GPOS.
    may_position = "GPOS" in font or given_marks - added <= marks
    settled = {*font.getGlyphOrder()} - added if "GPOS" in font else set()

    classify(font, marks, added)
    add_swaps(font, attachment, settled)
    add_alternates(font, alternates)
    progress.checkpoint()
    kerning = None
    if chars := kerned_characters(typeface):
        own = gpos.read_kerning(font, [names[char] for char in chars])
        kerning = pairs.by_name(kern(typeface, own, drawings), names, alternates)
        progress.checkpoint()
        gpos.add_grouped_kerning(font, kerning, added, may_position)
    if may_position:
        add_marks(font, attachment, settled)
    return Layout(kerning, attachment, alternates, script_tags(font))


def carried(anchors: Anchors, before: Outline, after: Outline) -> Anchors:
    """The anchors of one drawing of a glyph, on another."""
    old, new = box(before.path), box(after.path)
    return {
        name: (
            round(new.left + (x - old.left) * new.width / (old.width or 1)),
            round(y + (new.top - old.top if y > old.middle else new.bottom - old.bottom)),
        )
        for name, (x, y) in anchors.items()
    }


def _add_drawings(font: TTFont, names: Mapping[str, str], drawings: Drawings) -> Alternates:
    keyed = {
        names[char]: {f"{names[char]}.alt{n}": Addition(o) for n, o in enumerate(outlines, 1)}
        for char, outlines in drawings.items()
    }
    if not keyed:
        return {}
    added = add_glyphs(font, {key: new for each in keyed.values() for key, new in each.items()})
    return {name: [added[key] for key in each] for name, each in keyed.items()}


def _renamed(attachment: Attachment, names: Mapping[str, str]) -> Attachment:
    def named(keys: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names[key] for key in keys if key in names))

    swaps = []
    for swap in attachment.swaps:
        glyphs = {names[a]: names[b] for a, b in swap.glyphs.items() if a in names and b in names}
        after, before = named(swap.after), named(swap.before)
        if glyphs and (bool(after), bool(before)) == (bool(swap.after), bool(swap.before)):
            swaps.append(Swap(glyphs, after, before))
    anchors = {names[key]: own for key, own in attachment.anchors.items() if key in names}
    return Attachment(anchors, tuple(swaps))
