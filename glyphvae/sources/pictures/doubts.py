"""Which letters of a row are sure. Two recognisers and the row's geometry each have a veto."""

import string
import unicodedata
from dataclasses import replace
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from glyphvae.glyphs.scripts import TWINS
from glyphvae.sources.pictures import ocr
from glyphvae.sources.pictures.ink import resized
from glyphvae.sources.pictures.lookalikes import CASELESS, alike
from glyphvae.sources.pictures.matching import FINE, Letter, Row, window
from glyphvae.sources.pictures.ocr import Mark
from glyphvae.sources.pictures.pieces import HEIGHT
from glyphvae.sources.pictures.recogniser import (
    CLASSES,
    OTHER_SCRIPTS,
    class_of,
    is_short,
    log_probabilities,
    typical_extent,
)
from glyphvae.sources.pictures.strokes import stroke_width

JOINED = "is joined to a neighbour"

_SHORT, _TALL = "aemnrяασεω", "ABDEFGHKLMNRTYbdhk23456789БбΔΛΣΩδλ"
_PLAIN = -0.15  # A shape that scores so much needs no second reading.
_THICKEST_CUT = 1.7  # In strokes.
_PEERS = 6
_LEAST_PIXELS = 7


def judge(row: Row, is_typed: bool) -> None:
    """Sets each letter's doubt. If the text was only read, this also settles its case."""
    alone = _read_alone(row, is_typed)
    for letter in row.letters:
        letter.doubt = "has no ink of its own"
    for number, letter, _ in row.inked:
        letter.doubt = _doubt_of_shape(letter, alone.get(number), is_typed)
    is_counted = is_typed and _is_counted(row)
    if is_counted:
        for number, letter, _ in row.inked:
            is_one = _in_line(letter) > 0.3 and len(alone.get(number, ())) < 2
            if letter.shape > -9 and (is_one or not letter.char.isalnum()):
                letter.doubt = ""
    trusted = [peer for _, letter, _ in row.inked if (peer := _as_peer(letter))]
    stroke = median([stroke_width(row.mask(number)) for number, _, _ in row.inked] or [1])
    in_fragments, is_garbled = row.is_in_fragments, not is_legible(row)
    for number, letter, box in row.inked:
        others = (peer for peer in trusted if peer.box is not box)
        peers = sorted(others, key=lambda peer: _apart(peer, box))
        if not is_typed:
            letter.doubt = _settle(letter, row, peers) or letter.doubt or "is unclear" * is_garbled
        letter.doubt = (
            letter.doubt
            or _doubt_of_place(letter, peers, is_counted and len(row.letters) > 8)
            or _doubt_of_ink(row, number, in_fragments, stroke, alone.get(number))
        )


def is_legible(row: Row) -> bool:
    """Whether most of a row's ink was read with confidence, as is needed where there is no text."""
    pieces, marks = row.pieces, [letter.token.mark for letter in row.letters]
    is_tall = pieces.boxes[:, 3] - pieces.boxes[:, 1] > HEIGHT / 2
    used = pieces.blots[np.unique(pieces.labels[row.owners > 0]) - 1]
    unread = len(set(pieces.blots[is_tall]) - set(used))
    confident = sum(mark is not None and mark.chance(alike(mark.char)) > 0.75 for mark in marks)
    return confident > 0.6 * (len(marks) + max(unread - 1, 0))


def seems_foreign(rows: list[Row]) -> bool:
    """Whether the shapes are Cyrillic or Greek, of which some would pass for Latin letters."""
    whole = [(row, n, letter) for row in rows for n, letter, _ in row.inked if not letter.cut]
    doubted = [row.mask(number) for row, number, letter in whole if letter.doubt]
    if not doubted:
        return False
    odds = np.exp(log_probabilities(doubted))[:, [char in OTHER_SCRIPTS for char in CLASSES]]
    return bool((odds.sum(1) > 0.8).sum() > max(0.15 * len(whole), 1))


def _is_counted(row: Row) -> bool:
    """Whether the row has one cluster of ink for each character, and so can go no other way."""
    if len(row.inked) < max(len(row.letters), 3) or any(letter.cut for letter in row.letters):
        return False
    is_apart = all(after[0] > before[2] for (*_, before), (*_, after) in pairwise(row.inked))
    return is_apart and np.count_nonzero(row.owners) > 0.98 * row.pieces.areas.sum()


