"""Fits a glyph of a plainer style among its font's, which are often taller and finer."""

from collections.abc import Iterable

import numpy as np
from scipy import ndimage

from glyphvae.glyphs.glyph import Glyph

_ZOOM = 3
_FINEST = 0.6  # Half a stroke that still traces smoothly, in pixels.
_STROKE_REACH = 2 * 2 * _ZOOM + 1  # From a stroke's edge to its middle, both ways.


def as_tall(plain: Glyph, usual: Glyph) -> Glyph:
    """Grown in proportion, but no wider than `usual`."""
    box, like = plain.metrics, usual.metrics
    if like.top <= box.top:
        return plain
    wider = min(box.width * (like.top - box.top) / box.height, max(like.width - box.width, 0))
    if box.advance == like.advance:  # A fixed pitch.
        wider = 0
    resized = box._replace(top=like.top, right=box.right + wider, advance=box.advance + wider)
    return plain._replace(metrics=resized)


def half_stroke(glyphs: Iterable[Glyph]) -> float:
    """Of the thick strokes, in font units."""
    ridges = [np.empty(0)]
    for depth in map(_depth, glyphs):
        ridges.append(depth[(depth > 0) & (depth == ndimage.maximum_filter(depth, 3))])
    depths = np.concatenate(ridges)
    return float(np.quantile(depths, 0.7)) if depths.size else np.inf


def no_thicker(glyph: Glyph, half: float) -> Glyph:
    """Each thicker stroke loses as much from both sides."""
    depth, to_pixels = _depth(glyph), glyph.to_pixels
    half = max(half, _FINEST / min(to_pixels.xx, -to_pixels.yy))
    shaved = (depth > 0) & (depth <= ndimage.maximum_filter(depth, _STROKE_REACH) - half)
    if not shaved.any():
        return glyph
    rows, columns = glyph.raster.shape
    kept = ((depth > 0) & ~shaved).reshape(rows, _ZOOM, columns, _ZOOM).mean(axis=(1, 3))
    return glyph._replace(raster=kept.astype(np.float32))


def _depth(glyph: Glyph) -> np.ndarray:
    fine = ndimage.zoom(glyph.raster, _ZOOM, order=1, grid_mode=True, mode="nearest")
    to_pixels = glyph.to_pixels
    pixel = 1 / (_ZOOM * np.abs([to_pixels.yy, to_pixels.xx]))
    return ndimage.distance_transform_edt(fine > 0.4, pixel)
