"""Anchors in a source, and the components that sit on them."""

from collections.abc import Callable, Sequence

from ufoLib2.objects import Glyph

from glyphvae.glyphs.anchors import Anchors

CATEGORIES = "public.openTypeCategories"
NOT_ALIGNED = -1
_ALIGNMENT = "com.schriftgestaltung.componentsAlignment"


def anchors_of(glyph: Glyph | None) -> Anchors:
    return {str(a.name): (round(a.x), round(a.y)) for a in (() if glyph is None else glyph.anchors)}


def add_anchors(glyph: Glyph, anchors: Anchors) -> None:
    for name, (x, y) in anchors.items():
        glyph.appendAnchor({"name": name, "x": x, "y": y})


def sits_on_anchors(
    components: Sequence[tuple[str, int, int]], anchors: Callable[[str], Anchors]
) -> bool:
    """Whether an editor that aligns components by their anchors would leave these in place."""
    (base, *origin), *marks = components
    seats = dict(anchors(base))
    for mark, x, y in marks:
        own = {name: (x + a, y + b) for name, (a, b) in anchors(mark).items()}
        if not any(name[0] == "_" and seats.get(name[1:]) == at for name, at in own.items()):
            return False
        seats |= own
    return not any(origin)


def pin(glyph: Glyph) -> None:
    """Or the Glyphs app would move the components onto their anchors."""
    glyph.lib[_ALIGNMENT] = [NOT_ALIGNED] * len(glyph.components)
