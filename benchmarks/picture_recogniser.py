"""Trains the recogniser that checks a picture against its text, on a corpus's training split.

python benchmarks/picture_recogniser.py CORPUS
"""

import argparse
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

import cv2
import numpy as np
from fontTools.misc.transform import Transform

from glyphvae.corpus import corpus
from glyphvae.glyphs.charsets import LATIN
from glyphvae.glyphs.glyph import Glyph, Metrics
from glyphvae.sources import recogniser
from glyphvae.sources.recogniser import ACCENTED, CLASSES, NOT_A_CHARACTER

EM, CANVAS = 72, (208, 128)
ORIGIN = Transform(EM, 0, 0, -EM, 36, 92)
COMMON = list("aaabcdeeefghiiijklllmmnnnooprrrssttuuvwxyzABCDEFGHIKLMNOPRSTUVWY01.,")
LETTERS = [char for char in LATIN if char.isalnum() and char.isascii()]
SIGNS = [char for char in CLASSES[:-1] if char not in LETTERS]
SIGNS_A_FONT, WRONG_A_FONT, EPOCHS = 20, 44, 8


def is_for_tuning(file: str) -> bool:
    """An eighth of the training families, left unseen so that thresholds can be tuned on them."""
    return zlib.crc32(file.split("-")[0].encode()) % 8 == 0


def has_only_capitals(boxes: Mapping[str, Metrics]) -> bool:
    """Whether the lower case is capitals, large or small: no ascenders, and no descenders."""
    slack = 0.07 * boxes["n"].top
    return boxes["h"].top - boxes["n"].top < slack and boxes["p"].bottom > -slack


def drawn(glyph: Glyph, place: Transform) -> np.ndarray:
    onto = Transform().translate(-0.5, -0.5).transform(place)
    matrix = onto.transform(glyph.metrics.to_pixels().inverse()).translate(0.5, 0.5)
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


def roughened(mask: np.ndarray, rng) -> np.ndarray:
    """Now and then bent as if by hand, hollowed, or shadowed."""
    chance = rng.random()
    if chance < 0.35:
        size = mask.shape[::-1]
        bend = rng.normal(0, 0.03 * min(size), (3, 3, 2)).astype(np.float32)
        bend = cv2.resize(bend, size, interpolation=cv2.INTER_CUBIC)
        return cv2.remap(mask, bend, None, cv2.INTER_NEAREST | cv2.WARP_RELATIVE_MAP)
    if chance < 0.41:
        edge = cv2.dilate(mask, None, iterations=int(rng.integers(1, 3)))
        return (edge | np.roll(edge, rng.integers(-2, 3, 2) * (chance < 0.38), (0, 1))) & ~mask
    return mask


def examples(font: dict[str, Glyph], italic: bool, rng) -> Iterator[tuple[np.ndarray, int]]:
    capitals = has_only_capitals({char: glyph.metrics for char, glyph in font.items()})
    signs = rng.choice(SIGNS, SIGNS_A_FONT, replace=False).tolist()
    for char in [*LETTERS, *signs, *NOT_A_CHARACTER * WRONG_A_FONT]:
        lean = rng.normal(0, 0.06) - 0.2 * (italic and rng.random() < 0.8)
        place = ORIGIN.rotate(rng.normal(0, 0.025)).skew(lean).scale(rng.uniform(0.85, 1.15), 1)
        try:
            wrong = char == NOT_A_CHARACTER
            ink = mistake(font, place, rng) if wrong else character(font, char, place, rng)
        except KeyError:
            continue
        left, top, width, height = cv2.boundingRect(ink)
        if width:
            ink = np.pad(ink[top : top + height, left : left + width], 6)
            ink = cv2.GaussianBlur(ink, (5, 5), rng.uniform(0.3, 1.3))
            mask = cv2.inRange(ink, max(int(ink.max() * rng.uniform(0.2, 0.55)), 1), 255)
            mask = roughened(mask, rng)
            left, top, width, height = cv2.boundingRect(mask)
            label = char.upper() if capitals and char.upper() in set(CLASSES) else char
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    fonts, rng = corpus.read(parser.parse_args().corpus), np.random.default_rng(0)
    rows, inputs, labels = fonts.split("train"), [], []
    # Text faces are many and alike, and the rest are what the recogniser gets wrong.
    seen = [row for row in rows if not is_for_tuning(fonts.fonts[row]["file"])]
    odd = [fonts.fonts[row].get("category") in ("display", "handwriting") for row in seen]
    for row in rng.permutation(np.repeat(seen, np.where(odd, 3, rng.random(len(seen)) < 0.55))):
        columns = zip(fonts.charset, fonts.rasters[row], fonts.metrics[row].tolist(), strict=True)
        font = {c: Glyph(np.array(ink), Metrics(*box)) for c, ink, box in columns if ink.any()}
        if font.keys() >= set("hnp"):
            italic = fonts.fonts[row].get("italic") == "1"
            patches, classes = zip(*examples(font, italic, rng), strict=True)
            inputs.append((recogniser.features(patches) - 1).astype(np.float16))
            labels += classes

    import keras

    keras.utils.set_random_seed(0)
    dense, dropout = keras.layers.Dense, keras.layers.Dropout
    network = keras.Sequential(
        [dropout(0.05), dense(384, "relu"), dropout(0.25), dense(192, "relu"), dense(len(CLASSES))]
    )
    rate = keras.optimizers.schedules.CosineDecay(2e-3, EPOCHS * len(labels) // 512)
    loss = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    network.compile(keras.optimizers.AdamW(rate, 0.05), loss, metrics=["accuracy"])
    network.fit(np.concatenate(inputs), np.array(labels), 512, EPOCHS, 2)
    names = [f"{kind}{layer}" for layer in range(3) for kind in ("kernel", "bias")]
    arrays = dict(zip(names, network.get_weights(), strict=True))
    arrays["extents"] = extents(fonts.metrics[rows], fonts.charset)
    np.savez_compressed(recogniser.WEIGHTS, **{n: a.astype(np.float16) for n, a in arrays.items()})


if __name__ == "__main__":
    main()
