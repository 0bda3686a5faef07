"""All that a copy of a source gains. Nothing that the source has is changed."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from glyphvae.fontfile.designs import kerning
from glyphvae.fontfile.designs.anchoring import CATEGORIES, anchors_of, sits_on_anchors
from glyphvae.fontfile.designs.features import Features, features_for, may_say
from glyphvae.fontfile.designs.made import Made, made_for, outline_in
from glyphvae.fontfile.layout.layout import Layout, carried
from glyphvae.glyphs.anchors import Anchors
from glyphvae.glyphs.outline import Addition, Outline
from glyphvae.glyphs.shapes import has_ink
from glyphvae.sources.fonts.draft import Draft


class Gains(NamedTuple):
    """Glyphs go by their names in the source, and the first master is the one completed.

    Attributes:
        anchors: By master and glyph.
        aligned: By master, the made glyphs whose components sit on their anchors.
        categories: The made glyphs', if the source lists those of its own.
    """

    glyphs: list[Made]
    anchors: dict[str, dict[str, Anchors]]
    aligned: dict[str, set[str]]
    kerning: kerning.Entries
    features: Features
    categories: dict[str, str]


def gains_for(
    draft: Draft, additions: Mapping[str, Addition], names: Mapping[str, str], layout: Layout
) -> Gains:
    """`names` and `layout` are those of the finished font."""
    master, by_key = draft.master, made_for(draft, additions, names)
    made = {glyph.name: glyph for glyph in by_key.values()}
    in_source = {old: name for old, name in draft.names.items() if name in master}
    layout = layout.renamed(in_source | {names[key]: glyph.name for key, glyph in by_key.items()})
    anchors = _anchors(draft, made, layout.attachment.anchors)
    aligned = {m: _aligned(draft, m, made, anchors[m]) for m in draft.masters}
    marks, listed = layout.attachment.marks, master.lib.get(CATEGORIES, {})
    categories = {n: "mark" if n in marks else "base" for n in made if listed and n not in listed}
    features = features_for(layout, (), master.features.text)
    pairs = _kerning(draft, layout, made)
    return Gains(list(made.values()), anchors, aligned, pairs, features, categories)


def _drawn(draft: Draft, master: str, made: Mapping[str, Made], name: str) -> Outline:
    if name in made:
        return made[name].shapes[master].outline
    return outline_in(draft.masters[master], name)


def _anchors(
    draft: Draft, made: Mapping[str, Made], anchors: Mapping[str, Anchors]
) -> dict[str, dict[str, Anchors]]:
    """Once a source has anchors, its own glyphs that have none are meant to have none."""
    if any(glyph.anchors for ufo in draft.masters.values() for glyph in ufo):
        anchors = {name: own for name, own in anchors.items() if name in made}
    first = next(iter(draft.masters))
    return {
        master: {
            name: carried(own, _drawn(draft, first, made, name), outline)
            for name, own in anchors.items()
            if not anchors_of(ufo.get(name))
            and has_ink((outline := _drawn(draft, master, made, name)).path)
        }
        for master, ufo in draft.masters.items()
    }


def _aligned(
    draft: Draft, master: str, made: Mapping[str, Made], gained: Mapping[str, Anchors]
) -> set[str]:
    def anchors(name: str) -> Anchors:
        return gained.get(name) or anchors_of(draft.masters[master].get(name))

    def is_aligned(outline: Outline, parts: tuple[tuple[str, int, int], ...]) -> bool:
        base = _drawn(draft, master, made, parts[0][0])
        return round(base.advance) == round(outline.advance) and sits_on_anchors(parts, anchors)

    shapes = {name: glyph.shapes[master] for name, glyph in made.items()}
    return {name for name, shape in shapes.items() if shape.components and is_aligned(*shape)}


def _kerning(draft: Draft, layout: Layout, made: Container[str]) -> kerning.Entries:
    """Once a source has pairs, a group could change them, so its own glyphs join none."""
    master = draft.master
    if not layout.kerning or may_say(master.features.text, r"feature\s+kern"):
        return kerning.Entries({}, {})
    has_pairs = any(ufo.kerning for ufo in draft.masters.values())
    ungrouped = {name for name in master.keys() if has_pairs and name not in made}  # noqa: SIM118
    groups, pairs = kerning.entries(layout.kerning, master.groups, ungrouped)
    return kerning.Entries(groups, {p: v for p, v in pairs.items() if p not in master.kerning})
