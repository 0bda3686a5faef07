"""The plain letters inside given accented ones: an é is also an e."""

from collections.abc import Callable, Container, Iterable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from glyphvae.glyphs import accented
from glyphvae.glyphs.glyph import MARGIN, Glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.scripts import look_alikes
from glyphvae.sources.fonts.faces import Face
from glyphvae.sources.source import Sight, Source

_Drawing = TypeVar("_Drawing")


def with_bare_letters(source: Source) -> Source:
    """A source of drawings, with those that its accented letters hold."""

    def bare(char: str) -> Outline | Glyph | None:
        drawing = source.own[char]
        return (
            _in_raster(char, drawing) if isinstance(drawing, Glyph) else _in_curves(char, drawing)
        )

    return replace(source, own=source.own | _lent(source.own, source.own, bare))


def bare_letters(face: Face, given: Container[str], sight: Sight) -> dict[str, Outline]:
    """Those of a font file, in its units. Finishing finds them again, and adds them to it."""

    def bare(char: str) -> Outline | None:
        em, glyph = face.units_per_em, face.glyphs(char, sight.size).get(char)
        if glyph is None:
            return None
        path = face.path_of(char).transform(em, 0, 0, em)
        return _in_curves(char, Outline(path, em * glyph.metrics.advance))

    wearers = (c for c in accented.ACCENTED if (accented.bare_letter(c) or " ") in sight.charset)
    return _lent(wearers, given, bare)


def _lent(
    chars: Iterable[str], given: Container[str], bare: Callable[[str], _Drawing | None]
) -> dict[str, _Drawing]:
    found: dict[str, _Drawing] = {}
    for char in accented.best_lenders(chars):
        letter = accented.bare_letter(char) or ""
        is_lacking = not any(c in given or c in found for c in letter + look_alikes(letter))
        if is_lacking and (drawing := bare(char)):
            found[letter] = drawing
    return found


def _in_curves(char: str, outline: Outline) -> Outline | None:
    apart = accented.taken_apart(char, outline)
    return apart[0] if apart else None


def _in_raster(char: str, glyph: Glyph) -> Glyph | None:
    if glyph.raster.dtype == bool:
        return None
    to_font, ink = glyph.to_pixels.inverse(), glyph.raster >= 0.5
    heights = to_font.yy * (np.arange(len(ink)) + 0.5) + to_font.dy
    rows = slice(len(ink) - 1 - MARGIN, MARGIN - 1, -1)
    level = accented.parting(char, heights[rows], ink.sum(1)[rows])
    if level is None:
        return None
    kept = heights < level if accented.is_above(accented.ACCENTED[char][1]) else heights > level
    ys, xs = np.nonzero(ink & kept[:, None])
    if not len(ys):
        return None
    corners = (xs.min(), ys.min()), (xs.max() + 1, ys.max() + 1)
    (left, top), (right, bottom) = to_font.transformPoints(corners)
    raster = np.pad(glyph.raster * kept[:, None], MARGIN)
    raster = raster[ys.min() : ys.max() + 1 + 2 * MARGIN, xs.min() : xs.max() + 1 + 2 * MARGIN]
    return Glyph(raster, glyph.metrics._replace(left=left, bottom=bottom, right=right, top=top))
