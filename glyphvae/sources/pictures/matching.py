"""Matching pieces of ink to the characters of a text, and doubting the result."""

import string
import unicodedata
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np
from scipy import special

from glyphvae.glyphs.charsets import CAPITALS
from glyphvae.sources.pictures import recogniser
from glyphvae.sources.pictures.pieces import HEIGHT, Pieces
from glyphvae.sources.pictures.recogniser import CLASSES, class_of, typical_extent

# Scores and costs are natural logarithms of probabilities.
_LEAST_WHOLE, _LEAST_CUT = -6.5, -2.5
_UNTAUGHT = -2.0
_SIGN_COST = 2.0  # A letter is seldom typed for a digit, a sign or an accented letter.
_MISFIT_COST, _USUAL_MISFIT = 3.0, 0.18  # The second is in heights of a tall letter.
_LEAST_PAIR, _PAIR_LEAD = -3.0, 4.0  # For ink to be two letters, where the text has one.
_CUT_COST, _THICK_CUT_COST = 1.0, 6.0
_SKIP_COST = 60.0  # For leaving out as much ink as a usual letter has.
_MOST_SKIPPED = 0.12  # Of a usual letter's ink, in one blot.
_MOST_DISPROPORTION = 2.0
_WIDEST, _MOST_PIECES = 3.4 * HEIGHT, 16
# Only size or place tells these apart, and the recogniser sees neither.
_ALIKE = [
    *(char + char.upper() for char in "csuvwxzpćóśúýźçø"),
    *("oO0", "Il1|ı", "-–—_", ",’'", "‘'`", "´'", '"”“', ".,", "ií"),
]
_SHORT, _TALL = "acemnorsuvwx", "ABDEFGHKLMNRTbdhkl"
_IS_SIGN = np.array([char not in string.ascii_letters for char in CLASSES[:-1]])


class Letter(NamedTuple):
    """The pieces from `start` up to `stop`, read as `char`. It `resembles` some character most.

    `pair_score` is that of the likeliest two characters that the pieces could be instead.
    """

    char: str
    start: int
    stop: int
    box: np.ndarray
    score: float
    is_cut: bool
    resembles: str
    pair_score: float


class Match(NamedTuple):
    """`doubt` is empty if the letters can be trusted, and otherwise says why not."""

    pieces: Pieces
    letters: list[Letter]
    score: float
    doubt: str


def match(pieces: Pieces, text: str) -> Match:
    """The likeliest way to deal the pieces out to `text`, which has no white space."""
    runs, boxes = _runs(pieces)
    seen = recogniser.log_probabilities(
        [
            cv2.inRange(pieces.labels[top:bottom, left:right], start + 1, stop)
            for (start, stop), (left, top, right, bottom) in zip(runs.tolist(), boxes, strict=True)
        ]
    )
    # A boundary between pieces is a cut if some blot has pieces on both sides of it.
    severed = np.zeros(len(pieces.areas) + 1)
    for blot in np.unique(pieces.blots):
        members = np.flatnonzero(pieces.blots == blot)
        for before, after in zip(members, members[1:], strict=False):
            severed[before + 1 : after + 1] += pieces.cuts[before]
    cut_costs = (_CUT_COST * (severed > 0) + _THICK_CUT_COST * severed / HEIGHT)[runs].sum(1) / 2
    is_cut = cut_costs > 0
    changes = np.diff(pieces.blots, prepend=-1).astype(bool).cumsum()
    is_lone = ~is_cut & (changes[runs[:, 0]] == changes[runs[:, 1] - 1])
    scores = {char: _scores(seen, char, is_cut, is_lone) for char in set(text)}
    shares = pieces.areas * len(text) / pieces.areas.sum()
    table = np.array([scores[char] - cut_costs for char in text])
    total, chosen = _best_path(
        runs, table, 0.3 + _SKIP_COST * shares + 3 * (severed[1:] + severed[:-1] > 0)
    )
    likeliest = seen[:, :-1].max(1) - cut_costs
    letters = [
        Letter(
            char,
            runs[run, 0],
            runs[run, 1],
            boxes[run],
            scores[char][run],
            is_cut[run],
            CLASSES[seen[run].argmax()],
            _best_pair(runs, likeliest, run) + cut_costs[run],
        )
        for char, run in zip(text, chosen, strict=False)
    ]
    letters = [
        _in_context(letter, _peers(pieces, letters, letter), seen[run], is_lone[run])
        for letter, run in zip(letters, chosen, strict=True)
    ]
    doubt = _doubt(pieces, letters, shares) if letters else "there is too little ink for so many"
    return Match(pieces, letters, total, doubt)


