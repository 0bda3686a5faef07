"""From a page's lines to judged rows, under the idea of ink that suits each best."""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from glyphvae.sources.pictures.doubts.judging import judge
from glyphvae.sources.pictures.lines import Line
from glyphvae.sources.pictures.matching import FINE, Row, match
from glyphvae.sources.pictures.ocr import Mark
from glyphvae.sources.pictures.pieces import pieces_of
from glyphvae.sources.pictures.strokes import INKINGS, Inking, Strip, strip_of
from glyphvae.sources.pictures.transcript import Token

_ENOUGH_LOST = 24  # Characters for which an inking was tried in vain, before a page does without.
_SPARSE = 0.13  # Of a line's band.
_SAME_INK = 0.05  # The share by which two inkings may differ and give the same letters.


class RowReader:
    """Reads the lines of one page, and learns from the first which inkings are worth trying."""

    def __init__(self, picture: np.ndarray, lines: Sequence[Line], is_typed: bool) -> None:
        self._picture, self._lines, self._is_typed = picture, lines, is_typed
        self._lost: Counter[Inking] = Counter()

    def read(self, strip: Strip, tokens: list[Token], marks: list[Mark]) -> Row | None:
        """The line under whichever inking makes most of its letters sure. `strip` has the first."""
        best, most, winner = None, -1.0, INKINGS[0]
        legible = sum(token.agrees for token in tokens)
        tried: dict[Inking, np.ndarray] = {}
        for inking in INKINGS:
            if tried and not self._is_worth_trying(inking, best, most / max(legible, 1e-6)):
                continue
            if tried:
                strip = strip_of(self._picture, strip.line, self._lines, inking)
            mask = cv2.inRange(strip.ink, 128, 255)
            is_new = not any(_is_same(mask, other) for other in tried.values())
            tried[inking] = mask
            if not is_new or not (pieces := pieces_of(strip, max(len(tokens), len(marks)))):
                continue
            row = match(strip, pieces, tokens, marks)
            judge(row, self._is_typed)
            sure = sum(np.exp(0.3 * one.shape) for one in row.letters if not one.doubt)
            # The gaps between letters, or the corners of bold ones, can pass for a few of them.
            is_risky = inking.is_reversed or (inking.is_fine and best is not None)
            least = 0.5 if is_risky else 0.3 if inking.is_of_one_colour else -1
            if sure > least * len(tokens) and (best is None or sure > 1.15 * most + 0.5):
                best, most, winner = row, sure, inking
        self._lost.update(dict.fromkeys(tried, len(tokens)))
        self._lost[winner] = 0
        return best

    def _is_worth_trying(self, inking: Inking, best: Row | None, share: float) -> bool:
        """`share` is that of the line's legible characters which `best` is sure of."""
        if best is None:
            return True
        if self._lost[inking] >= _ENOUGH_LOST:
            return False
        is_pen = best.pieces.stroke < FINE
        if inking.is_fine:
            return not is_pen and share < 0.15
        if inking.is_reversed or inking.is_of_one_colour:
            first, last = best.strip.span
            inked = np.count_nonzero(best.strip.ink[:, first:last] > 127)
            # A little fine ink is a pen's on paper, however badly it reads.
            if is_pen and inked < _SPARSE * (last - first) * best.strip.height:
                return False
        return share < (0.15 if inking.is_reversed else 0.6)


def _is_same(first: np.ndarray, second: np.ndarray) -> bool:
    return cv2.countNonZero(first ^ second) <= _SAME_INK * cv2.countNonZero(first)
