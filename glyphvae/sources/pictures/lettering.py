"""A picture of a word or a few lines, read with the help of its text."""

import logging
import string
import unicodedata
from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from scipy import ndimage, stats

from glyphvae.errors import InputError, Mismatch
from glyphvae.glyphs.glyph import Glyph
from glyphvae.sources import placing
from glyphvae.sources.pictures.ink import Search, blots_of, coverage
from glyphvae.sources.pictures.matching import Letter, Match, match
from glyphvae.sources.pictures.pieces import HEIGHT, Unreadable, views
from glyphvae.sources.pictures.proof import draw_proof
from glyphvae.sources.placing import Drawing
from glyphvae.sources.source import Source

MAX_CHARACTERS = 300

_FRINGE = 3  # Pixels of the levelled picture by which a letter's soft edge may exceed its mask.
_SAME_SIZE = 0.12
_IN_ONE_PIECE = set(string.ascii_letters + string.digits) - set("ij")
_log = logging.getLogger(__name__)


def read_lettering(path: Path, picture: np.ndarray, text: str) -> Source:
    ink, found = find_letters(path, picture, text)
    if sum(letter.is_cut for letter in found.letters) > len(found.letters) / 2:
        _log.warning("%s: most letters are joined, so check the cuts in the proof", path)
    return placing.source_of(path, _best_of_each(ink, found), _proof(found))


def find_letters(path: Path, picture: np.ndarray, text: str) -> tuple[np.ndarray, Match]:
    """The picture's ink, and a match of it to the text that leaves no doubt."""
    chars = _characters(path, text)
    attempts, reasons = [], []
    for search in Search:
        # Erasing rules would break a frame into two stems.
        ink = coverage(picture, search, ruled=search is not Search.BOLD_INK)
        try:
            matches = [match(pieces, chars) for pieces in views(ink, search, len(chars))]
        except Unreadable as reason:
            reasons.append(reason)
            continue
        attempts.append(max(matches, key=lambda attempt: attempt.score))
        if not attempts[-1].doubt:
            return ink, attempts[-1]
    if not attempts:
        raise InputError(f"{path}: {reasons[0]}")
    best = max(attempts, key=lambda attempt: sum(letter.score > -1 for letter in attempt.letters))
    marks, lines = (len(np.unique(values)) for values in (best.pieces.blots, best.pieces.lines))
    error = Mismatch(
        f"{path}: found {marks} mark{'s' * (marks != 1)} on {lines} line{'s' * (lines != 1)} for "
        f"{len(chars)} character{'s' * (len(chars) != 1)}, but {best.doubt}; "
        "check the text's spelling and case, or crop the picture"
    )
    error.proof = _proof(best)
    raise error


def _characters(path: Path, text: str) -> str:
    """Spaces and line breaks are dropped, since the picture shows where they are."""
    chars = "".join(unicodedata.normalize("NFC", text.replace("\\n", " ")).split())
    if not 1 <= len(chars) <= MAX_CHARACTERS:
        raise InputError(
            f"{path}: the text needs 1 to {MAX_CHARACTERS} characters, not {len(chars)}"
        )
    for char in chars:
        if unicodedata.category(char)[0] in "CM":
            raise InputError(f"{path}: U+{ord(char):04X} in the text is not a character on its own")
    return chars


def owners_of(found: Match) -> np.ndarray:
    """Each levelled pixel's place among the letters, counted from 1; 0 if it is in none."""
    owner_of_piece = np.zeros(len(found.pieces.areas) + 1, np.uint16)
    for place, letter in enumerate(found.letters, 1):
        owner_of_piece[letter.start + 1 : letter.stop + 1] = place
    owners = owner_of_piece[found.pieces.labels]
    for place, letter in enumerate(found.letters, 1):
        if letter.is_cut and letter.char in _IN_ONE_PIECE:
            _return_offcuts(owners[_window(letter, 1)], place)
    return owners


def _return_offcuts(owners: np.ndarray, place: int) -> None:
    """A straight cut can take the tip of an overhanging neighbour, which this gives back."""
    parts, sizes = blots_of(cv2.inRange(owners, place, place))
    for part, area in enumerate(sizes[:, 4], 1):
        if area < 0.4 * sizes[:, 4].max():
            around = owners[ndimage.binary_dilation(parts == part)]
            if len(others := around[(around != 0) & (around != place)]):
                owners[parts == part] = others[0]


def _window(letter: Letter, pad: int) -> tuple[slice, slice]:
    left, top, right, bottom = letter.box
    return slice(max(top - pad, 0), bottom + pad), slice(max(left - pad, 0), right + pad)


