"""Pictures of lettering with known contents, clean or as a camera would see them."""

import io
import unicodedata
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

_MARKS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u0327", "`´ˆ˜¨¸", strict=True))


class Scene(NamedTuple):
    """`letters` has a bit for each character of the text, spaces aside, set where it has ink."""

    picture: np.ndarray
    letters: np.ndarray
    em: float


def spelled(text: str) -> str:
    """The characters that a font needs for `text`. Many have accents but no accented letters."""
    return "".join(_MARKS.get(char, char) for char in unicodedata.normalize("NFD", text))


def unaccented(text: str) -> str:
    return "".join(spelled(char)[0] for char in text)


def _draw(draw: ImageDraw.ImageDraw, at: tuple, char: str, face: ImageFont.FreeTypeFont) -> None:
    base, *marks = spelled(char)
    draw.text(at, base, 255, face, "ls")
    for mark in marks:
        under, over = (face.getmask(one).getbbox() for one in (base, mark))
        (x, y), (mark_x, mark_y) = (face.getmask2(one, anchor="ls")[1] for one in (base, mark))
        across = x + (under[0] + under[2] - over[0] - over[2]) / 2 - mark_x
        down = 0 if mark == "¸" else y + under[1] - 0.06 * face.size - mark_y - over[3]
        draw.text((at[0] + across, at[1] + down), mark, 255, face, "ls")


def typeset(font: Path, text: str, em: int, tracking: float) -> tuple[np.ndarray, np.ndarray]:
    """Kerned text as coverage from 0 to 1, and as a bit a letter."""
    face = ImageFont.truetype(font, em)
    lines = text.split("\n")

    def length(line: str) -> float:
        return face.getlength(
            unaccented(line), features=["-liga", "-clig", "-calt"]
        ) + tracking * em * len(line)

    shape = round(em * (1.5 * len(lines) + 1)), round(max(map(length, lines)) + 2 * em)
    ink, letters, bit = np.zeros(shape, np.uint8), np.zeros(shape, np.int32), 1
    for row, line in enumerate(lines):
        for column, char in enumerate(line):
            if char != " ":
                layer = Image.new("L", shape[::-1])
                at = em + length(line[: column + 1]) - length(char), em * (1.5 * row + 1.5)
                _draw(ImageDraw.Draw(layer), at, char, face)
                ink = np.maximum(ink, layer)
                letters[np.asarray(layer) > 80] |= bit
                bit *= 2
    return ink / np.float32(255), letters


def clean(font: Path, text: str, rng: np.random.Generator) -> Scene:
    """A logo or a screenshot: any two colours that contrast, either way round."""
    em = int(rng.integers(48, 160))
    ink, letters = typeset(font, text, em, rng.choice([0, 0, -0.02, 0.04]))
    colours = rng.permutation([rng.uniform(0, 100, 3), rng.uniform(190, 255, 3)])
    picture = colours[0] + ink[..., None] * (colours[1] - colours[0])
    return Scene(picture.astype(np.uint8), letters, em)


def photo(font: Path, text: str, rng: np.random.Generator) -> Scene:
    """Tilted up to 5°, in slight perspective, and `photographed`; ruled one time in three."""
    em = int(rng.integers(70, 160))
    ink, letters = typeset(font, text, em, rng.choice([0, 0, -0.02, 0.04]))
    rows, columns = ink.shape
    paper, pen = rng.uniform(205, 250) - rng.uniform(0, 25, 3), rng.uniform(10, 90, 3)
    ruling = np.zeros((rows, 1, 1), np.float32)
    if rng.random() < 1 / 3:
        for y in np.arange(rng.choice([0, rng.uniform(0, 1.5)]), rows / em, 1.5):
            ruling[round(y * em) : round(y * em) + max(em // 50, 1)] = rng.uniform(0.2, 0.45)
    elif rng.random() < 0.2:
        paper, pen = pen, paper
    page = paper + np.maximum(ink[..., None], ruling) * (pen - paper)
    size = columns, rows + columns // 10
    view = np.vstack(
        [cv2.getRotationMatrix2D((columns / 2, rows / 2), rng.uniform(-5, 5), 1), [0, 0, 1]]
    )
    view[1, 2] += columns // 20
    view[2, :2] = rng.uniform(-0.04, 0.04, 2) / columns
    page = cv2.warpPerspective(page.astype(np.float32), view, size, borderValue=paper.tolist())
    letters = cv2.warpPerspective(letters, view, size, flags=cv2.INTER_NEAREST)
    return Scene(photographed(page, rng.uniform(0.005, 0.014) * em, rng), letters, em)


def photographed(page: np.ndarray, blur: float, rng: np.random.Generator) -> np.ndarray:
    """Light that falls by up to 45%, paper grain, blur, sensor noise and JPEG."""
    size = page.shape[1::-1]
    light = cv2.resize(
        rng.uniform(0.55, 1, (3, 3)).astype("f4"), size, interpolation=cv2.INTER_CUBIC
    )
    grain, noise = rng.standard_normal((2, *size[::-1]), np.float32)
    light *= 1 + rng.uniform(0.03, 0.12) * cv2.GaussianBlur(grain, (0, 0), 1.2)
    seen = (
        cv2.GaussianBlur(page * light[..., None], (0, 0), blur)
        + rng.uniform(1, 5) * noise[..., None]
    )
    file = io.BytesIO()
    Image.fromarray(seen.clip(0, 255).astype(np.uint8)).save(
        file, "JPEG", quality=int(rng.integers(55, 92))
    )
    return np.asarray(Image.open(file))
