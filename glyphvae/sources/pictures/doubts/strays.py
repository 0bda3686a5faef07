"""Whether a letter has all of its own ink, and none that is not."""

import cv2
import numpy as np

from glyphvae.sources.pictures.doubts.shapes import JOINED, PLAIN, chance_alone
from glyphvae.sources.pictures.matching import FINE, Row, window
from glyphvae.sources.pictures.ocr import Mark
from glyphvae.sources.pictures.strokes import stroke_width

_LEAST_PIXELS = 7


def doubt_of_ink(
    row: Row, number: int, in_fragments: bool, stroke: float, alone: list[Mark] | None
) -> str:
    letter, mask = row.letters[number - 1], row.mask(number)
    scale = np.sqrt(np.linalg.det(row.pieces.from_strip[:, :2])) / row.strip.step
    if letter.char.isalnum() and letter.height < _LEAST_PIXELS * scale:
        return f"is under {_LEAST_PIXELS} pixels high"
    if letter.is_makeshift and row.pieces.stroke > 1.2 * FINE:
        return JOINED
    spare = row.spare_parts(number)
    if spare < 0 and letter.char in "ij" and (letter.cut or _follows_a_hood(row, number)):
        return "has lost its dot"
    if spare > 0:
        is_hand = letter.shape > -4 and (
            row.pieces.stroke < FINE
            and spare <= (3 if letter.shape > -1.5 else 1)
            and chance_alone(letter, alone or []) > 0.97
        )
        is_plain = letter.shape > (-1 if in_fragments else PLAIN / 3)
        if letter.cut or not (is_hand or is_plain):
            return "is broken, or has stray ink"
    if letter.char.isalnum() and not 0.45 < stroke_width(mask) / stroke < 1.9:
        return "is drawn unlike the others"
    # Ink that is no letter's, close against this one, is probably part of it.
    around = window(letter.box, 5)
    near = cv2.dilate(cv2.inRange(row.owners[around], number, number), np.ones((7, 7), np.uint8))
    loose = np.unique(row.pieces.labels[around][(near > 0) & (row.owners[around] == 0)])
    lost = row.pieces.areas[loose[loose > 0] - 1].sum()
    if lost > 0.15 * np.count_nonzero(mask) and letter.shape < PLAIN:
        return "touches other ink"
    return ""


def _follows_a_hood(row: Row, number: int) -> bool:
    """Whether the letter before reaches over it, as an f that has taken an i's dot does."""
    before, own = row.letters[number - 2].box, row.letters[number - 1].edges
    return number > 1 and before is not None and before[2] > (own[0] + own[2]) / 2
