"""From drawn glyphs to a font whose given glyphs have all changed to match them."""

import functools
import math
import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pathops
from fontTools.ttLib import TTFont

from glyphvae.completion.building import Made, own_outlines
from glyphvae.completion.controls import FAMILY, Controls
from glyphvae.completion.design import Design
from glyphvae.completion.parents import Parent
from glyphvae.errors import InputError
from glyphvae.finishing.kerning import is_kerned
from glyphvae.finishing.reshaping.following import Redrawn, followed
from glyphvae.finishing.reshaping.reshaping import MIDDLE_HEIGHT
from glyphvae.finishing.typeface import Typeface, assemble
from glyphvae.fontfile import gpos, original, redrawing, spelling
from glyphvae.fontfile.claims import Claims, claims_of, declare
from glyphvae.fontfile.font import Font, blaming
from glyphvae.fontfile.naming import MAX_LENGTH, family_of, style_of, with_ending
from glyphvae.fontfile.original import Original
from glyphvae.fontfile.positions import move_positions
from glyphvae.fontfile.relatives import credited
from glyphvae.glyphs.outline import NOTDEF, Outline
from glyphvae.glyphs.points import Points
from glyphvae.glyphs.shapes import merged, moved, slanted
from glyphvae.sources.fonts.composites import colour_layers
from glyphvae.sources.source import Source

# A control's initial in a name, when it is positive and when it is negative.
_INITIALS = {"bolder": "BL", "wider": "WN", "slant": "SR"}


class _File(NamedTuple):
    """A source that is a font file, and its `share` of a blend."""

    source: Source
    base: Original
    tables: TTFont
    share: float


def restyled(source: Source, made: Made, design: Design, name: str | None) -> Font:
    shares = (
        [(source, 1 - design.blend), (design.other, design.blend)]
        if design.other
        else [(source, 1)]
    )
    files = [_opened(parent, share) for parent, share in shares if not parent.family]
    # Only one font's layout tables can stay.
    files.sort(key=lambda file: "GSUB" not in file.tables)
    em = files[0].source.units_per_em if files else source.units_per_em
    name = name or default_name(source, design)
    drawn = _leant(
        {c: _scaled(o, em / source.units_per_em) for c, o in made.items()},
        design,
        em,
    )
    typeface = assemble({NOTDEF: Outline(pathops.Path(), 0)}, drawn, em, False, ())
    if typeface is None:
        raise InputError(f"{source.path}: no visible character to build a font on")

    parents = []
    for file in files:
        with blaming(file.source.path):
            parents.append(_parent(file, drawn, typeface, design))
    extras: dict[str, Outline] = {}
    held = parents[0].names if parents else {}
    for parent in [
        *parents[1:],
        *(_drawings(s, made, drawn, typeface, design) for s, _ in shares if s.own),
    ]:
        extras |= {
            c: parent.outline(n)
            for c, n in parent.names.items()
            if c not in held and c not in extras
        }
    if files:
        with blaming(files[0].source.path):
            font = Font(_rewritten(files, parents), drawn | extras, name, files[0].source.path, ())
        # A font that claims no style has had one measured.
        if style_of(files[0].tables) or "OS/2" in files[0].tables:
            claims = _claims(files, parents[0], design)
            font = font.amended(functools.partial(declare, family=name, claims=claims))
        if len(files) > 1:
            font = credited(font, [file.tables for file in files])
    else:
        font = Font.new(drawn | extras, name, em, ())
    for parent_source, _ in reversed(shares):
        font.credit(parent_source.path, source.glyphs.keys() | source.own.keys())
    return font


def default_name(source: Source, design: Design) -> str:
    """The source's name with what was done to it, so that both can be installed."""
    family = source.family or family_of(_opened(source, 1).tables, source.path.stem)
    changes = {initials: getattr(design.controls, key) for key, initials in _INITIALS.items()}
    words = [f"{initials[by < 0]}{abs(by):g}" for initials, by in changes.items() if by]
    return with_ending(family[:MAX_LENGTH], " ".join(["Blend"] * bool(design.other) + words))


def family_changes(source: Source) -> dict[str, Controls]:
    """What makes each linked style from the source, which is the one that it claims to be."""
    claims = Claims() if source.family else claims_of(_opened(source, 1).tables)
    bolder, slant = FAMILY["Bold Italic"].bolder, FAMILY["Bold Italic"].slant
    weights = (100 / (1 + bolder / 100) - 100, 0) if claims.is_bold else (0, bolder)
    slants = (max(min(claims.angle, 0) or -slant, -15), 0) if claims.is_italic else (0, slant)
    return {
        style: Controls(bolder=weights["Bold" in style], slant=slants["Italic" in style])
        for style in FAMILY
    }


def _opened(source: Source, share: float) -> _File:
    with blaming(source.path):
        base = original.opened(source.path, source.compiled, source.draft)
        return _File(source, base, original.load(base.data), share)


