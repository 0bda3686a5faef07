"""A glyph as the model sees it, and the one normalisation that puts it on the raster."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from fontTools.misc.transform import Transform
from PIL import Image

MARGIN = 2
MAX_STRETCH = 2.5
_WIDEST = 16


class Metrics(NamedTuple):
    """A glyph's ink box and advance, with the origin on the baseline and y upwards.

    Any unit will do if the glyphs of one font share it.
    """

    left: float
    bottom: float
    right: float
    top: float
    advance: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def scaled(self, factor: float) -> "Metrics":
        return Metrics(*(factor * value for value in self))

    def to_pixels(self, shape: tuple[int, ...]) -> Transform:
        """Maps the glyph's coordinates to the raster's, where (0, 0) is the top left corner.

        The box is stretched to fill the raster both ways, so stems and alignment zones fall on
        the same pixels in every font. A thin glyph such as l or a dash is stretched only so far,
        and centred.
        """
        rows, columns = shape
        across, down = self.width / (columns - 2 * MARGIN), self.height / (rows - 2 * MARGIN)
        return (
            Transform()
            .translate(columns / 2, rows / 2)
            .scale(1 / max(across, down / MAX_STRETCH), -1 / max(down, across / MAX_STRETCH))
            .translate(-(self.left + self.right) / 2, -(self.bottom + self.top) / 2)
        )


class Glyph(NamedTuple):
    """`raster` is float32 ink coverage, 0 for paper and 1 for ink, top row first.

    A model takes one size. The tracer takes any shape, and also a boolean bitmap whose
    cells fill the box exactly.
    """

    raster: np.ndarray
    metrics: Metrics

    @property
    def to_pixels(self) -> Transform:
        return self.metrics.to_pixels(self.raster.shape)

    def in_box(self, rows: int, columns: int) -> np.ndarray:
        """The ink of the box alone, resampled."""
        box = self.metrics
        corners = [(box.left, box.top), (box.right, box.bottom)]
        (left, top), (right, bottom) = self.to_pixels.transformPoints(corners)
        method = Image.Resampling.BICUBIC if rows > bottom - top else Image.Resampling.HAMMING
        picture = Image.fromarray(self.raster.astype(np.float32))
        resized = picture.resize((int(columns), int(rows)), method, (left, top, right, bottom))
        return np.asarray(resized).clip(0, 1)

    def in_proportion(self, rows: int) -> np.ndarray:
        """`in_box`, with square pixels unless the glyph is absurdly wide."""
        rows, aspect = max(rows, 1), min(self.metrics.width / self.metrics.height, _WIDEST)
        return self.in_box(rows, max(1, round(rows * aspect)))


class Field(NamedTuple):
    """A glyph whose outline is the zero level of `values`, which are positive in the ink.

    They lie on the pixels of a `Glyph` of the same shape. Near the edge they are proportional to
    the distance from it, in any unit.
    """

    values: np.ndarray
    metrics: Metrics


def as_glyph(drawn: Glyph | Field) -> Glyph:
    """A field's ink coverage, from its level and its slope."""
    if isinstance(drawn, Glyph):
        return drawn
    slope = np.hypot(*np.gradient(drawn.values))
    # Along a hairline's middle the slope vanishes.
    steep = np.quantile(
        slope[np.abs(drawn.values) <= np.abs(drawn.values).min() + slope.max()], 0.9
    )
    ink = 0.5 + drawn.values / np.maximum(slope, max(steep / 2, 1e-6))
    return Glyph(ink.clip(0, 1).astype(np.float32), drawn.metrics)


def stack(glyphs: Mapping[str, Glyph], charset: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rasters, metrics and presence in `charset`'s order. An absent glyph is blank and NaN."""
    blank = np.zeros_like(next(iter(glyphs.values())).raster)
    absent = Glyph(blank, Metrics(*[np.nan] * len(Metrics._fields)))
    rasters, metrics = zip(*(glyphs.get(char, absent) for char in charset), strict=True)
    present = np.array([char in glyphs for char in charset])
    return np.array(rasters, np.float32), np.array(metrics, np.float32), present
