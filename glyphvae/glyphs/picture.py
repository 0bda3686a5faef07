"""A glyph as a picture at any resolution."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from glyphvae.glyphs.glyph import Glyph, Metrics


class Picture(NamedTuple):
    """Ink coverage in [0, 1], top row first. The origin and the advance are in its pixels."""

    ink: np.ndarray
    origin_column: float
    baseline_row: float
    advance: float

    def to_glyph(self, size: int, pixels_per_unit: float = 1.0) -> Glyph | None:
        """The glyph `size` pixels square, or None if nothing is dark enough to be ink."""
        rows, columns = np.nonzero(self.ink > 0.5)
        if not len(rows):
            return None
        box = Metrics(
            columns.min() - self.origin_column,
            self.baseline_row - rows.max() - 1,
            columns.max() + 1 - self.origin_column,
            self.baseline_row - rows.min(),
            self.advance,
        )
        (left, top), (right, bottom) = (
            box.to_pixels((size, size)).inverse().transformPoints([(0, 0), (size, size)])
        )
        pad = max(self.ink.shape)
        x, y = self.origin_column + pad, self.baseline_row + pad
        window = (x + left, y - top, x + right, y - bottom)
        padded = Image.fromarray(np.pad(self.ink.astype(np.float32), pad))
        raster = np.asarray(padded.resize((size, size), Image.Resampling.HAMMING, window))
        return Glyph(raster.clip(0, 1), box.scaled(1 / pixels_per_unit))
