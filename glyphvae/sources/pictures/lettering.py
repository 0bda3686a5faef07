"""Reading a picture of a word or some lines: its way up, its rows, and which letters are sure."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from glyphvae.sources.pictures import lines, transcript
from glyphvae.sources.pictures.doubts.judging import is_legible, judge, seems_foreign
from glyphvae.sources.pictures.matching import FINE, Letter, Row, match
from glyphvae.sources.pictures.ocr import Mark
from glyphvae.sources.pictures.pieces import pieces_of
from glyphvae.sources.pictures.setting import Curves
from glyphvae.sources.pictures.strokes import INKINGS, Strip, straight_strip_of, strip_of
from glyphvae.sources.pictures.transcript import Token
from glyphvae.sources.pictures.views import View

_LEAST_AGREEMENT, _CLEAR_AGREEMENT = 0.55, 0.9
_BENEFIT = 1.25  # Of the doubt, for the way up that the picture came.
_LINES_COUNTED = 6
_ENOUGH_READ = 250  # Characters, after which the rest of a page is passed over if there is no text.


@dataclass(frozen=True)
class Reading:
    """One way up of a picture. `agreement` is the share of its text that the picture bears out."""

    turns: int
    rows: list[Row]
    said: list[list[Token]]
    agreement: float
    has_ink: bool

    @property
    def fits(self) -> bool:
        return self.has_ink and self.agreement >= _LEAST_AGREEMENT

    @property
    def letters(self) -> list[Letter]:
        return [letter for row in self.rows for letter in row.letters]

    @property
    def uprightness(self) -> float:
        """How many sure letters have plain shapes. The line recogniser reads them any way up."""
        sure = (one for one in self.letters if not one.doubt and one.char.isalnum())
        return sum(np.exp(0.5 * letter.shape) for letter in sure)

    @property
    def legibility(self) -> float:
        return sum(token.mark.confidence for line in self.said for token in line if token.mark)


class Lettering(NamedTuple):
    """A page that has been read.

    Attributes:
        typed: The lines of the user's text that are for this page; None if there is no text.
        curves: For an SVG, what stands in for tracing.
    """

    view: View
    reading: Reading
    typed: list[list[Token]] | None
    curves: Curves | None


def read_lettering(
    view: View,
    picture: np.ndarray,
    text: str | None,
    keep: str = "",
    curves: Curves | None = None,
    is_one_of_many: bool = False,
) -> Lettering:
    """The slow half of reading a picture; `keeping.py` has the quick half.

    Args:
        text: What the picture says, if known.
        keep: Characters that count as found, however they look.
        is_one_of_many: The picture is a page, and may hold only some of the text's lines.
    """
    typed = None if text is None else transcript.typed(view.blank.path, text)
    if typed and is_one_of_many:
        untyped = _best_reading(picture, None, "")
        typed = transcript.rows_among(typed, untyped.said)
        if not typed:
            return Lettering(view, replace(untyped, agreement=0), typed, curves)
    return Lettering(view, _best_reading(picture, typed, keep), typed, curves)


def count_characters(picture: np.ndarray) -> int:
    """How many letters and digits are plainly legible, the likeliest way up."""
    _, turned, found = next(_ways_up(picture, None))
    strips = (straight_strip_of(turned, line, found) for line in found[:_LINES_COUNTED])
    marks = (mark for strip in strips for mark in transcript.read(turned, strip))
    return sum(mark.char.isalnum() and mark.confidence > 0.5 for mark in marks)


def _best_reading(picture: np.ndarray, typed: list[list[Token]] | None, keep: str) -> Reading:
    readings = []
    for turns, turned, found in _ways_up(picture, typed):
        readings.append(reading := _read(turned, turns, found, typed, keep))
        # Unless the text says otherwise, a u is as good as an n upside down.
        enough = (0.75 if typed is None else 0.15 if turns == 0 else 0.6) * len(reading.letters)
        if typed is None and not turns and seems_foreign(reading.rows):
            return replace(reading, agreement=0)
        if reading.agreement > 0.7 and reading.uprightness > enough:
            break
    fitting = [reading for reading in readings if reading.agreement >= _LEAST_AGREEMENT]
    if typed is None:
        # What cannot be read the right way up may still seem to say something upside down.
        most = max(reading.legibility for reading in readings)
        fitting = [one for one in fitting if one.legibility > 0.8 * most]
    fitting = [one for one in fitting if not one.turns or one.uprightness > 1.5]
    if not fitting:
        readings = [replace(reading, agreement=0) for reading in readings]
        return max(readings, key=lambda one: one.legibility * (1 if one.turns else _BENEFIT))
    return max(fitting, key=lambda one: (one.uprightness + 0.3) * (1 if one.turns else _BENEFIT))


def _ways_up(
    picture: np.ndarray, typed: list[list[Token]] | None
) -> Iterator[tuple[int, np.ndarray, list[lines.Line]]]:
    """The quarter turns that are worth trying, likeliest first, with the lines that each shows."""
    cores = lines.find_cores(picture)
    is_lone = len(cores) <= 1 and typed is not None and sum(map(len, typed)) <= 2
    if cores:
        for turns in (0,) if is_lone else lines.turns_to_try(cores):
            turned = np.ascontiguousarray(np.rot90(picture, turns))
            yield turns, turned, lines.lines_of(lines.find_cores(turned) if turns else cores)
    if is_lone or not cores:
        yield 0, picture, [lines.whole_picture(picture)]


def _read(
    picture: np.ndarray,
    turns: int,
    found: list[lines.Line],
    typed: list[list[Token]] | None,
    keep: str,
) -> Reading:
    strips: list[Strip] = []
    marks: list[list[Mark]] = []
    for line in found:
        strips.append(straight_strip_of(picture, line, found))
        marks.append(transcript.read(picture, strips[-1]))
        if _has_read_enough(marks, typed):
            break
    said = [transcript.as_read(line) for line in marks]
    dealt = transcript.dealt(typed, marks) if typed and marks else said
    rows = []
    for strip, tokens, line_marks in zip(strips, dealt, marks, strict=True):
        if tokens and (row := _row(picture, strip, found, tokens, line_marks, typed is not None)):
            rows.append(row)
    # A blank page is sometimes taken for one large letter.
    is_detected = any(
        line.height < len(picture) / 2 or line.stop - line.start > 2 * line.height for line in found
    )
    has_ink = is_detected or any(not letter.doubt for row in rows for letter in row.letters)
    if typed is None:
        return Reading(turns, rows, said, float(any(map(is_legible, rows))), has_ink)
    # A character that the line recogniser missed or was never taught may be plain by its shape.
    plain = sum(
        not letter.token.agrees and (letter.char in keep or (not letter.doubt and not letter.cut))
        for row in rows
        for letter in row.letters
        if letter.char.isalnum() or not any(t.char.isalnum() for line in typed for t in line)
    )
    return Reading(
        turns, rows, said, transcript.agreement(dealt, marks, plain) if marks else 0, has_ink
    )


def _has_read_enough(marks: list[list[Mark]], typed: list[list[Token]] | None) -> bool:
    count = sum(map(len, marks))
    if typed is None:
        return count >= _ENOUGH_READ
    if count < sum(map(len, typed)):
        return False
    dealt = transcript.dealt(typed, marks)
    ends_well = all(token.agrees for token in next(filter(None, dealt[::-1]))[-2:])
    return ends_well and transcript.agreement(dealt, marks) > _CLEAR_AGREEMENT


def _row(
    picture: np.ndarray,
    strip: Strip,
    found: list[lines.Line],
    tokens: list[Token],
    marks: list[Mark],
    is_typed: bool,
) -> Row | None:
    """The line under whichever idea of ink makes most of its letters sure."""
    best, most = None, -1.0
    legible = sum(token.agrees for token in tokens)
    for inking in INKINGS:
        if best and most >= (0.15 if inking.is_reversed else 0.6) * legible:
            break
        is_fine = inking.broadest < INKINGS[0].broadest
        if is_fine and best and (best.pieces.stroke < FINE or most >= 0.15 * legible):
            continue
        if inking != INKINGS[0]:
            strip = strip_of(picture, strip.line, found, inking)
        pieces = pieces_of(strip, max(len(tokens), len(marks)))
        if pieces is not None:
            row = match(strip, pieces, tokens, marks)
            judge(row, is_typed)
            sure = sum(np.exp(0.3 * one.shape) for one in row.letters if not one.doubt)
            # The gaps between letters, or the corners of bold ones, can pass for a few of them.
            is_risky = inking.is_reversed or (is_fine and best is not None)
            is_believable = not is_risky or sure > 0.5 * len(tokens)
            if is_believable and (best is None or sure > 1.15 * most + 0.5):
                best, most = row, sure
    return best
