"""Doubts that rest on the whole page: a letter is judged by what else there is to choose from."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from glyphvae.sources.pictures.doubts.peers import is_even
from glyphvae.sources.pictures.doubts.shapes import JOINED
from glyphvae.sources.pictures.doubts.strays import LIFTED
from glyphvae.sources.pictures.ink import blots_of
from glyphvae.sources.pictures.matching import Letter, Row, window
from glyphvae.sources.pictures.recogniser import typical_extent
from glyphvae.sources.pictures.strokes import stroke_width

_PROMPT_SIZE = 0.4  # Of the page's larger letters.
_ENOUGH_SOUND = 4  # With so many letters that are neither cut nor broken, no risk is worth taking.
_THICKEST_TOUCH = 1.15  # In strokes. Type that is joined more thickly overlaps.
_STENCIL = 0.4  # The share of broken letters from which gaps belong to the style.


def judge_together(rows: Sequence[Row], dropped: str) -> None:
    """Doubts a form's prompts and, if there are enough others, letters that may be flawed."""
    for letter in _prompts(rows):
        letter.doubt = "is far smaller than the others"
    sure = [(row, number, one) for row in rows for number, one, _ in row.inked if not one.doubt]
    broken = {id(letter) for row, number, letter in sure if _has_a_gap(row, number)}
    if len(broken) > _STENCIL * len(sure):
        broken = set()
    sound = {one.char for *_, one in sure if not one.cut and id(one) not in broken}
    if sum(char.isalnum() and char not in dropped for char in sound) < _ENOUGH_SOUND:
        return
    for row in rows:
        is_type = is_even([one for _, one, _ in row.inked if one.char.isalnum()])
        for letter in (one for one in row.letters if not one.doubt):
            # A pen's strokes cross where they meet, so no straight cut parts them cleanly.
            if letter.cut > (_THICKEST_TOUCH if is_type else 0):
                letter.doubt = JOINED
            elif id(letter) in broken:
                letter.doubt = "has a gap in a stroke"


def _prompts(rows: Sequence[Row]) -> list[Letter]:
    """The tiny letters that stand alone, as those printed beside a form's boxes do."""
    sized = [
        (row, letter, letter.height / row.scale / np.ptp(typical_extent(letter.char)))
        for row in rows
        for _, letter, _ in row.inked
        if letter.char.isalnum() and not letter.doubt
    ]
    least = _PROMPT_SIZE * np.quantile([em for *_, em in sized] or [0], 0.75)
    return [letter for row, letter, em in sized if em < least and _stands_alone(row, letter)]


def _stands_alone(row: Row, letter: Letter) -> bool:
    owners = row.owners[window(letter.box, 2 * letter.height)]
    return len(np.unique(owners[owners > 0])) == 1


def _has_a_gap(row: Row, number: int) -> bool:
    """Whether a stroke stops and goes on. A bar that falls short of its stem is only a habit."""
    if row.spare_parts(number) <= 0:
        return False
    labels, stats = blots_of(row.mask(number))
    parts = [np.argwhere(labels == part) for part in range(1, len(stats) + 1)]
    stroke = stroke_width(row.mask(number))
    for first, second in combinations(parts, 2):
        distances = np.linalg.norm(first[:, None] - second, axis=2)
        i, j = np.unravel_index(distances.argmin(), distances.shape)
        if (
            distances[i, j] <= LIFTED
            and _is_an_end(first - first[i], stroke)
            and _is_an_end(second - second[j], stroke)
        ):
            return True
    return False


def _is_an_end(offsets: np.ndarray, stroke: float) -> bool:
    """Whether the ink about a point, at these offsets from it, lies all to one side."""
    reach = 2 * stroke + 4
    near = offsets[np.linalg.norm(offsets, axis=1) <= reach]
    return bool(np.linalg.norm(near.mean(0)) > 0.7 * np.linalg.norm(near, axis=1).mean())
