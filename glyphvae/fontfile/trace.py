"""A glyph's raster to curves."""

import numpy as np
import pathops
from skimage import measure

from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline


def trace(glyph: Glyph, units_per_em: int) -> Outline:
    """The outline of `glyph`, whose metrics are in font units."""
    to_font = glyph.metrics.to_pixels().inverse()
    path = pathops.Path()
    for contour in measure.find_contours(np.pad(glyph.raster, 1), 0.5):
        first, *rest = to_font.transformPoints(
            measure.approximate_polygon(contour, 0.2)[:, ::-1] - 0.5
        )
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
        path.close()
    path.simplify()
    return Outline(path, glyph.metrics.advance)
