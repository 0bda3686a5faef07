"""Letter spacing, word space and fixed pitch, as a picture's rows show them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from glyphvae.sources.pictures.matching import Row
from glyphvae.sources.pictures.setting import Cutout
from glyphvae.sources.placing import UNITS_PER_EM
from glyphvae.sources.spacing import Gap, Spacing

_NARROW, _LEAST_PAIRS = set("iIljtrf"), 5
_WIDEST_LETTER_GAP, _WIDEST_WORD_GAP = 0.7, 2.5  # In ems. Wider ones are between columns.

Pair = tuple[Cutout, Cutout]


def spacing_of(rows: Sequence[Row], lines: Sequence[Sequence[Cutout]]) -> Spacing:
    """Letters written one by one, as on an alphabet sheet, say nothing of how words are spaced."""
    joins: list[Pair] = []
    breaks: list[Pair] = []
    for row, line in zip(rows, lines, strict=True):
        found = {id(cutout.letter): cutout for cutout in line if _is_located(cutout)}
        if not _is_a_list(row):
            for first, second in pairwise(row.letters):
                if id(first) in found and id(second) in found:
                    pair = found[id(first)], found[id(second)]
                    (breaks if second.token.starts_word else joins).append(pair)
    # The text's spaces may have been left out, or the picture's be too narrow to read.
    usual = np.median([_gap(pair) for pair in joins] or [0])
    widest = min(_WIDEST_LETTER_GAP, usual + 0.22)
    joins = [pair for pair in joins if _gap(pair) < widest]
    breaks = [pair for pair in breaks if usual + 0.08 < _gap(pair) < _WIDEST_WORD_GAP]
    return Spacing(_in_units(joins), _in_units(breaks), _pitch(joins))


def _in_units(pairs: list[Pair]) -> tuple[Gap, ...]:
    return tuple(Gap(a.letter.char, b.letter.char, UNITS_PER_EM * _gap((a, b))) for a, b in pairs)


def _is_located(cutout: Cutout) -> bool:
    return not cutout.letter.doubt or (cutout.letter.token.agrees and cutout.letter.shape > -5)


def _is_a_list(row: Row) -> bool:
    codes = [ord(letter.char) for letter in row.letters]
    in_order = np.abs(np.diff(codes)) == 1
    is_apart = np.mean([letter.token.starts_word for letter in row.letters]) > 0.7
    is_paired = len(codes) > 5 and np.mean(np.subtract(codes[2:], codes[:-2]) == 1) > 0.6
    has_words = any(letter.char.isalpha() for letter in row.letters)
    is_run = len(codes) > 2 and in_order.mean() > 0.6
    return bool(not has_words or is_apart or is_paired or is_run)


def _gap(pair: Pair) -> float:
    return (pair[1].drawing.metrics.left - pair[0].drawing.metrics.right) / pair[0].em


def _pitch(joins: list[Pair]) -> float | None:
    """In monospaced type the steps between letters are more even than the gaps."""
    pairs = [pair for pair in joins if all(cutout.letter.char.isalnum() for cutout in pair)]
    chars = {cutout.letter.char for pair in pairs for cutout in pair}
    if len(pairs) < _LEAST_PAIRS or not chars & _NARROW or len(chars - _NARROW) < 2:
        return None
    gaps = np.array([_gap(pair) for pair in pairs])
    widths = np.array([[c.drawing.metrics.width / c.em for c in pair] for pair in pairs])
    steps = gaps + widths.mean(1)
    pitch = np.median(steps)
    is_even = np.quantile(np.abs(steps - pitch), 0.9) < 0.11 * pitch
    narrow = np.array([any(c.letter.char in _NARROW for c in pair) for pair in pairs])
    if (
        not is_even
        or narrow.all()
        or abs(steps[narrow].mean() - steps[~narrow].mean()) > 0.04 * pitch
    ):
        return None
    return float(steps.mean() * UNITS_PER_EM)
