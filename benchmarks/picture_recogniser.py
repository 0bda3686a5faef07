"""Trains the recogniser that checks a picture against its text, on a corpus's training split.

python benchmarks/picture_recogniser.py CORPUS
"""

import argparse
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from fontTools.misc.transform import Transform
from scipy import special

from glyphvae.corpus import corpus
from glyphvae.glyphs.charsets import LATIN
from glyphvae.glyphs.glyph import Glyph, Metrics
from glyphvae.glyphs.scripts import TWINS
from glyphvae.sources.pictures import recogniser
from glyphvae.sources.pictures.recogniser import ACCENTED, CLASSES, NOT_A_CHARACTER, OTHER_SCRIPTS

EM, CANVAS = 72, (208, 128)
ORIGIN = Transform(EM, 0, 0, -EM, 36, 92)
COMMON = list("aaabcdeeefghiiijklllmmnnnooprrrssttuuvwxyzABCDEFGHIKLMNOPRSTUVWY01.,")
LETTERS = [char for char in LATIN if char.isalnum() and char.isascii()]
SIGNS = [char for char in CLASSES[:-1] if char not in [*LETTERS, *OTHER_SCRIPTS]]
TOUCHING = [*COMMON, *"fffrrtttyTAL"]
SIGNS_A_FONT, WRONG_A_FONT, SEVERED_A_FONT = 20, 44, 16
HIDDEN, EPOCHS, BATCH = (640, 320), 8, 1024


def is_for_tuning(file: str) -> bool:
    """An eighth of the training families, left unseen so that thresholds can be tuned on them."""
    return zlib.crc32(file.split("-")[0].encode()) % 8 == 0


def has_only_capitals(boxes: Mapping[str, Metrics]) -> bool:
    """Whether the lower case is capitals, large or small: no ascenders, and no descenders."""
    slack = 0.07 * boxes["n"].top
    return boxes["h"].top - boxes["n"].top < slack and boxes["p"].bottom > -slack


def drawn(glyph: Glyph, place: Transform) -> np.ndarray:
    onto = Transform().translate(-0.5, -0.5).transform(place)
    matrix = onto.transform(glyph.to_pixels.inverse()).translate(0.5, 0.5)
    return cv2.warpAffine(glyph.raster, np.reshape(matrix, (3, 2)).T, CANVAS)


def character(font: dict[str, Glyph], char: str, place: Transform, rng) -> np.ndarray:
    if char in font:
        return drawn(font[char], place)
    base = font["ı" if char == "í" else unicodedata.normalize("NFD", char)[0]]
    mark = font[rng.choice(list("´`¨ˆ˜˚¨´")) if char in ACCENTED else "¸"]
    box, own = base.metrics, mark.metrics
    rise = box.top + rng.uniform(0.02, 0.09) - own.bottom if char in ACCENTED else 0
    shift = (box.left + box.right - own.left - own.right) / 2 - 0.4 * place.yx / EM * rng.random()
    return drawn(base, place) | drawn(mark, place.translate(shift, rise))


def mistake(font: dict[str, Glyph], place: Transform, rng) -> np.ndarray:
    """What a wrong cut gives: part of a letter, two letters, or a letter and part of the next."""
    first, second = (font[COMMON[index]] for index in rng.integers(len(COMMON), size=2))
    shift = first.metrics.right - second.metrics.left + rng.uniform(-0.04, 0.08)
    inks = [drawn(first, place), drawn(second, place.translate(shift, 0))]
    kind = rng.integers(7)
    for side in [(0,), (1,), (0,), (1,), (0, 1), (), ()][kind]:
        left, _, width, _ = cv2.boundingRect(inks[side])
        kept = round(width * rng.uniform(0.3, 0.7))
        inks[side][:, slice(left + kept, None) if side else slice(left + width - kept)] = 0
    return inks[kind] if kind < 2 else inks[0] | inks[1]