def _proof(found: Match) -> Image.Image:
    """In the picture's own orientation."""
    labels = found.pieces.labels
    linear = np.linalg.inv(found.pieces.from_picture[:, :2])
    linear *= 1.5 / np.sqrt(np.linalg.det(linear))
    points = linear @ np.nonzero(labels)[::-1]
    matrix = np.column_stack([linear, 1 - points.min(1)])
    size = (np.ptp(points, axis=1) + 3).astype(int).tolist()
    ink = cv2.warpAffine(cv2.inRange(labels, 1, 2**16), matrix, size)
    owners = owners_of(found)
    grown = np.where(labels, owners, cv2.dilate(owners, np.ones((3, 3), np.uint8)))
    owners = cv2.warpAffine(grown, matrix, size, flags=cv2.INTER_NEAREST)
    return draw_proof(ink, owners, [letter.char for letter in found.letters])


def _best_of_each(ink: np.ndarray, found: Match) -> dict[str, Drawing]:
    """The clearest instance of each character, level and on its baseline."""
    owners, lines = owners_of(found), found.pieces.lines
    to_picture = cv2.invertAffineTransform(found.pieces.from_picture)
    scale = np.sqrt(np.linalg.det(to_picture[:, :2]))
    heights = {
        letter.start: (letter.char, scale * np.ptp(letter.box[1::2])) for letter in found.letters
    }
    overall = placing.em_size(list(heights.values()))
    ranked = sorted(found.letters, key=lambda letter: letter.score - 3 * letter.is_cut)
    best = {letter.char: letter.start for letter in ranked}
    own = {}
    for line in np.unique(lines):
        members = {
            i: letter for i, letter in enumerate(found.letters, 1) if lines[letter.start] == line
        }
        if not members:
            continue
        em = placing.em_size([heights[letter.start] for letter in members.values()])
        em = overall if abs(np.log(em / overall)) < _SAME_SIZE else em
        level = _levelling(owners, members, to_picture, em)
        cut_out = {i: _cut_out(ink, found, owners, i, level) for i in members}
        glyphs = [(members[i], *pair) for i, pair in cut_out.items() if pair]
        bases = {
            letter.start: placing.baseline_under(letter.char, glyph.metrics.bottom - top, em)
            for letter, glyph, top in glyphs
        }
        sitting = [
            bases[letter.start] for letter, *_ in glyphs if placing.sits_on_baseline(letter.char)
        ]
        baseline = float(np.median(sitting or list(bases.values()) or [0]))
        for letter, glyph, top in glyphs:
            if best[letter.char] == letter.start:
                own[letter.char] = placing.placed(glyph, em, baseline + top)
    return own


def _levelling(
    owners: np.ndarray, members: dict[int, Letter], to_picture: np.ndarray, em: float
) -> np.ndarray:
    """The rotation of the picture that makes a line's baseline level."""
    feet = []
    for place, letter in members.items():
        if placing.sits_on_baseline(letter.char):
            rows, columns = _window(letter, 0)
            y, x = np.nonzero(owners[rows, columns] == place)
            lowest = y >= y.max() - 1
            foot = to_picture @ [columns.start + x[lowest].mean(), rows.start + y.max(), 1]
            feet.append((foot[0], -placing.baseline_under(letter.char, -foot[1], em)))
    slope = 0.0
    if len(feet) > 2:
        x, y = np.transpose(feet)
        slope = stats.theilslopes(y, x).slope
        # A rise within the error of measuring it would only blur a level picture.
        slope *= abs(slope) * np.ptp(x) > 1.5 * em / HEIGHT
    return np.array([[1, slope], [-slope, 1]]) / np.hypot(1, slope)


def _cut_out(
    ink: np.ndarray, found: Match, owners: np.ndarray, place: int, level: np.ndarray
) -> tuple[Glyph, float] | None:
    """One letter at the picture's resolution, and the levelled row of its raster's origin."""
    rows, columns = _window(found.letters[place - 1], HEIGHT // 2)
    own = owners[rows, columns] == place
    others = (found.pieces.labels[rows, columns] > 0) & ~own
    near, far = (
        cv2.distanceTransform((~m).astype(np.uint8), cv2.DIST_L2, 3) for m in (own, others)
    )
    territory = (near <= _FRINGE) & (near < far)
    to_level = level @ cv2.invertAffineTransform(found.pieces.from_picture)
    to_level[:, 2] += to_level[:, :2] @ [columns.start, rows.start]
    points = to_level[:, :2] @ np.nonzero(territory)[::-1] + to_level[:, 2:]
    corner = np.floor(points.min(1)) - 2
    size = (points.max(1) - corner + 3).astype(int).tolist()
    to_level[:, 2] -= corner
    mask = cv2.warpAffine(territory.astype(np.uint8) * 255, to_level, size) > 127
    letter = cv2.warpAffine(ink, np.column_stack([level, -corner]), size, flags=cv2.INTER_CUBIC)
    glyph = placing.from_ink(letter * mask)
    return (glyph, corner[1]) if glyph else None