def _scaled(outline: Outline, by: float) -> Outline:
    return Outline(outline.path.transform(by, 0, 0, by), by * outline.advance)


def _leant(drawn: Mapping[str, Outline], design: Design, em: int) -> dict[str, Outline]:
    lean = min(design.controls.lean, 0)
    return {
        char: Outline(moved(slanted(path, lean), -lean * MIDDLE_HEIGHT * em), advance)
        for char, (path, advance) in drawn.items()
    }


def _parent(
    file: _File, drawn: Mapping[str, Outline], typeface: Typeface, design: Design
) -> Parent:
    read, scale = (
        redrawing.reader(file.base.data),
        typeface.style.units_per_em / file.source.units_per_em,
    )

    def in_units(name: str) -> Points:
        glyph = read(name)
        return glyph._replace(xy=scale * glyph.xy, advance=scale * glyph.advance)

    # A colour glyph's layers must stay in register, so all of them are reshaped alike.
    colours = colour_layers(file.tables)
    reshaped = {*colours, *(layer for layers in colours.values() for layer, _ in layers)}
    reshaped |= file.base.waiting.keys()
    texts = {n: text for n, text in spelling.texts(file.tables).items() if n not in reshaped}
    return Parent(in_units, original.characters(file.tables), texts, drawn, typeface, design)


def _drawings(
    source: Source, made: Made, drawn: Mapping[str, Outline], typeface: Typeface, design: Design
) -> Parent:
    scale = typeface.style.units_per_em / source.units_per_em
    own = {char: Points.of(_scaled(o, scale)) for char, o in own_outlines(source, made).items()}
    names = {char: char for char in own}
    return Parent(own.__getitem__, names, names, drawn, typeface, design)


def _rewritten(files: list[_File], parents: list[Parent]) -> Original:
    """The first font with new outlines, and all that it says of places moved with them."""
    base, parent, font = files[0].base, parents[0], original.load(files[0].base.data)
    # Where the model draws nothing, a blend takes a character from the font that it is nearer to.
    nearer = len(files) > 1 and files[1].share > files[0].share
    shared = [char for char in parent.names if char in parents[-1].names] if len(files) > 1 else []
    borrowed = {parent.names[c]: parents[1].names[c] for c in shared if nearer and _is_spacing(c)}

    def new(name: str) -> Points | Outline:
        if name in borrowed and (theirs := parents[1].outline(borrowed[name])).path.area:
            return theirs._replace(path=merged(theirs.path))
        return parent.restyled(name)

    @functools.cache
    def both(name: str) -> Redrawn:
        shape = new(name)
        return Redrawn(
            parent.read(name).outline, shape if isinstance(shape, Outline) else shape.outline
        )

    def follow(name: str, point: tuple[float, float]) -> tuple[float, float]:
        return followed(point, both(name), parent.reshaping)

    notes = [*base.notes, *redrawing.replace_all(font, parent.read, new)]
    move_positions(font, follow, parent.reshaping.widening)
    if shared:
        _blend_kerning(
            font, files[1], parents, [c for c in shared if is_kerned(c) and c < "\u0530"]
        )
        if "GSUB" in files[1].tables:
            notes.append(f"The layout features are those of {files[0].source.path.name} alone.")
    if parent.unjoined:
        ligatures = ", ".join(dict.fromkeys(parent.unjoined))
        notes.append(f"These ligatures' letters have new forms, and stand unjoined: {ligatures}.")
    return base._replace(data=original.dump(font), notes=tuple(notes), follow=follow)


def _is_spacing(char: str) -> bool:
    """Marks and the letters of joining scripts must stay with their own font's other forms."""
    return (
        char.isprintable() and not unicodedata.combining(char) and not "\u0590" <= char < "\u1d00"
    )


def _blend_kerning(font: TTFont, other: _File, parents: list[Parent], chars: list[str]) -> None:
    ours, theirs = ([parent.names[char] for char in chars] for parent in parents)
    scale = font["head"].unitsPerEm / other.source.units_per_em * parents[1].reshaping.widening
    wanted = scale * gpos.read_kerning(other.tables, theirs)
    gpos.add_kerning(
        font, ours, np.rint(other.share * (wanted - gpos.read_kerning(font, ours))).astype(int)
    )


def _claims(files: list[_File], parent: Parent, design: Design) -> Claims:
    claims, change = claims_of(files[0].tables), parent.reshaping
    strokes, widths = 1 + design.controls.bolder / 100, 1 + design.controls.wider / 100
    if len(files) > 1:
        claims = claims.mixed(claims_of(files[1].tables), files[1].share)
    elif design.other:
        strokes = change.after.stem / change.before.stem
    leant = design.controls.slant or (design.other and len(files) == 1)
    angle = -math.degrees(math.atan(change.after.slant)) if leant else claims.angle
    return claims.changed(strokes, widths, angle)
