"""Synthetic fonts in styles that open collections have few of."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy import ndimage

from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.picture import Picture
from glyphvae.sources.fonts.faces import Face

_PIXELS_PER_EM, _PADDING = 200, 30

Effect: TypeAlias = Callable[[Picture], np.ndarray]


def _grown(ink: np.ndarray, pixels: float) -> np.ndarray:
    return np.maximum(ink, (pixels + 1 - ndimage.distance_transform_edt(ink < 0.5)).clip(0, 1))


def _cut(field: np.ndarray, level: float, blur: float) -> np.ndarray:
    """Thresholds a field blurred by `blur` pixels, with an edge about one pixel soft."""
    return ((field - level) * 2.5 * blur + 0.5).clip(0, 1)


def _outlined(rng: np.random.Generator) -> Effect:
    line = rng.uniform(2.5, 8)
    return lambda picture: _grown(picture.ink, line) - picture.ink


def _shadowed(rng: np.random.Generator) -> Effect:
    line, depth = rng.uniform(2, 4.5), rng.integers(4, 13)
    down, across = [(1, 1), (1, 1), (1, -1), (0, 1)][rng.integers(4)]

    def effect(picture: Picture) -> np.ndarray:
        body = _grown(picture.ink, line)
        copies = [np.roll(body, (step * down, step * across), (0, 1)) for step in range(depth)]
        return np.max(copies, axis=0) - picture.ink

    return effect


def _pixelated(rng: np.random.Generator) -> Effect:
    cell = int(rng.integers(9, 17))

    def effect(picture: Picture) -> np.ndarray:
        # The grid hangs from the baseline and the ink's left edge, as a designer's would.
        start = (int(picture.baseline_row), int(picture.ink.any(axis=0).argmax()))
        rows, columns = (
            ((np.arange(size) - first) // cell * cell + first + cell // 2).clip(0, size - 1)
            for size, first in zip(picture.ink.shape, start, strict=True)
        )
        return 1.0 * (ndimage.uniform_filter(picture.ink, cell)[np.ix_(rows, columns)] > 0.35)

    return effect


def _roughened(rng: np.random.Generator) -> Effect:
    grain, strength = rng.uniform(2, 6), rng.uniform(0.08, 0.16)

    def effect(picture: Picture) -> np.ndarray:
        noise = ndimage.gaussian_filter(rng.standard_normal(picture.ink.shape), grain)
        noise = (strength * noise / noise.std()).clip(-0.33, 0.33)
        return _cut(ndimage.gaussian_filter(picture.ink, 3) + noise, 0.42, 3)

    return effect


def _rounded(rng: np.random.Generator) -> Effect:
    blur, level = rng.uniform(3, 6), rng.uniform(0.22, 0.35)
    return lambda picture: _cut(ndimage.gaussian_filter(picture.ink, blur), level, blur)


STYLES = {
    "outlined": (_outlined, 0.32),
    "shadowed": (_shadowed, 0.18),
    "pixelated": (_pixelated, 0.15),
    "roughened": (_roughened, 0.17),
    "rounded": (_rounded, 0.18),
}


def restyle(face: Face, charset: str, rng: np.random.Generator) -> tuple[str, dict[str, Glyph]]:
    """The name of a style drawn at random, and the face's glyphs in it."""
    name = str(rng.choice(list(STYLES), p=[share for _, share in STYLES.values()]))
    effect = STYLES[name][0](rng)
    # Most effects fatten a glyph, so it is given more room on both sides.
    room = rng.uniform(2, 7)
    glyphs = {}
    for char, picture in face.pictures(charset, _PIXELS_PER_EM, _PADDING).items():
        origin, advance = picture.origin_column - room, picture.advance + 2 * room
        changed = Picture(effect(picture), origin, picture.baseline_row, advance)
        if glyph := changed.to_glyph(_PIXELS_PER_EM):
            glyphs[char] = glyph
    return name, glyphs