def severed(font: dict[str, Glyph], char: str, place: Transform, rng) -> np.ndarray:
    """What a fair cut gives: a letter that has lost a sliver, or gained one of its neighbour."""
    ink, box = drawn(font[char], place), font[char].metrics
    left, _, width, _ = cv2.boundingRect(ink)
    whole = ink.copy()
    for side in [(-1,), (1,), (-1, 1)][rng.integers(3)]:
        other = font[COMMON[rng.integers(len(COMMON))]]
        shift = box.right - other.metrics.left if side > 0 else box.left - other.metrics.right
        ink |= drawn(other, place.translate(shift - side * rng.uniform(0, 0.06), 0))
        column = max(round(left + width / 2 + side * width * rng.uniform(0.32, 0.58)), 0)
        ink[:, slice(column, None) if side > 0 else slice(column)] = 0
    return ink if cv2.absdiff(ink, whole).sum() < 0.15 * whole.sum() else whole


def roughened(mask: np.ndarray, rng) -> np.ndarray:
    """Now and then bent as if by hand, hollowed, shadowed, fattened, worn or inlined."""
    chance, size = rng.random(), mask.shape[::-1]
    if chance < 0.45:
        knots = 3 if chance < 0.3 else 4
        bend = rng.normal(0, 0.1 / knots * min(size), (knots, knots, 2)).astype(np.float32)
        bend = cv2.resize(bend, size, interpolation=cv2.INTER_CUBIC)
        return cv2.remap(mask, bend, None, cv2.INTER_NEAREST | cv2.WARP_RELATIVE_MAP)
    if chance < 0.51:
        edge = cv2.dilate(mask, None, iterations=int(rng.integers(1, 3)))
        return (edge | np.roll(edge, rng.integers(-2, 3, 2) * (chance < 0.48), (0, 1))) & ~mask
    if chance < 0.57:
        return cv2.dilate(mask, np.ones(rng.integers(1, 7, 2), np.uint8))
    if chance < 0.62:
        wear = cv2.resize(rng.random(rng.integers(3, 24, 2), np.float32), size)
        return mask * (wear < rng.uniform(0.65, 0.8))
    if chance < 0.65:
        return mask & ~cv2.erode(mask, None, iterations=int(rng.integers(2, 5)))
    return mask


def examples(font: dict[str, Glyph], italic: bool, rng) -> Iterator[tuple[np.ndarray, int]]:
    capitals = has_only_capitals({char: glyph.metrics for char, glyph in font.items()})
    signs = rng.choice(SIGNS, SIGNS_A_FONT, replace=False).tolist()
    chars = [*rng.choice(TOUCHING, SEVERED_A_FONT).tolist(), *LETTERS, *signs]
    chars += [char for char in OTHER_SCRIPTS if char in font]
    for index, char in enumerate([*chars, *NOT_A_CHARACTER * WRONG_A_FONT]):
        lean = rng.normal(0, 0.08) - 0.2 * (italic and rng.random() < 0.8)
        place = ORIGIN.rotate(rng.normal(0, 0.035)).skew(lean).scale(rng.uniform(0.8, 1.25), 1)
        try:
            wrong = char == NOT_A_CHARACTER
            make = severed if index < SEVERED_A_FONT else character
            ink = mistake(font, place, rng) if wrong else make(font, char, place, rng)
        except KeyError:
            continue
        left, top, width, height = cv2.boundingRect(ink)
        if width:
            ink = np.pad(ink[top : top + height, left : left + width], 6)
            ink = cv2.GaussianBlur(ink, (5, 5), rng.uniform(0.3, 1.3))
            mask = cv2.inRange(ink, max(int(ink.max() * rng.uniform(0.2, 0.55)), 1), 255)
            mask = roughened(mask, rng)
            left, top, width, height = cv2.boundingRect(mask)
            upper = TWINS.get(char.upper(), char.upper())
            label = upper if capitals and upper in set(CLASSES) else char
            if width:
                yield mask[top : top + height, left : left + width], CLASSES.index(label)


