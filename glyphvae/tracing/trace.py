"""A glyph's raster to curves."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

import numpy as np
import pathops
from fontTools.misc.transform import Transform

from glyphvae.glyphs.glyph import Field, Glyph, Metrics, as_glyph
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import merged
from glyphvae.tracing.box import Box
from glyphvae.tracing.contours import Contour, find_contours
from glyphvae.tracing.curve_fit import Segment, Span, fit_spans
from glyphvae.tracing.knots import split_into_spans
from glyphvae.tracing.sharpen import estimate_blur, sharpen

_LARGEST_KEPT = 128  # A model's rasters, but not a photo's.
_JOINT = 0.2  # In cells.
_TOLERANCE_PIXELS = 0.3
_TOLERANCE_EMS = 0.002  # Governs small glyphs such as a full stop, which the raster magnifies.


def trace(glyph: Glyph, units_per_em: int) -> Outline:
    """The outline of `glyph`, whose metrics are in font units and whose raster has any shape.

    Contours are closed, made of lines and cubics, and do not overlap; outer ones run anticlockwise.
    """
    return trace_each([glyph], units_per_em)[0]


def trace_each(glyphs: Iterable[Glyph | Field], units_per_em: int) -> list[Outline]:
    """`trace` for each glyph. Fitting all their curves together takes a third of the time."""
    glyphs = [as_glyph(g)._replace(metrics=Metrics(*map(float, g.metrics))) for g in glyphs]
    drafts = [_spans(glyph, units_per_em) for glyph in glyphs]
    fitted = iter(fit_spans([span for draft in drafts for loop in draft for span in loop]))
    outlines = []
    for (raster, metrics), draft in zip(glyphs, drafts, strict=True):
        path = _squares(raster, metrics) if raster.dtype == bool else pathops.Path()
        if loops := [sum(islice(fitted, len(loop)), []) for loop in draft]:
            path = merged(_draw(loops, metrics.to_pixels(raster.shape).inverse()))
        outlines.append(Outline(path, metrics.advance))
    return outlines


def _spans(glyph: Glyph, units_per_em: int) -> list[list[Span]]:
    """Those of each contour. A bitmap has none."""
    raster, metrics = glyph
    if raster.dtype == bool or not (metrics.width > 0 and metrics.height > 0):
        return []
    contours, blur = edges_of(raster)
    if not contours:
        return []
    to_pixels = metrics.to_pixels(raster.shape)
    box = Box.of(metrics, to_pixels)
    pixels_per_em = units_per_em * min(to_pixels.xx, -to_pixels.yy)
    tolerance = max(_TOLERANCE_PIXELS, _TOLERANCE_EMS * pixels_per_em)
    return [split_into_spans(contour, box, blur, tolerance) for contour in box.fill(contours)]


def edges_of(raster: np.ndarray) -> tuple[list[Contour], float]:
    """A raster's contours, and its blur. Those of made glyphs are kept from mending for tracing."""
    ink = np.nan_to_num(raster).clip(0, 1).astype(np.float32)
    find = _edges if max(ink.shape) <= _LARGEST_KEPT else _edges.__wrapped__
    return find(ink.tobytes(), ink.shape)


@lru_cache(maxsize=512)
def _edges(pixels: bytes, shape: tuple[int, ...]) -> tuple[list[Contour], float]:
    ink = np.frombuffer(pixels, np.float32).reshape(shape)
    if not ink.any():
        return [], 0.0
    blur = estimate_blur(ink)
    return find_contours(sharpen(ink, blur)), blur


def _squares(cells: np.ndarray, box: Metrics) -> pathops.Path:
    """Cells that touch only at a corner get a small square there, so that they hold together."""
    across, down = box.width / cells.shape[1], box.height / cells.shape[0]
    a, b, c, d = cells[:-1, :-1], cells[:-1, 1:], cells[1:, :-1], cells[1:, 1:]
    joints = np.argwhere((a == d) & (b == c) & (a != b)) + 1
    path = pathops.Path()
    for centres, half in ((np.argwhere(cells) + 0.5, 0.5), (joints, _JOINT / 2)):
        for centre in centres:
            corners = centre + half * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
            points = [(round(box.left + across * x), round(box.top - down * y)) for y, x in corners]
            path.moveTo(*points[0])
            for point in points[1:]:
                path.lineTo(*point)
            path.close()
    return merged(path)


def _draw(loops: list[list[Segment]], to_font: Transform) -> pathops.Path:
    path = pathops.Path()
    for loop in loops:
        segments = [[c for p in s for c in to_font.transformPoint((p.real, p.imag))] for s in loop]
        path.moveTo(*segments[-1][-2:])
        for segment in segments:
            (path.lineTo if len(segment) == 2 else path.cubicTo)(*segment)
        path.close()
    path.reverse()
    return path
