"""The glyphs that a copy of a source gains, under the names that the source would give them."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import pathops
import ufoLib2
from fontTools import agl
from fontTools.pens.pointPen import AbstractPointPen, SegmentToPointPen
from fontTools.pens.roundingPen import RoundingPointPen

from glyphvae.finishing.reshaping.masters import for_master
from glyphvae.glyphs.outline import Addition, Outline
from glyphvae.sources.fonts.draft import Draft

_PEN_METHODS = {
    pathops.PathVerb.MOVE: "moveTo",
    pathops.PathVerb.LINE: "lineTo",
    pathops.PathVerb.QUAD: "qCurveTo",
    pathops.PathVerb.CUBIC: "curveTo",
    pathops.PathVerb.CLOSE: "closePath",
}


class Made(NamedTuple):
    """`shapes` has one for each master, with its components by their names in the source."""

    name: str
    code: int | None
    shapes: dict[str, Addition]


def draw(shape: Addition, pen: AbstractPointPen) -> None:
    for part, x, y in shape.components:
        pen.addComponent(part, (1, 0, 0, 1, x, y))
    # Not `path.draw`, which drops the points that happen to be implied, and so differ by master.
    segments = SegmentToPointPen(RoundingPointPen(pen))
    for verb, points in () if shape.components else shape.outline.path:
        getattr(segments, _PEN_METHODS[verb])(*points)


def made_for(
    draft: Draft, additions: Mapping[str, Addition], compiled_names: Mapping[str, str]
) -> dict[str, Made]:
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
        else for_master(shapes, letters, partial(outline_in, master), partial(outline_in, ufo), em)
        for identifier, ufo in draft.masters.items()
    }
    return {
        key: Made(name, codes.get(key), {m: glyphs[name] for m, glyphs in by_master.items()})
        for key in wanted
        for name in [names[key]]
    }


def _usual_name(draft: Draft, production_name: str, code: int | None) -> str:
    stem, dot, suffix = production_name.partition(".")
    char = agl.toUnicode(stem) if code is None else chr(code)
    if draft.is_ufo or len(char) != 1:
        return production_name
    from glyphsLib import glyphdata

    glyphdata.get_glyph(production_name)  # This loads the table.
    name = glyphdata.GLYPHDATA.unicodes.get(f"{ord(char):04X}", {}).get("name", stem)
    return name + dot + suffix if code is None else name


def outline_in(ufo: ufoLib2.Font, name: str) -> Outline:
    """Empty for a glyph that the master lacks, or has only sketched."""
    path, glyph = pathops.Path(), ufo.get(name)
    if glyph is None:
        return Outline(path, 0)
    for contour in glyph.contours:
        if not contour.open:
            contour.draw(path.getPen())
    for part in glyph.components:
        path.addPath(outline_in(ufo, part.baseGlyph).path.transform(*part.transformation))
    return Outline(path, glyph.width)