def _runs(pieces: Pieces) -> tuple[np.ndarray, np.ndarray]:
    """The start and stop of each run of pieces that could be a letter, and its box."""
    runs, boxes = [], []
    lines, corners = pieces.lines.tolist(), pieces.boxes.tolist()
    for start, box in enumerate(corners):
        for last in range(start, min(start + _MOST_PIECES, len(corners))):
            box = [*map(min, box[:2], corners[last][:2]), *map(max, box[2:], corners[last][2:])]
            too_wide = box[2] - box[0] > max(_WIDEST, 2 * (box[3] - box[1]))
            if last > start and (lines[last] != lines[start] or too_wide):
                break
            runs.append((start, last + 1))
            boxes.append(box)
    return np.array(runs), np.array(boxes)


def _alike(own: int) -> list[int]:
    groups = (group for group in _ALIKE if CLASSES[own] in group)
    return sorted({own} | {CLASSES.index(char) for group in groups for char in group})


def _scores(seen: np.ndarray, char: str, is_cut: np.ndarray, is_lone: np.ndarray) -> np.ndarray:
    own = class_of(char)
    if own is None:
        # With no idea of its shape, a character is accepted only as whole blots.
        return np.where(
            is_cut, 10 * _UNTAUGHT, _UNTAUGHT + 0.1 * np.log1p(-0.99 * np.exp(seen[:, -1]))
        )
    # A lone blot is seldom part of a letter or several, however odd it looks.
    allowance = -np.log1p(-0.9 * np.exp(seen[:, -1])) * is_lone
    return special.logsumexp(seen[:, _alike(own)], axis=1).clip(-25) + allowance


def _best_path(runs: np.ndarray, table: np.ndarray, skips: np.ndarray) -> tuple[float, list[int]]:
    """The Viterbi path: a run for each row of `table`, in order, paying for pieces left out."""
    skipped = np.append(0, skips.cumsum())
    starts, stops = runs.T
    best, arrivals = -skipped, []
    for scores in table:
        arrivals.append(best[starts] + scores + skipped[stops])
        ending = np.full(len(skipped), -np.inf)
        np.maximum.at(ending, stops, arrivals[-1])
        best = np.maximum.accumulate(ending) - skipped
    if best[-1] == -np.inf:
        return -np.inf, []
    chosen, end = [], len(skips)
    for arrival in reversed(arrivals):
        chosen.append(int(np.where(stops <= end, arrival, -np.inf).argmax()))
        end = starts[chosen[-1]]
    return float(best[-1]), chosen[::-1]


def _best_pair(runs: np.ndarray, scores: np.ndarray, run: int) -> float:
    """The best score of two runs that together make up this one."""
    start, stop = runs[run]
    firsts = scores[(runs[:, 0] == start) & (runs[:, 1] < stop)]
    seconds = (runs[:, 0] > start) & (runs[:, 1] == stop)
    return float((firsts[runs[seconds, 0] - start - 1] + scores[seconds]).max(initial=-np.inf))


def _peers(pieces: Pieces, letters: list[Letter], letter: Letter) -> list[Letter]:
    """The other letters of its line that show the baseline and a height."""
    line = (one for one in letters if pieces.lines[one.start] == pieces.lines[letter.start])
    return [one for one in line if one.char in _SHORT + _TALL and one is not letter]


def _in_context(letter: Letter, peers: list[Letter], seen: np.ndarray, is_lone: bool) -> Letter:
    """Scores a letter again, against rivals that are weighed by how they would fit in its line.

    A comma may have a slash's shape and a g a 9's, but not their places.
    """
    own = class_of(letter.char)
    if own is None:
        return letter
    alike, odds = _alike(own), seen.copy()
    odds[:-1] -= _SIGN_COST * _IS_SIGN
    if peers:
        misfits = _misfits(letter, peers)
        odds[:-1] -= misfits - misfits[own]
    odds[alike] = seen[alike]
    odds[-1] += np.log(0.1) * is_lone
    score = special.logsumexp(odds[alike]) - special.logsumexp(odds)
    return letter._replace(score=score, resembles=CLASSES[odds.argmax()])