def _as_peer(letter: Letter) -> Letter | None:
    """The letter as one to measure others by: in the case that was seen, if that is another."""
    mark = letter.token.mark
    if not letter.doubt or _in_line(letter) > 0.5:
        return letter
    if mark and letter.token.agrees and mark.confidence > 0.8:
        return replace(letter, token=letter.token._replace(char=mark.char))
    return None


def _apart(letter: Letter, box: np.ndarray) -> float:
    return abs(_box(letter)[0] - box[0])


def _box(letter: Letter) -> np.ndarray:
    assert letter.box is not None
    return letter.box


def _height(letter: Letter) -> int:
    return _box(letter)[3] - _box(letter)[1]


def _in_line(letter: Letter) -> float:
    mark = letter.token.mark
    return mark.chance(alike(letter.char)) if mark else 0


def _read_alone(row: Row, is_typed: bool) -> dict[int, list[Mark]]:
    """What is read for each unsettled letter once they are set apart, in an order with no sense."""
    numbers = [
        number
        for number, letter, _ in row.inked
        if letter.char.isalnum()
        and ocr.knows(letter.char)
        and (letter.cut or letter.shape < _PLAIN or _in_line(letter) < 0.9)
    ]
    if not numbers:
        return {}
    numbers = np.random.default_rng(0).permutation(numbers).tolist()
    boxes = np.array([_box(row.letters[number - 1]) for number in numbers])
    tallest = max(np.ptp(boxes[:, 1::2], axis=1).max(), HEIGHT)
    side, gap = round(1.25 * tallest), round(0.2 * tallest)
    edges = np.cumsum([gap, *(boxes[:, 2] - boxes[:, 0] + gap)])
    page = np.zeros((side, edges[-1] + gap), np.uint8)
    middle = np.median(boxes[:, 1::2])
    for number, (left, top, right, bottom), x in zip(numbers, boxes, edges, strict=False):
        y = int(np.clip(top - middle + side / 2, 0, side - bottom + top))
        page[y : y + bottom - top, x : x + right - left] = row.mask(number)
    if row.pieces.stroke < 0.04 * side:
        page = cv2.dilate(page, np.ones((3, 3), np.uint8))
    zoom = ocr.LINE_HEIGHT / side
    marks = ocr.read_line(cv2.cvtColor(255 - resized(page, zoom), cv2.COLOR_GRAY2RGB))
    found: dict[int, list[Mark]] = {number: [] for number in numbers}
    for mark in marks:
        found[numbers[np.searchsorted(edges[1:-1] - gap / 2, mark.x / zoom)]].append(mark)
    return found


def _again(letter: Letter, alone: list[Mark]) -> float:
    return alone[0].chance(alike(letter.char)) if len(alone) == 1 else 0


def _doubt_of_shape(letter: Letter, alone: list[Mark] | None, is_typed: bool) -> str:
    char, shape, mark = letter.char, letter.shape, letter.token.mark
    in_line = _in_line(letter)
    again = in_line if alone is None else _again(letter, alone)
    if letter.cut:
        return _doubt_of_cut(letter, in_line, again)
    if not is_typed:
        is_sure = in_line > 0.9 and (again > 0.97 or (again > 0.7 and shape > -3))
        is_sure |= in_line > 0.97 and shape > -0.5 and len(alone or []) < 2
        is_sure &= char.isalnum() or shape > -3
    elif not ocr.knows(char):
        is_sure = shape > -1.5 if class_of(char) is not None else shape > -2.3
    elif not char.isalnum():
        # Signs are known by their places more than their shapes.
        is_sure = shape > float(np.interp(in_line, [0.1, 0.9], [-2.5, -13]))
    else:
        is_sure = (
            (in_line > 0.3 and again > 0.9)
            or (in_line > 0.5 and again > 0.5 and shape > -6)
            or (in_line > 0.5 and shape > -0.7 and len(alone or []) < 2)
            or (again > 0.5 and shape > -1.5)
            or (shape > -0.4 and (mark is None or mark.confidence < 0.9 or char in TWINS))
        )
    if is_sure:
        return ""
    other = mark if mark and in_line < 0.5 else alone[0] if alone and again < 0.5 else None
    if other and other.confidence > 0.6 and ocr.knows(char) and len(alone or []) < 2:
        return f"looks like {other.char}"
    return "is unclear"


