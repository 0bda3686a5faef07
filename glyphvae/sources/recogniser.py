"""How much a patch of ink looks like each character, and where each character usually sits.

This is a small network over edge directions, run in NumPy so that a picture can be refused before
TensorFlow starts. benchmarks/picture_recogniser.py trains it.
"""

import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from scipy import special

from glyphvae.glyphs.charsets import LATIN
from glyphvae.glyphs.glyph import Metrics

WEIGHTS = Path(__file__).parent.parent / "weights" / "recogniser.npz"
# Each of these stands for its base letter under any accent.
ACCENTED = "áćéǵíńóŕśúýźÁĆÉǴÍŃÓŔŚÚÝŹ"
NOT_A_CHARACTER = "\0"  # Part of a letter, or more than one.
CLASSES = LATIN + ACCENTED + "çÇ" + NOT_A_CHARACTER

_SIDE, _CELLS, _DIRECTIONS = 32, 7, 8
_ABOVE = 230  # Unicode's combining class for marks above a letter.
_centres = np.linspace(2.5, _SIDE - 3.5, _CELLS)
_POOL = np.exp(-0.5 * ((np.arange(_SIDE) - _centres[:, None]) / 2.2) ** 2).astype(np.float32)


def class_of(char: str) -> int | None:
    """None for a character that the recogniser was not taught."""
    base, *marks = list(unicodedata.normalize("NFD", char))
    if char not in CLASSES and marks and unicodedata.combining(marks[-1]) == _ABOVE:
        char = unicodedata.normalize("NFC", f"{base}\N{COMBINING ACUTE ACCENT}")
    return CLASSES.index(char) if len(char) == 1 and char in CLASSES else None


def typical_extent(char: str) -> tuple[float, float]:
    """The usual bottom and top of a character, in ems."""
    index = class_of(char)
    if index is None:
        index = class_of(unicodedata.normalize("NFD", char)[0])
    if index is None:
        index = CLASSES.index("x" if char.islower() else "H")
    bottom, top = _weights()["extents"][index].tolist()
    return bottom, top


def features(patches: Iterable[np.ndarray]) -> np.ndarray:
    """A row for each patch, which is a uint8 mask cropped to its ink."""
    squares, aspects = [], []
    for patch in patches:
        height, width = patch.shape
        fit = Metrics(0, 0, width, height, 0).to_pixels((_SIDE, _SIDE))
        across, down = max(round(width * fit.xx / 2), 1), max(round(-height * fit.yy / 2), 1)
        square, half = np.zeros((_SIDE, _SIDE), np.float32), _SIDE // 2
        square[half - down : half + down, half - across : half + across] = cv2.resize(
            patch, (2 * across, 2 * down), interpolation=cv2.INTER_AREA
        )
        squares.append(square)
        aspects.append(np.log(width / height))
    # The margins keep the squares apart, so they can be filtered as one tall picture.
    tall = np.concatenate(squares) / 255
    strength, angle = cv2.cartToPolar(cv2.Sobel(tall, -1, 1, 0), cv2.Sobel(tall, -1, 0, 1))
    angle *= _DIRECTIONS / (2 * np.pi)
    half_turn = _DIRECTIONS / 2
    planes = (
        strength * np.maximum(np.abs(np.abs(angle - direction) - half_turn) - half_turn + 1, 0)
        for direction in range(_DIRECTIONS)
    )
    edges = np.hstack([_pooled(plane) for plane in planes])
    parts = [
        np.sqrt(part / (part.mean(1, keepdims=True) + 1e-6)) for part in (edges, _pooled(tall))
    ]
    return np.column_stack([*parts, 2 * np.array(aspects, np.float32)])


def log_probabilities(patches: Iterable[np.ndarray]) -> np.ndarray:
    """[patches, CLASSES]."""
    weights, values = _weights(), features(patches) - 1
    for layer in "01":
        values = np.maximum(values @ weights[f"kernel{layer}"] + weights[f"bias{layer}"], 0)
    return special.log_softmax(values @ weights["kernel2"] + weights["bias2"], axis=1)


def _pooled(tall: np.ndarray) -> np.ndarray:
    return (_POOL @ (tall @ _POOL.T).reshape(-1, _SIDE, _CELLS)).reshape(-1, _CELLS**2)


@cache
def _weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}