def _misfits(letter: Letter, peers: list[Letter]) -> np.ndarray:
    """For each character, the cost of its having this letter's bottom and top."""
    usual_short, usual_tall = (typical_extent(char)[1] for char in "xh")
    short, tall = _heights(peers, usual_short / usual_tall)
    em, baseline = tall / usual_tall, median(peer.box[3] for peer in peers)
    expected = np.interp(
        recogniser.typical_extents(),
        [-1, 0, usual_short, usual_tall, usual_tall + 1],
        [-em, 0, short, tall, tall + em],
    )
    errors = (expected - (baseline - letter.box[[3, 1]])) / (_USUAL_MISFIT * tall)
    return _MISFIT_COST * np.log1p(errors**2).sum(1)


def _heights(peers: list[Letter], ratio: float) -> tuple[float, float]:
    """Of the short letters and the tall. If there are none of one kind, they are in `ratio`."""
    shorts, talls = ([_height(p) for p in peers if p.char in kind] for kind in (_SHORT, _TALL))
    short = median(shorts) if shorts else ratio * median(talls)
    return short, median(talls) if talls else short / ratio


def _doubt(pieces: Pieces, letters: list[Letter], shares: np.ndarray) -> str:
    def margin(letter: Letter) -> float:
        return letter.score - (_LEAST_CUT if letter.is_cut else _LEAST_WHOLE)

    def named(letter: Letter) -> str:
        place = sum(other.start <= letter.start for other in letters)
        return f"character {place}, {letter.char!r},"

    worst = min(letters, key=margin)
    if margin(worst) < 0:
        known = worst.resembles != recogniser.NOT_A_CHARACTER
        looks = f"more like {worst.resembles!r}" if known else "like part of a letter, or several"
        return f"{named(worst)} looks {looks}"
    for letter in letters:
        if letter.pair_score > max(_LEAST_PAIR, letter.score + _PAIR_LEAD):
            return f"{named(letter)} looks like two letters"
    left_out = shares.copy()
    for letter in letters:
        left_out[letter.start : letter.stop] = 0
    if np.bincount(pieces.blots, left_out).max() > _MOST_SKIPPED:
        return "some of the ink belongs to no character"
    for line in np.unique(pieces.lines):
        neighbours = [letter for letter in letters if pieces.lines[letter.start] == line]
        if odd := _in_the_other_case(neighbours):
            return f"{named(odd)} has the size or place of {odd.char.swapcase()!r}"
        if odd := _robbed_of_its_dot(neighbours):
            return f"{named(odd)} has lost its dot to the letter before"
        if odd := _out_of_proportion(neighbours):
            return f"{named(odd)} is out of proportion to its neighbours"
    return ""


def _height(letter: Letter) -> int:
    return letter.box[3] - letter.box[1]


def _in_the_other_case(line: list[Letter]) -> Letter | None:
    """A letter with the size or place of its other case. Shape alone cannot tell o from O."""
    for letter in line:
        peers = [one for one in line if one.char in _SHORT + _TALL and one is not letter]
        if not peers:
            continue
        short, tall = _heights(peers, 0.8)
        least = 0.3 if any(peer.char in _SHORT for peer in peers) else -0.1
        base = unicodedata.normalize("NFD", letter.char)[0]
        if base in "cosuvwx" + CAPITALS and tall > 1.2 * short:
            height = _height(letter) * typical_extent(base)[1] / typical_extent(letter.char)[1]
            tallness = (height - short) / (tall - short)
            if tallness > 0.75 if base.islower() else tallness < least:
                return letter
        if letter.char in "pP":
            nearest = min(peers, key=lambda peer: abs(peer.start - letter.start))
            drop = (letter.box[3] - nearest.box[3]) / _height(letter)
            if drop < 0.04 if letter.char == "p" else drop > 0.25:
                return letter
    return None


def _robbed_of_its_dot(line: list[Letter]) -> Letter | None:
    """An i or j that lies wholly under the hood of an f, into which its dot has merged."""
    for before, letter in pairwise(line):
        left, top, right, _ = letter.box
        is_lower = top - before.box[1] > 0.17 * _height(before)
        is_under = is_lower and before.box[2] > (left + right) / 2
        tops = [one.box[1] for one in line if one.char in _SHORT]
        is_short = not tops or median(tops) - top < 0.1 * _height(letter)
        if letter.char in "ij" and is_under and is_short:
            return letter
    return None


def _out_of_proportion(line: list[Letter]) -> Letter | None:
    """A letter far larger or smaller than the rest, as when a shadow has been taken for ink."""
    letters = [letter for letter in line if letter.char.isalnum()]
    if not letters:
        return None
    sizes = np.log([_height(letter) / np.ptp(typical_extent(letter.char)) for letter in letters])
    excess = np.abs(sizes - np.median(sizes))
    return letters[excess.argmax()] if excess.max() > np.log(_MOST_DISPROPORTION) else None
