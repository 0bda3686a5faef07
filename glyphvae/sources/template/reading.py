"""The letters on filled-in template pages."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage

from glyphvae.errors import InputError
from glyphvae.sources import placing
from glyphvae.sources.pictures.ink import resized
from glyphvae.sources.pictures.proof import draw_proof
from glyphvae.sources.pictures.views import View, corners_of, viewed
from glyphvae.sources.template import guides, layout
from glyphvae.sources.template.guides import Stroke
from glyphvae.sources.template.layout import DOTS_PER_MM, HEIGHT, WIDTH, Box, dots
from glyphvae.sources.template.lighting import darkness, without_folds
from glyphvae.sources.template.locating import located
from glyphvae.sources.template.pages import SPOILT, Page, Written

_FAINTEST_INK = 0.2
_LEAST_MARK, _LEAST_LETTER = 0.15, 1.2  # In square millimetres.
_RIM = 1.5  # Millimetres inside a box's edge. What reaches no further in is not writing.
_SPILL = 6  # Millimetres by which a wide letter may reach into the next box.


def read_page(path: Path, picture: np.ndarray, view: View | None = None) -> Page | None:
    """What is written on a photographed or scanned page; None if the picture is not of one.

    `view` says where the picture lies in its file, unless it is the whole of the only page.
    """
    if not (found := located(path, picture)):
        return None
    page, sheet, to_picture = found
    view, boxes = view or viewed(path, picture)[0], list(sheet.boxes())
    ink = _ink(path, guides.flattened(darkness(page), boxes), boxes)
    owners, spoilt = _owners(ink, boxes)
    letters = []
    for place, window in enumerate(ndimage.find_objects(owners, len(boxes)), 1):
        (char, x, y), glyph, baseline = boxes[place - 1], None, None
        if window:
            rows, columns = (slice(max(part.start - 3, 0), part.stop + 3) for part in window)
            near = cv2.dilate(cv2.inRange(owners[rows, columns], place, place), _square(5))
            glyph = placing.from_ink(ink[rows, columns] & near)
            baseline = rows.start - (y + layout.BASELINE) * DOTS_PER_MM
        if glyph or place in spoilt:
            box = corners_of(*dots(x, y, x + WIDTH, y + HEIGHT))
            corners = view.percentages(cv2.perspectiveTransform(box[None], to_picture)[0])
            letters.append(Written(char, glyph, baseline, corners, SPOILT * (place in spoilt)))
    coloured = cv2.dilate(owners, _square(3))[::2, ::2]
    chars, doubtful = [box.char for box in boxes], {place - 1 for place in spoilt}
    return Page(view, sheet, letters, draw_proof(resized(ink, 0.5), coloured, chars, doubtful))


def _ink(path: Path, dark: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
    """Each pixel's share of the writing, from 0 to 255."""
    pen = _pen(dark, boxes)
    dark = without_folds(dark, 0.5 * pen.darkness if pen else 0.5)
    lines = guides.erase(dark, boxes, pen or Stroke(1, 6))
    if pen and lines.darkness > 0.8 * pen.darkness and pen.width < 1.1 * lines.width:
        raise InputError(
            f"{path}: the template's guides came out as heavy as the pen, and may hide strokes; "
            "scan it in grey or colour, or take a plain photo"
        )
    floor = max(_FAINTEST_INK, 0.3 * pen.darkness if pen else 0)
    # An edge lies at half the strongest ink nearby, which keeps a fading stroke whole.
    strongest = np.maximum(cv2.dilate(dark, _square(DOTS_PER_MM + 1)), min(1.5 * floor, 1))
    return cv2.divide(dark, strongest, scale=255, dtype=cv2.CV_8U)