def _doubt_of_cut(letter: Letter, in_line: float, again: float) -> str:
    # A stem is still read as its letter when a cut has taken its bar or its loop.
    is_stem, shape = letter.char in "fijlrtI1", letter.shape
    is_read = min(in_line, again) > 0.7 or not ocr.knows(letter.char)
    is_clear = (shape > -0.7 and is_read) or (
        shape > (-1.5 if is_stem else -5) and in_line > 0.9 and again > 0.97
    )
    letter.is_makeshift = (
        not is_clear
        and in_line > 0.9
        and again > 0.8
        and shape > (-3 if letter.char in "frt" else -9.5)
    )
    thickest = _THICKEST_CUT * (1.5 if shape > _PLAIN and again > 0.97 else 1)
    is_usable = (is_clear or letter.is_makeshift) and letter.cut < thickest
    return "" if is_usable and letter.char.isalnum() else JOINED


def _heights(peers: list[Letter]) -> tuple[float | None, float | None]:
    """Those of the short letters and the tall ones nearby, whose shapes show their case."""
    short, tall = (
        [_height(peer) for peer in peers if TWINS.get(peer.char, peer.char) in kind][:_PEERS]
        for kind in (_SHORT, _TALL)
    )
    return median(short) if short else None, median(tall) if tall else None


def _drop(letter: Letter, peers: list[Letter]) -> float | None:
    """How far its bottom is below the baseline nearby."""
    sitting = [p for p in peers if p.char.isalnum() and typical_extent(p.char)[0] > -0.03]
    feet = [_box(peer)[3] for peer in sitting if peer.char not in "fJ"][:5]
    return _box(letter)[3] - median(feet) if feet else None


def _is_capital(letter: Letter, peers: list[Letter]) -> bool | None:
    """Whether it has the size and place of a capital; None if they do not show."""
    if TWINS.get(letter.char, letter.char) in "pP":
        drop = _drop(letter, peers)
        if drop is None or 0.08 <= drop / _height(letter) <= (
            0.16 if letter.char.islower() else 0.26
        ):
            return None
        return bool(drop < 0.1 * _height(letter))
    base = unicodedata.normalize("NFD", letter.char)[0]
    height = _height(letter) * typical_extent(base)[1] / typical_extent(letter.char)[1]
    if base.lower() in "цщφψχ":
        return None
    short, tall = _heights(peers)
    if short and tall and tall > 1.15 * short:
        small, large = short + 0.4 * (tall - short), short + 0.7 * (tall - short)
    elif tall:
        small, large = 0.76 * tall, 0.9 * tall
    elif short:
        small, large = 1.15 * short, 1.35 * short
    else:
        return None
    return False if height < small else True if height > large else None


def _settle(letter: Letter, row: Row, peers: list[Letter]) -> str:
    """Gives a letter that was only read its case, or says what else it could be."""
    char = letter.char
    if char.lower() in CASELESS:
        capital = _is_capital(letter, peers)
        if capital is None or capital != char.isupper():
            return f"could be {char.swapcase()}"
    if char in "Il1|O0":
        word = _word_of(letter, row)
        others = "".join(
            one.char for one in word if one.char not in "Il1|O0" and one.char.isalnum()
        )
        fits = {
            "l": others[1:].islower() and letter is not word[0],
            "I": len(others) > 1 and others.isupper() and others.isalpha(),
            "O": others.isalpha() and (others.isupper() or letter is word[0]),
            "1": others.isdigit(),
            "0": others.isdigit(),
        }
        if not fits.get(char):
            return f"could be {dict(zip('Il1|O0', 'lIll0O', strict=True))[char]}"
    is_everyday = char in string.ascii_letters + string.digits + ".,:;!?&()@%"
    is_accented = char.isalpha() and "À" <= char <= "ž" and char != "ī" and letter.shape > -1
    if not (is_everyday or is_accented):
        return "is unclear"
    return "" if char.isalnum() or len(peers) > 1 else "is unclear"


def _word_of(letter: Letter, row: Row) -> list[Letter]:
    words = np.cumsum([one.token.starts_word for one in row.letters])
    own = next(word for one, word in zip(row.letters, words, strict=True) if one is letter)
    return [one for one, word in zip(row.letters, words, strict=True) if word == own]


