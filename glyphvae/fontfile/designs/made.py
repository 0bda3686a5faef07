"""What a copy of a source gains, under the names that the source would give them."""

from collections.abc import Container, Mapping
from functools import partial
from typing import NamedTuple

import pathops
import ufoLib2
from fontTools import agl
from fontTools.pens.pointPen import AbstractPointPen, SegmentToPointPen
from fontTools.pens.roundingPen import RoundingPointPen

from glyphvae.finishing.reshaping.masters import for_master
from glyphvae.fontfile.designs import kerning
from glyphvae.fontfile.designs.anchoring import CATEGORIES, anchors_of, sits_on_anchors
from glyphvae.fontfile.designs.features import Features, features_for, may_say
from glyphvae.fontfile.layout.layout import Layout, carried
from glyphvae.glyphs.anchors import Anchors
from glyphvae.glyphs.outline import Addition, Outline
from glyphvae.sources.fonts.draft import Draft

_PEN_METHODS = {
    pathops.PathVerb.MOVE: "moveTo",
    pathops.PathVerb.LINE: "lineTo",
    pathops.PathVerb.QUAD: "qCurveTo",
    pathops.PathVerb.CUBIC: "curveTo",
    pathops.PathVerb.CLOSE: "closePath",
}


class Shape(NamedTuple):
    """A glyph in one master. `is_aligned` says that its components sit on their anchors."""

    addition: Addition
    anchors: Anchors
    is_aligned: bool


class Made(NamedTuple):
    """`shapes` has one for each master, with its components by their names in the source."""

    name: str
    code: int | None
    shapes: dict[str, Shape]


class Gains(NamedTuple):
    """`categories` has the made glyphs', if the source lists those of its own."""

    glyphs: list[Made]
    kerning: kerning.Entries
    features: Features
    categories: dict[str, str]


def draw(shape: Addition, pen: AbstractPointPen) -> None:
    for part, x, y in shape.components:
        pen.addComponent(part, (1, 0, 0, 1, x, y))
    # Not `path.draw`, which drops the points that happen to be implied, and so differ by master.
    segments = SegmentToPointPen(RoundingPointPen(pen))
    for verb, points in () if shape.components else shape.outline.path:
        getattr(segments, _PEN_METHODS[verb])(*points)


def gains_for(
    draft: Draft,
    additions: Mapping[str, Addition],
    compiled_names: Mapping[str, str],
    layout: Layout,
) -> Gains:
    """Only an empty glyph is filled. `compiled_names` has those of the finished font, by key."""
    master, codes = draft.master, {key: ord(key) for key in additions if len(key) == 1}
    names = {key: draft.names[name] for key, name in compiled_names.items() if name in draft.names}
    taken, wanted = {*master.keys(), *draft.names.values()}, []
    for key in additions:
        name = names.get(key) or _usual_name(draft, compiled_names[key], codes.get(key))
        glyph = master.get(name) if key in names else None
        if glyph is not None and glyph.components:
            continue  # It is made of other glyphs, which get the ink.
        if sketched := glyph is not None and any(len(contour) > 1 for contour in glyph.contours):
            codes.pop(key, None)
        while name in taken and (sketched or key not in names):
            name += ".made"
        taken.add(name)
        names[key] = name
        wanted.append(key)

    shapes = {
        names[key]: Addition(outline, tuple((names[part], x, y) for part, x, y in components))
        for key in wanted
        for outline, components in [additions[key][:2]]
    }
    whole = (key for key in names if compiled_names[key] not in draft.waiting)
    letters = {key: names[key] for key in whole if len(key) == 1 and key.isalnum()}
    em = round(master.info.unitsPerEm or 1000)
    by_master = {
        identifier: shapes
        if ufo is master
        else for_master(shapes, letters, partial(_outline, master), partial(_outline, ufo), em)
        for identifier, ufo in draft.masters.items()
    }
    in_source = {old: name for old, name in draft.names.items() if name in master}
    layout = layout.renamed(in_source | {compiled_names[key]: names[key] for key in wanted})
    anchored = {
        identifier: _anchored(draft.masters[identifier], glyphs, shapes, layout.attachment.anchors)
        for identifier, glyphs in by_master.items()
    }
    glyphs = [
        Made(name, codes.get(key), {m: glyphs[name] for m, glyphs in anchored.items()})
        for key in wanted
        for name in [names[key]]
    ]
    marks, listed = layout.attachment.marks, master.lib.get(CATEGORIES, {})
    categories = {n: "mark" if n in marks else "base" for n in shapes if listed and n not in listed}
    features = features_for(layout, (), master.features.text)
    return Gains(glyphs, _kerning(draft, layout, shapes), features, categories)


def _anchored(
    ufo: ufoLib2.Font,
    glyphs: Mapping[str, Addition],
    as_made: Mapping[str, Addition],
    anchors: Mapping[str, Anchors],
) -> dict[str, Shape]:
    """One master's `glyphs`, with the `anchors` that they have `as_made` carried over."""
    new = {
        name: carried(anchors[name], as_made[name].outline, glyph.outline)
        for name, glyph in glyphs.items()
        if name in anchors and not anchors_of(ufo.get(name))
    }

    def is_aligned(glyph: Addition) -> bool:
        base = glyph.components[0][0]
        advance = glyphs[base].outline.advance if base in glyphs else _outline(ufo, base).advance
        return round(advance) == round(glyph.outline.advance) and sits_on_anchors(
            glyph.components, lambda name: new.get(name) or anchors_of(ufo.get(name))
        )

    return {
        name: Shape(glyph, new.get(name, {}), bool(glyph.components) and is_aligned(glyph))
        for name, glyph in glyphs.items()
    }


def _kerning(draft: Draft, layout: Layout, made: Container[str]) -> kerning.Entries:
    """Once a source has pairs, a group could change them, so its own glyphs join none."""
    master = draft.master
    if not layout.kerning or may_say(master.features.text, r"feature\s+kern"):
        return kerning.Entries({}, {})
    has_pairs = any(ufo.kerning for ufo in draft.masters.values())
    ungrouped = {name for name in master.keys() if has_pairs and name not in made}  # noqa: SIM118
    groups, pairs = kerning.entries(layout.kerning, master.groups, ungrouped)
    return kerning.Entries(groups, {p: v for p, v in pairs.items() if p not in master.kerning})


def _usual_name(draft: Draft, production_name: str, code: int | None) -> str:
    stem, dot, suffix = production_name.partition(".")
    char = agl.toUnicode(stem) if code is None else chr(code)
    if draft.is_ufo or len(char) != 1:
        return production_name
    from glyphsLib import glyphdata

    glyphdata.get_glyph(production_name)  # This loads the table.
    name = glyphdata.GLYPHDATA.unicodes.get(f"{ord(char):04X}", {}).get("name", stem)
    return name + dot + suffix if code is None else name


def _outline(ufo: ufoLib2.Font, name: str) -> Outline:
    """Empty for a glyph that the master lacks, or has only sketched."""
    path, glyph = pathops.Path(), ufo.get(name)
    if glyph is None:
        return Outline(path, 0)
    for contour in glyph.contours:
        if not contour.open:
            contour.draw(path.getPen())
    for part in glyph.components:
        path.addPath(_outline(ufo, part.baseGlyph).path.transform(*part.transformation))
    return Outline(path, glyph.width)
