"""Display effects, as functions of the signed distance to a plain glyph."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

Field = np.ndarray


@dataclass(frozen=True)
class Effect:
    """`paint(distances, points)` changes one glyph; points are x + y·i from its middle's foot.

    The ink grows by `rim` all round, and by `cast` in that direction.
    """

    paint: Callable[[Field, Field], Field] = lambda distances, points: distances
    rim: float = 0
    cast: complex = 0j


def random_effect(rng: np.random.Generator, stroke: float) -> Effect:
    """One of EFFECTS, or none if half a `stroke` is too thin to carry the one drawn."""
    make, thinnest = EFFECTS[rng.integers(len(EFFECTS))]
    return make(rng, stroke) if stroke > thinnest else Effect()


def _line(rng: np.random.Generator) -> float:
    return rng.uniform(0.009, 0.035)


def _gap(rng: np.random.Generator) -> float:
    return rng.uniform(0.012, 0.035)


def _cast(rng: np.random.Generator) -> complex:
    return complex(
        rng.uniform(0.03, 0.1) * rng.choice([1, -1], p=[0.7, 0.3]), -rng.uniform(0.02, 0.09)
    )


def _shifted(d: Field, points: Field, by: complex) -> Field:
    pixel = points[1, 1] - points[0, 0]
    matrix = np.array([[1, 0, by.real / pixel.real], [0, 1, by.imag / pixel.imag]])
    return cv2.warpAffine(d, matrix, d.shape[::-1], borderMode=cv2.BORDER_REPLICATE)


@functools.cache
def _noise() -> Field:
    coarse = np.random.default_rng(0).standard_normal((128, 128), np.float32)
    return cv2.resize(coarse, None, fx=8, fy=8, interpolation=cv2.INTER_CUBIC)


def _texture(rng: np.random.Generator, points: Field, grain: float) -> Field:
    """Smooth noise, from another place for each glyph."""
    places = (points * grain + complex(*rng.uniform(0.6, 1.4, 2))) * (len(_noise()) / 2)
    x, y = places.real.astype("f4"), places.imag.astype("f4")
    return cv2.remap(_noise(), x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _grain(rng: np.random.Generator) -> float:
    return 0.12 + 0.45 * rng.random() ** 2


def outlined(rng: np.random.Generator, stroke: float) -> Effect:
    line = _line(rng)
    return Effect(lambda d, _: np.minimum(d + line, -d), line)


def inlined(rng: np.random.Generator, stroke: float) -> Effect:
    groove = 0.4 * min(_line(rng), 0.3 * stroke)
    if rng.random() < 0.5:
        return Effect(lambda d, _: np.minimum(d, np.abs(d - 0.5 * stroke) - groove))
    return Effect(lambda d, _: np.minimum(d, 0.55 * stroke - d))


def ringed(rng: np.random.Generator, stroke: float) -> Effect:
    line, gap = _line(rng), _gap(rng)
    return Effect(lambda d, _: np.maximum(d, line / 2 - np.abs(d + gap + line / 2)), line + gap)


def extruded(rng: np.random.Generator, stroke: float) -> Effect:
    line, cast = _line(rng), _cast(rng)

    def paint(d: Field, points: Field) -> Field:
        swept = np.max([_shifted(d, points, cast * step / 6) for step in range(7)], axis=0)
        return np.minimum(swept + line, -d)

    return Effect(paint, line, cast)


def shadowed(rng: np.random.Generator, stroke: float) -> Effect:
    gap, cast = 0.7 * _gap(rng), _cast(rng)
    return Effect(lambda d, at: np.maximum(d, np.minimum(_shifted(d, at, cast), -d - gap)), 0, cast)


def striped(rng: np.random.Generator, stroke: float) -> Effect:
    turn = np.exp(0.25j * np.pi * rng.integers(4) * (rng.random() < 0.6))
    period, line = rng.uniform(0.07, 0.16), _line(rng)
    border = min(line, 0.3 * stroke) if line > 0.022 else -1

    def paint(d: Field, points: Field) -> Field:
        stripes = period * (np.abs((points * turn).imag / period % 1 - 0.5) - 0.17)
        return np.minimum(d, np.maximum(stripes, border - d))

    return Effect(paint)


def roughened(rng: np.random.Generator, stroke: float) -> Effect:
    grain, depth = _grain(rng), min(rng.uniform(0.001, 0.008), 0.2 * stroke)
    return Effect(lambda d, points: d + depth * _texture(rng, points, grain).clip(-2, 2))


def worn(rng: np.random.Generator, stroke: float) -> Effect:
    grain, level, fray = _grain(rng), rng.uniform(0.9, 1.7), rng.uniform(0, 0.003)

    def paint(d: Field, points: Field) -> Field:
        noise = _texture(rng, points, grain)
        return np.minimum(d + fray * noise, (level - noise) * 0.006 / grain)

    return Effect(paint)


def stencilled(rng: np.random.Generator, stroke: float) -> Effect:
    gap, height = _gap(rng), rng.uniform(0.25, 0.55)
    if rng.random() < 0.65:
        return Effect(lambda d, points: np.minimum(d, np.abs(points.real) - gap))
    return Effect(lambda d, points: np.minimum(d, np.abs(points.imag - height) - gap))


EFFECTS = [
    *((effect, 0.0) for effect in (outlined, ringed, extruded, shadowed, roughened)),
    *((effect, 0.045) for effect in (inlined, striped, worn, stencilled)),
]