def _doubt_of_place(letter: Letter, peers: list[Letter], is_sheet: bool) -> str:
    char = letter.char
    if TWINS.get(char, char).lower() in CASELESS and _is_capital(letter, peers) is char.islower():
        return f"has the size of {char.swapcase()}"
    letters = [peer for peer in peers if peer.char.isalnum()][:_PEERS]
    if len(letters) < 2:
        return ""
    em = median(_height(peer) / np.ptp(typical_extent(peer.char)) for peer in letters)
    bottom, top = typical_extent(char)
    size, drop = _height(letter) / em, _drop(letter, peers)
    if not char.isalnum():
        is_odd = abs(size - top + bottom) > 0.35 or abs((drop or 0) / em + bottom) > 0.3
        return "is out of place" if is_odd and drop is not None else ""
    # A hand's tall letters may be three times its short ones, so like is compared with like.
    kin = [p for p in letters if is_short(p.char) == is_short(char) and p.char not in "fijt"]
    is_type = len(peers) > 3 and _is_even([p for p in peers if p.char.isalnum()])
    if is_type and letter.shape < -6 and median(peer.shape for peer in peers) > -0.5:
        return "is worn or misshapen"
    if len(kin) > 1:
        size = _height(letter) / median(_height(p) / np.ptp(typical_extent(p.char)) for p in kin)
        is_initial = char.isupper() and not all(peer.char.isupper() for peer in kin)
        least, most = 0.6, 1.9 if char in "fjgyJQ79" or is_initial else 1.5
        # Type is so even that a smaller difference stands out.
        if len(kin) > 2 and is_type and char not in "fijtJQ":
            least, most = 0.78, 1.3
    else:
        least, most = (0.35, 1.45) if is_short(char) else (0.65, 2.6)
    # Letters written one by one vary more, and have no neighbour's ink to take.
    if is_sheet and not is_type:
        least, most = 0.8 * least, 1.2 * most
    if not least < size / (top - bottom) < most:
        return "is out of proportion"
    if drop is not None and char in "gpqy" and drop < (0.03 if is_type else -0.08) * em:
        return "is out of place"
    is_sitting = bottom > -0.03 and char not in "fzJ479"
    if drop is not None and is_sitting and abs(drop) > 0.35 * max(_height(letter), 0.7 * em):
        return "is out of place"
    return ""


def _is_even(letters: list[Letter]) -> bool:
    sizes = np.log([_height(letter) / np.ptp(typical_extent(letter.char)) for letter in letters])
    kinds = np.array([is_short(letter.char) for letter in letters])
    for kind in set(kinds):
        sizes[kinds == kind] -= np.median(sizes[kinds == kind])
    return len(letters) > 4 and bool(np.quantile(np.abs(sizes), 0.7) < 0.03)


def _doubt_of_ink(
    row: Row, number: int, in_fragments: bool, stroke: float, alone: list[Mark] | None
) -> str:
    letter, mask = row.letters[number - 1], row.mask(number)
    scale = np.sqrt(np.linalg.det(row.pieces.from_strip[:, :2])) / row.strip.step
    if letter.char.isalnum() and _height(letter) < _LEAST_PIXELS * scale:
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
            and _again(letter, alone or []) > 0.97
        )
        is_plain = letter.shape > (-1 if in_fragments else _PLAIN / 3)
        if letter.cut or not (is_hand or is_plain):
            return "is broken, or has stray ink"
    if letter.char.isalnum() and not 0.45 < stroke_width(mask) / stroke < 1.9:
        return "is drawn unlike the others"
    # Ink that is no letter's, close against this one, is probably part of it.
    around = window(letter.box, 5)
    near = cv2.dilate(cv2.inRange(row.owners[around], number, number), np.ones((7, 7), np.uint8))
    loose = np.unique(row.pieces.labels[around][(near > 0) & (row.owners[around] == 0)])
    lost = row.pieces.areas[loose[loose > 0] - 1].sum()
    if lost > 0.15 * np.count_nonzero(mask) and letter.shape < _PLAIN:
        return "touches other ink"
    return ""


def _follows_a_hood(row: Row, number: int) -> bool:
    """Whether the letter before reaches over it, as an f that has taken an i's dot does."""
    before, own = row.letters[number - 2].box, _box(row.letters[number - 1])
    return number > 1 and before is not None and before[2] > (own[0] + own[2]) / 2
