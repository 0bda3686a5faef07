"""Finds made glyphs with a gap in a stroke or with serifs that touch, and mends them."""

from collections.abc import Callable, Iterator, Mapping

from glyphvae.finishing.mending import repairs
from glyphvae.finishing.mending.anatomy import USUAL, is_whole
from glyphvae.glyphs.glyph import Glyph

Redraw = Callable[[str, int], Mapping[str, Glyph]]

_PLAIN_SHARE = 0.6
_OTHER_FORMS = 2
# In blank pixels crossed. A small repair of another form is better than a large one of the first.
_SMALL_REPAIR, _LARGE_REPAIR = 2.5, 8.0


def mend(
    given: Mapping[str, Glyph], made: Mapping[str, Glyph], redraw: Redraw = lambda chars, n: {}
) -> dict[str, Glyph]:
    """`made`, with each broken glyph replaced by the first whole stand-in that can be found.

    `redraw(chars, n)` gives the characters in their nth other form. A stencil, outlined or dotted
    font is meant to be in pieces, and is left as it is. One with loops may keep its extra holes.
    """
    glyphs = dict(made)
    loops = not _mostly_whole(given, loops=False)
    if loops and not _mostly_whole(given, loops=True):
        return glyphs
    broken = {c: g for c, g in made.items() if c in USUAL and not is_whole(c, g.raster, loops)}
    for char, glyph in _stand_ins(broken, redraw):
        if is_whole(char, glyph.raster, loops):
            glyphs[char] = glyph
            del broken[char]
    return glyphs


def _mostly_whole(font: Mapping[str, Glyph], loops: bool) -> bool:
    evidence = [is_whole(char, font[char].raster, loops) for char in font.keys() & USUAL.keys()]
    return sum(evidence) >= _PLAIN_SHARE * len(evidence)


def _stand_ins(broken: dict[str, Glyph], redraw: Redraw) -> Iterator[tuple[str, Glyph]]:
    """Least changed first. The caller removes each character from `broken` as it is mended."""

    def repaired(glyphs: list[tuple[str, Glyph]], repair: Callable) -> Iterator[tuple[str, Glyph]]:
        for char, glyph in glyphs:
            if char in broken:
                yield char, glyph._replace(raster=repair(char, glyph.raster))

    def joining(budget: float) -> Callable:
        return lambda char, ink: repairs.joined(char, ink, budget)

    firsts, others = list(broken.items()), []
    yield from repaired(firsts, lambda _, ink: repairs.darkened(ink))
    yield from repaired(firsts, lambda _, ink: repairs.lightened(ink))
    yield from repaired(firsts, repairs.parted)
    yield from repaired(firsts, joining(_SMALL_REPAIR))
    for rank in range(1, _OTHER_FORMS + 1):
        forms = redraw("".join(broken), rank).items()
        alike = [(char, form) for char, form in forms if _stand_alike(form, broken[char])]
        others += alike
        yield from alike
    yield from repaired(others, joining(_SMALL_REPAIR))
    yield from repaired(firsts + others, joining(_LARGE_REPAIR))


def _stand_alike(one: Glyph, other: Glyph) -> bool:
    """A form that starts or ends elsewhere, such as an old-style digit, is no substitute."""
    a, b = one.metrics, other.metrics
    return abs(a.top - b.top) + abs(a.bottom - b.bottom) < 0.08 * b.height
