"""Outlines, in a look, to rasters and metrics."""

from dataclasses import dataclass

import numpy as np

from glyphvae.glyphs.glyph import MAX_STRETCH
from glyphvae.training.restyling.distances import signed_distances
from glyphvae.training.restyling.edges import Edges
from glyphvae.training.restyling.look import Look

_PIVOT = 0.35  # The height about which letters lean.


@dataclass(frozen=True)
class Painted:
    """`distances` are signed, [glyphs, size, size]. `pixels` is each glyph's pixel, [glyphs, 2]."""

    distances: np.ndarray
    pixels: np.ndarray
    metrics: np.ndarray
    nib_thinness: float

    def coverage(self) -> np.ndarray:
        """Dividing by the slope gives the distance in pixels, which is true at the edge."""
        down, across = np.gradient(self.distances, axis=(1, 2))
        least = self.pixels.min(axis=1).astype("f4")[:, None, None]
        slope = np.maximum(np.sqrt(down * down + across * across), least)
        return (self.distances / slope + 0.5).clip(0, 1)

    def field(self) -> np.ndarray:
        """Smooth, and about the distance in pixels."""
        pixel = np.sqrt(self.pixels.prod(axis=1) / self.nib_thinness).astype("f4")
        return self.distances / pixel[:, None, None]


@dataclass(frozen=True)
class Painter:
    """Stretches each glyph's box to within `margin` pixels of a raster's sides."""

    size: int
    margin: int

    def paint(
        self,
        rng: np.random.Generator,
        edges: Edges,
        advances: np.ndarray,
        look: Look,
        heavier: np.ndarray,
    ) -> Painted:
        """Each glyph's pen is wider by its `heavier`, without making it taller."""
        points, widening = _shaken(rng, edges, look.shake)
        x = look.wider * points.real + look.lean * (points.imag - _PIVOT)
        edges = Edges(x + 1j * points.imag * (1 - 2 * heavier[edges.owners, None]), edges.owners)

        grown, effect, turn = look.grown + heavier, look.effect, np.exp(1j * look.nib_angle)
        pen = np.hypot([turn.real, turn.imag], look.nib_thinness * np.array([turn.imag, turn.real]))
        reach = effect.rim + grown[:, None] * pen
        cast = np.array([effect.cast.real, effect.cast.imag])
        boxes = edges.boxes() + np.hstack([cast.clip(max=0) - reach, cast.clip(min=0) + reach])
        shift = reach * [0.8, look.lifted] - [min(cast[0], 0), 0]
        advances = advances * look.wider * widening + 1.6 * reach[:, 0] + abs(cast[0])

        pixels = (boxes[:, 2:] - boxes[:, :2]).clip(1e-3) / (self.size - 2 * self.margin)
        pixels = np.maximum(pixels, pixels[:, ::-1] / MAX_STRETCH)
        middles = ((boxes[:, :2] + boxes[:, 2:]) / 2).astype("f4")[..., None, None]
        steps = ((np.arange(self.size) + (1 - self.size) / 2) * pixels[..., None]).astype("f4")
        centres = steps[:, 0, None] + 1j * (middles[:, 1] - steps[:, 1, :, None])

        def where_the_pen_is_round(points: np.ndarray) -> np.ndarray:
            if look.nib_thinness == 1:
                return points
            return (points / turn).real + 1j * (points / turn).imag / look.nib_thinness

        distances = signed_distances(
            edges._replace(ends=where_the_pen_is_round(edges.ends)),
            where_the_pen_is_round(centres + middles[:, 0]),
        )
        distances += grown[:, None, None]
        painted = np.array([*map(effect.paint, distances, centres)], np.float32)
        metrics = np.column_stack([boxes + np.tile(shift, 2), advances])
        return Painted(painted, pixels, metrics, look.nib_thinness)


def _shaken(rng: np.random.Generator, edges: Edges, shake: float) -> tuple[np.ndarray, np.ndarray]:
    """The edges' ends with each glyph bent in its own way, and the factor on each advance."""
    dice = rng.uniform(-1, 1, (9, edges.owners[-1] + 1))
    if not shake:
        return edges.ends, np.ones(dice.shape[1])
    x, y, pace, own = (
        edges.ends.real,
        edges.ends.imag,
        rng.uniform(3, 7),
        dice[:, edges.owners, None],
    )
    across = 0.022 * np.sin(pace * y + 3 * own[0] * x + 4 * own[1])
    across += 0.07 * own[2] * (y - 0.4) + 0.06 * own[3] * x
    up = 0.018 * np.sin(pace * x + 3 * own[4] * y + 4 * own[5])
    up += 0.06 * own[6] * (x - 0.4) + 0.05 * own[7] * y + 0.02 * own[8]
    return edges.ends + shake * (across + 1j * up), 1 + 0.06 * shake * dice[3]
