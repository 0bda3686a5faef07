"""A glyph as curves."""

from typing import NamedTuple

import numpy as np
import pathops
from fontTools.misc.transform import Transform
from fontTools.pens.freetypePen import FreeTypePen

from glyphvae.glyphs.glyph import Metrics

NOTDEF = ".notdef"
MAX_COORDINATE = 2**15 - 1


class Outline(NamedTuple):
    """Closed contours and an advance width, in font units. `path.draw(pen)` replays them."""

    path: pathops.Path
    advance: float

    @property
    def metrics(self) -> Metrics:
        left, bottom, right, top = self.path.bounds
        return Metrics(left, bottom, right, top, self.advance)

    def rasterised(self, shape: tuple[int, int]) -> np.ndarray:
        """Coverage from 0 to 1, with the box filling `shape` as a glyph's does."""
        pen = FreeTypePen(None)
        self.path.draw(pen)
        upwards = Transform(1, 0, 0, -1, 0, shape[0]).transform(self.metrics.to_pixels(shape))
        return pen.array(shape[1], shape[0], upwards).astype(np.float32)


class Addition(NamedTuple):
    """A glyph to add to a font. Its key is its character, or its name if it has none.

    `components` gives the same ink as `outline`, as (key, x, y) references to other glyphs.
    """

    outline: Outline
    components: tuple[tuple[str, int, int], ...] = ()