def _pen(dark: np.ndarray, boxes: Sequence[Box]) -> Stroke | None:
    """Measured between the guides; None if nothing is written there."""
    between = layout.X_LINE + 1.2, layout.BASELINE - 1.2
    parts = [
        dark[slice(*dots(y + between[0], y + between[1])), slice(*dots(x + 2, x + WIDTH - 2))]
        for _, x, y in boxes
    ]
    middles = np.vstack([part[:, : parts[0].shape[1]] for part in parts])
    inked = middles[middles > _FAINTEST_INK]
    if len(inked) < _LEAST_LETTER * DOTS_PER_MM**2:
        return None
    pen = float(np.percentile(inked, 80))
    strokes = (middles > pen / 2).astype(np.float32)
    edges = np.hypot(*np.gradient(cv2.blur(strokes, (2, 2)))).sum()
    return Stroke(pen, 2 * float(strokes.sum() / edges))


def _owners(ink: np.ndarray, boxes: Sequence[Box]) -> tuple[np.ndarray, set[int]]:
    """Each pixel's box, counted from 1, and the boxes that are spoilt.

    A stroke belongs to the box that holds most of it.
    """
    cells, cores, free = (np.zeros(ink.shape, np.uint8) for _ in range(3))
    for place, (_, x, y) in enumerate(boxes, 1):
        cells[_window(x, y, WIDTH, HEIGHT)] = place
        cores[_window(x + _RIM, y + _RIM, WIDTH - 2 * _RIM, HEIGHT - 2 * _RIM)] = 1
        cores[_window(x + _SPILL, y + _RIM, WIDTH - 2 * _SPILL, HEIGHT - 2 * _RIM)] = 2
        free[_window(x, y - layout.LABEL, WIDTH, HEIGHT + layout.LABEL + 3)] = 1
    # A descender or an accent may leave its box, but cannot be told from a label that it crosses.
    for box in boxes:
        is_short = box.char in layout.STANDARD and not box.hint
        free[
            _window(box.x, box.y - layout.LABEL, 5.5 if is_short else WIDTH, layout.LABEL + 0.2)
        ] = 0
    marks = cv2.connectedComponents(((ink > 127) & (free > 0)).view(np.uint8))[1]
    owners, spoilt = np.zeros_like(cells), set()
    for number, window in enumerate(ndimage.find_objects(marks), 1):
        mark = marks[window] == number
        if mark.sum() < _LEAST_MARK * DOTS_PER_MM**2 or not cores[window][mark].any():
            continue
        shares = np.bincount(cells[window][mark])
        shares[0] = 0
        entered = set(np.unique(cells[window][mark & (cores[window] == 2)]).tolist())
        if len(entered) > 1 or shares.max() < 0.75 * shares.sum():
            spoilt |= entered | set(np.flatnonzero(shares > 0.05 * shares.sum()).tolist())
        owners[window][mark] = shares.argmax()
    for place, window in enumerate(ndimage.find_objects(owners), 1):
        if window:
            mark = owners[window] == place
            area = mark.sum() / DOTS_PER_MM**2
            if area > 0.5 * WIDTH * HEIGHT or _keeps_a_guide(owners, place, boxes[place - 1]):
                spoilt.add(place)
            # A speck in an empty box is not a letter.
            least = _LEAST_LETTER if boxes[place - 1].char.isalnum() else 2 * _LEAST_MARK
            owners[window][mark] *= area > least
    return owners, spoilt


def _keeps_a_guide(owners: np.ndarray, place: int, box: Box) -> bool:
    """Whether ink runs from end to end of a guide, as no letter does."""
    if unicodedata.category(box.char) in ("Pd", "Pc"):
        return False
    bands = (_window(box.x + 1, box.y + guide - 0.8, WIDTH - 2, 1.6) for guide in layout.GUIDES)
    return any((owners[band] == place).any(0).mean() > 0.95 for band in bands)


def _window(x: float, y: float, width: float, height: float) -> tuple[slice, slice]:
    return slice(*dots(y, y + height)), slice(*dots(x, x + width))


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)