def extents(boxes: np.ndarray, charset: str) -> np.ndarray:
    usual = dict(zip(charset, np.nanmedian(boxes[..., [1, 3]], axis=0), strict=True))
    accent = usual["´"][1] - usual["x"][1]
    for char in ACCENTED:
        usual[char] = usual["ı" if char == "í" else unicodedata.normalize("NFD", char)[0]] + (
            0,
            accent,
        )
    usual |= {char: (usual["¸"][0], usual[base][1]) for char, base in ("çc", "ÇC")}
    return np.array([usual[char] for char in CLASSES[:-1]])


def gradients(weights: list[np.ndarray], inputs: np.ndarray, labels: np.ndarray, rng) -> list:
    """Of the cross-entropy, for each kernel and bias in turn."""
    # A trace of another example stands in for ornament.
    traces = 0.3 * rng.random((len(inputs), 1), np.float32)
    inputs = inputs + traces * (np.roll(inputs, 1, 0) - inputs)
    first = np.maximum(inputs @ weights[0] + weights[1], 0)
    second = np.maximum(first @ weights[2] + weights[3], 0)
    logits = second @ weights[4] + weights[5]
    error = special.softmax(np.maximum(logits, logits.max(1, keepdims=True) - 25), axis=1)
    error[np.arange(len(labels)), labels] -= 1
    found = []
    for values, kernel in ((second, weights[4]), (first, weights[2])):
        found = [values.T @ error, error.sum(0), *found]
        error = error @ kernel.T * (values > 0)
    return [inputs.T @ error, error.sum(0), *found]


def trained(inputs: np.ndarray, labels: np.ndarray, rng) -> list[np.ndarray]:
    """AdamW, with a rate that warms up and then falls to nothing."""
    weights = []
    for before, after in pairwise([inputs.shape[1], *HIDDEN, len(CLASSES)]):
        kernel = rng.normal(0, before**-0.5, (before, after)).astype(np.float32)
        weights += [kernel, np.zeros(after, np.float32)]
    means, squares = ([np.zeros_like(array) for array in weights] for _ in range(2))
    order = np.concatenate([rng.permutation(len(labels)) for _ in range(EPOCHS)])
    batches = np.array_split(order, len(order) // BATCH)
    for step, batch in enumerate(batches):
        rate = 4e-3 * min((step + 1) / 100, 1 - step / len(batches))
        slopes = gradients(weights, inputs[batch], labels[batch], rng)
        for array, slope, mean, square in zip(weights, slopes, means, squares, strict=True):
            slope += 1e-12  # Or a dead unit's averages would decay to slow, subnormal numbers.
            mean += 0.1 * (slope - mean)
            square += 0.02 * (slope * slope - square)
            array -= rate * (mean / (np.sqrt(square) + 1e-4) + 0.2 * array)
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    fonts, rng = corpus.read(parser.parse_args().corpus), np.random.default_rng(0)
    rows, inputs, labels = fonts.split("train"), [], []
    # Text faces are many and alike, and the rest are what the recogniser gets wrong.
    seen = [row for row in rows if not is_for_tuning(fonts.fonts[row]["file"])]
    odd = [fonts.fonts[row].get("category") in ("display", "handwriting") for row in seen]
    for row in np.repeat(seen, np.where(odd, 3, rng.random(len(seen)) < 0.35)):
        columns = zip(fonts.charset, fonts.rasters[row], fonts.metrics[row].tolist(), strict=True)
        font = {c: Glyph(np.array(ink), Metrics(*box)) for c, ink, box in columns if ink.any()}
        if font.keys() >= set("hnp"):
            italic = fonts.fonts[row].get("italic") == "1"
            patches, classes = zip(*examples(font, italic, rng), strict=True)
            inputs.append(recogniser.features(patches))
            labels += classes
    weights = trained(np.concatenate(inputs), np.array(labels), rng)
    names = [f"{kind}{layer}" for layer in range(3) for kind in ("kernel", "bias")]
    arrays = dict(zip(names, weights, strict=True))
    arrays["extents"] = extents(fonts.metrics[rows], fonts.charset)
    np.savez_compressed(recogniser.WEIGHTS, **{n: a.astype(np.float16) for n, a in arrays.items()})


if __name__ == "__main__":
    main()
