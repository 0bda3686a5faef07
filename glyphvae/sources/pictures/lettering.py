"""A picture of a word or some lines: the letters in it that are sure, and how they are spaced."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from glyphvae.errors import InputError, Mismatch
from glyphvae.sources import placing
from glyphvae.sources.pictures import instances, lines, report, transcript
from glyphvae.sources.pictures.choices import AS_READ, Choices
from glyphvae.sources.pictures.doubts import JOINED, is_legible, judge, seems_foreign
from glyphvae.sources.pictures.matching import FINE, Letter, Row, match
from glyphvae.sources.pictures.measuring import spacing_of
from glyphvae.sources.pictures.ocr import Mark
from glyphvae.sources.pictures.pieces import pieces_of
from glyphvae.sources.pictures.setting import Curves, Cutout, set_rows
from glyphvae.sources.pictures.strokes import INKINGS, Strip, straight_strip_of, strip_of
from glyphvae.sources.pictures.transcript import Token
from glyphvae.sources.source import Source

_LEAST_AGREEMENT, _CLEAR_AGREEMENT = 0.55, 0.9
_BENEFIT = 1.25  # Of the doubt, for the way up that the picture came.
_ENOUGH_READ = 250  # Characters, after which the rest of a page is passed over if there is no text.
_ENOUGH_FIRM = 4  # With so many letters, none is a makeshift.
_ENOUGH_WHOLE = 8  # With so many letters that stand apart, only plain ones are cut out.


class Blank(InputError):
    """A picture has nothing to give, which is no fault in one page of several."""


@dataclass(frozen=True)
class Reading:
    """One way up of a picture. `agreement` is the share of its text that the picture bears out."""

    turns: int
    rows: list[Row]
    said: list[list[Token]]
    agreement: float
    has_ink: bool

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


def read_lettering(
    path: Path,
    picture: np.ndarray,
    text: str | None,
    choices: Choices = AS_READ,
    curves: Curves | None = None,
    is_one_of_many: bool = False,
) -> Source:
    """The sure letters, with notes and a proof that say which they are.

    Args:
        text: What the picture says, if known.
        curves: For an SVG, what stands in for tracing.
        is_one_of_many: The picture is a page, and may hold only some of the text's lines.
    """
    typed = None if text is None else transcript.typed(path, text)
    if typed and is_one_of_many:
        typed = transcript.rows_among(typed, _best_reading(picture, None, "").said)
        if not typed:
            raise Blank(f"{path}: the text does not fit any page")
    reading = _best_reading(picture, typed, choices.keep)
    if not reading.has_ink:
        raise Blank(f"{path}: found no lettering; the picture is blank or its writing too faint")
    if reading.agreement < _LEAST_AGREEMENT:
        for letter in reading.letters:
            letter.doubt = letter.doubt or "is in a text that does not fit"
        raise _refusal(path, report.misfit(reading.said, typed is not None), reading)
    _overrule(reading.letters, choices)
    set_lines = set_rows(reading.rows, None if reading.turns else curves)
    by_char: dict[str, list[Cutout]] = {}
    for cutout in (cutout for line in set_lines for cutout in line if not cutout.letter.doubt):
        by_char.setdefault(cutout.letter.char, []).append(cutout)
    has_letters = any(letter.char.isalnum() for letter in reading.letters)
    if not any(char.isalnum() or not has_letters for char in by_char):
        raise _refusal(path, report.nothing_usable(reading.letters), reading)
    kept = instances.chosen(by_char)
    spacing = spacing_of(reading.rows, set_lines)
    own, alternates = placing.first_and_alternates(
        {
            char: [placing.in_cell(cutout.placed, spacing.pitch) for cutout in found]
            for char, found in kept.items()
        }
    )
    used = [cutout.letter for found in kept.values() for cutout in found]
    tokens = [token for line in reading.said for token in line] if typed is None else None
    return placing.source_of(
        path,
        own,
        report.proof(reading.rows, used),
        alternates,
        spacing,
        report.notes(path, tokens, typed, reading.letters, used),
    )


def _refusal(path: Path, cause: str, reading: Reading) -> InputError:
    if not reading.rows:
        return InputError(f"{path}: {cause}")
    error = Mismatch(f"{path}: {cause}")
    error.proof = report.proof(reading.rows, [])
    return error


def _overrule(letters: Sequence[Letter], choices: Choices) -> None:
    sure = [letter for letter in letters if not letter.doubt and letter.char not in choices.drop]
    whole = {letter.char for letter in sure if not letter.cut}
    is_plenty = sum(map(str.isalpha, whole)) >= _ENOUGH_WHOLE
    firm = {letter.char for letter in sure if letter.char.isalnum() and not letter.is_makeshift}
    for letter in letters:
        is_needless = letter.cut and (letter.char in whole or (is_plenty and letter.shape < -0.7))
        is_outdone = letter.is_makeshift and (letter.char in firm or len(firm) >= _ENOUGH_FIRM)
        if letter.char in choices.drop:
            letter.doubt = report.DROPPED
        elif is_needless or is_outdone:
            letter.doubt = JOINED
    for char in set(choices.keep) - {letter.char for letter in letters if not letter.doubt}:
        if found := [one for one in letters if one.char == char and one.box is not None]:
            max(found, key=lambda letter: letter.shape).doubt = ""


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
