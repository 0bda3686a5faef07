"""Finds made glyphs with a gap in a stroke or with serifs that touch, and mends them."""

import string
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from glyphvae.fontfile.contours import find_contours
from glyphvae.fontfile.sharpen import estimate_blur, sharpen
from glyphvae.glyphs.glyph import Glyph

# The pieces and holes that a character has in a plain font.
_USUAL = (
    dict.fromkeys(string.ascii_letters + string.digits + "()*+,-./<>[\\]^_`{|}~'ı‘’", {(1, 0)})
    | dict.fromkeys("ADOPRabdeopq69#Æ", {(1, 1)})
    | dict.fromkeys('ij!?:;="“”¨', {(2, 0)})
    | dict.fromkeys("B8Øø", {(1, 2)})
    | dict.fromkeys("Qg0&", {(1, 1), (1, 2)})
    | {"4": {(1, 0), (1, 1)}, "æ": {(1, 2)}}
)
_PLAIN_SHARE = 0.6
# How grey a pixel may be and still be turned to ink (below a half) or to paper.
_MILD, _BOLD = (0.35, 0.65), (0.2, 0.82)
_OTHER_FORMS = 2
_STRENGTH = 0.72


def mend(
    given: Mapping[str, Glyph],
    made: Mapping[str, Glyph],
    redraw: Callable[[str, int], Mapping[str, Glyph]],
) -> dict[str, Glyph]:
    """`made`, with each broken glyph replaced by the first whole stand-in that can be found.

    `redraw(chars, n)` gives the characters in their nth other form. A stencil, outlined or dotted
    font is meant to be in pieces, and is left as it is.
    """
    glyphs = dict(made)
    evidence = [is_whole(char, glyph.raster) for char, glyph in given.items() if char in _USUAL]
    if sum(evidence) < _PLAIN_SHARE * len(evidence):
        return glyphs
    broken = {char for char in made if char in _USUAL and not is_whole(char, made[char].raster)}

    def stand_ins() -> Iterator[tuple[str, Glyph]]:
        yield from ((c, _retouched(made[c], level)) for level in _MILD for c in sorted(broken))
        for rank in range(1, _OTHER_FORMS + 1):
            others = redraw("".join(sorted(broken)), rank).items()
            yield from ((c, other) for c, other in others if _stand_alike(other, made[c]))
        yield from ((c, _retouched(made[c], level)) for level in _BOLD for c in sorted(broken))

    for char, glyph in stand_ins():
        if is_whole(char, glyph.raster):
            glyphs[char] = glyph
            broken.remove(char)
    return glyphs


def is_whole(char: str, raster: np.ndarray) -> bool:
    """Whether tracing would give the character its usual pieces and holes."""
    contours = find_contours(sharpen(raster, estimate_blur(raster))) if raster.any() else []
    pieces = sum(contour.turns.sum() > 0 for contour in contours)
    return (pieces, len(contours) - pieces) in _USUAL[char]


def _stand_alike(one: Glyph, other: Glyph) -> bool:
    """A form that starts or ends elsewhere, such as an old-style digit, is no substitute."""
    a, b = one.metrics, other.metrics
    return abs(a.top - b.top) + abs(a.bottom - b.bottom) < 0.08 * (b.top - b.bottom)


def _retouched(glyph: Glyph, level: float) -> Glyph:
    if level < 0.5:
        return glyph._replace(raster=_bridged(glyph.raster, level))
    return glyph._replace(raster=1 - _bridged(1 - glyph.raster, 1 - level))


def _bridged(ink: np.ndarray, level: float) -> np.ndarray:
    """Darkens faint ridges. The greys along a stroke's side are no ridge, so its edge stays put."""
    padded = np.pad(ink, 2, mode="edge")

    def shifted(down: int, right: int) -> np.ndarray:
        return np.roll(padded, (down, right), (0, 1))[2:-2, 2:-2]

    ridge = np.zeros(ink.shape, bool)
    for down, right in ((0, 1), (1, 0), (1, 1), (1, -1)):
        near, far = (
            np.maximum(shifted(n * down, n * right), shifted(-n * down, -n * right)) for n in (1, 2)
        )
        ridge |= (ink >= near) & (ink > far + 0.03)
    return np.where(ridge & (ink > level), np.maximum(ink, _STRENGTH), ink)
