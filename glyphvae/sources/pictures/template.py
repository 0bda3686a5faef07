"""A printable page of boxes to write letters in, and reading a photo of one.

Lengths are in millimetres from the top left corner of the printed area.
"""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from glyphvae.errors import InputError
from glyphvae.sources import placing
from glyphvae.sources.pictures.ink import coverage, resized, shrunk
from glyphvae.sources.pictures.proof import draw_proof
from glyphvae.sources.source import Source

# Each letter near the start shows features that those before it lack.
CHARACTERS = "HandglovReSOskAtfGyMEpBQ2ibcrmuhjqwxzCDFIJKLNPTUVWXYZ013456789&?!.,-'@()"
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
AREA = 190, 256
DOTS_PER_MM = 12

_MARKER, _FIRST_MARKER = 12, 20
_MARKER_PLACES = [(x, y) for y in (0, AREA[1] - _MARKER) for x in (0, AREA[0] - _MARKER)]
_MARKERS = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_50)
_COLUMNS, _WIDTH, _HEIGHT, _LABEL = 9, 21, 24, 4
_GUIDES = _CAP_LINE, _X_LINE, _BASELINE = 5.0, 8.5, 17.5
# The guides are printed paler than any pen, so that they are not read back.
_GUIDE_GREY, _FAINTEST_INK = 215, 0.24
_SEARCH_SIDE = 1600
_LEAST_MARK = 0.3  # In square millimetres.
_INSTRUCTIONS = (
    "Write in any of the boxes with a dark pen, on the lowest line. The first boxes help most.\n"
    "Photograph the whole page, then run:  glyphvae complete photo.jpg --out=Mine.ttf"
)


def boxes() -> Iterator[tuple[str, float, float]]:
    """Each character, with the top left corner of its box."""
    for index, char in enumerate(CHARACTERS):
        row, column = divmod(index, _COLUMNS)
        yield char, 0.5 + column * _WIDTH, _MARKER + 4 + _LABEL + row * (_HEIGHT + _LABEL)


def draw_page(paper: str) -> Image.Image:
    """The page, at DOTS_PER_MM."""
    area = Image.new("L", _dots(*AREA), 255)
    draw = ImageDraw.Draw(area)
    for number, place in enumerate(_MARKER_PLACES, _FIRST_MARKER):
        marker = cv2.aruco.generateImageMarker(_MARKERS, number, _MARKER * DOTS_PER_MM)
        area.paste(Image.fromarray(marker), _dots(*place))
    font = ImageFont.load_default(3.2 * DOTS_PER_MM)
    draw.text(_dots(AREA[0] / 2, _MARKER / 2), _INSTRUCTIONS, 0, font, "mm", 12, "center")
    for char, x, y in boxes():
        draw.rectangle(_dots(x, y, x + _WIDTH, y + _HEIGHT), outline=_GUIDE_GREY, width=3)
        for guide in _GUIDES:
            line = _dots(x + 1, y + guide, x + _WIDTH - 1, y + guide)
            draw.line(line, _GUIDE_GREY, 4 if guide == _BASELINE else 2)
        draw.text(_dots(x + 1, y - 1.1), _label(char), 0, font, "ls")
    page = Image.new("L", _dots(*PAPERS[paper]), 255)
    page.paste(area, ((page.width - area.width) // 2, (page.height - area.height) // 2))
    return page


def _label(char: str) -> str:
    """The character, and a word where it could be taken for another."""
    hints = {"capital": "CIOPSUVWXZ", "small": "clopsuvwxz", "digit": "01"}
    hints |= {"full stop": ".", "comma": ",", "hyphen": "-", "apostrophe": "'"}
    return "  ".join([char, *(hint for hint, chars in hints.items() if char in chars)])


def _dots(*lengths: float) -> Any:
    return tuple(round(length * DOTS_PER_MM) for length in lengths)


def read_template(path: Path, picture: np.ndarray) -> Source | None:
    """The letters on a photographed or scanned template; None if the picture is not one."""
    page = _flattened(path, picture)
    if page is None:
        return None
    ink = coverage(page, faintest=_FAINTEST_INK)
    owners = _owners(path, ink)
    found = {}
    for (char, _, y), window, place in zip(
        boxes(), ndimage.find_objects(owners), count(1), strict=False
    ):
        if window:
            rows, columns = (slice(max(part.start - 3, 0), part.stop + 3) for part in window)
            near = cv2.dilate(
                cv2.inRange(owners[rows, columns], place, place), np.ones((5, 5), np.uint8)
            )
            if glyph := placing.from_ink(ink[rows, columns] & near):
                found[char] = glyph, rows.start - (y + _BASELINE) * DOTS_PER_MM
    if not found:
        raise InputError(f"{path}: a template with nothing written in it, or only in faint pencil")
    em = placing.em_size([(c, g.metrics.height) for c, (g, _) in found.items()])
    own = {}
    for char, (glyph, baseline) in found.items():
        # Letters written one at a time miss the line by more than letters in a word do.
        if placing.sits_on_baseline(char):
            baseline = placing.baseline_under(char, glyph.metrics.bottom, em)
        own[char] = placing.placed(glyph, em, baseline)
    proof = draw_proof(resized(ink, 0.5), cv2.dilate(owners, np.ones((3, 3)))[::2, ::2], CHARACTERS)
    return placing.source_of(path, own, proof)


def _flattened(path: Path, picture: np.ndarray) -> np.ndarray | None:
    """The printed area as if scanned, found by the markers in its corners."""
    small = shrunk(picture, _SEARCH_SIDE)
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    corners, numbers, _ = cv2.aruco.ArucoDetector(_MARKERS, settings).detectMarkers(small)
    places = dict(enumerate(_MARKER_PLACES, _FIRST_MARKER))
    marks = zip(map(int, np.ravel(numbers)), corners, strict=True) if corners else ()
    seen = [(number, quad) for number, quad in marks if number in places]
    if not seen:
        return None
    if sorted(number for number, _ in seen) != list(places):
        raise InputError(
            f"{path}: shows {len(seen)} corner squares where a template has 4; "
            "photograph one whole page"
        )
    square = _MARKER * np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    printed = np.concatenate([(square + places[number]) * DOTS_PER_MM for number, _ in seen])
    found = np.concatenate([quad.reshape(4, 2) + 0.5 for _, quad in seen])
    found *= len(picture) / len(small)
    # Warping samples rather than averages, so a fine scan is reduced first.
    factor = min(1.3 * float(printed.std(0).sum() / found.std(0).sum()), 1)
    to_page, _ = cv2.findHomography(found * factor - 0.5, printed - 0.5)
    return cv2.warpPerspective(
        resized(picture, factor), to_page, _dots(*AREA), flags=cv2.INTER_CUBIC
    )


def _owners(path: Path, ink: np.ndarray) -> np.ndarray:
    """Each pixel's box, counted from 1. A stroke belongs to the box that holds most of it."""
    layout = np.zeros(ink.shape, np.uint8)
    for place, (_, x, y) in enumerate(boxes(), 1):
        left, top, right, bottom = _dots(x, y, x + _WIDTH, y + _HEIGHT)
        layout[top:bottom, left:right] = place
    # Outside the boxes are the labels, which a descender may touch.
    marks, _ = ndimage.label((ink > 127) & (layout > 0), np.ones((3, 3)))
    owners = np.zeros_like(layout)
    for number, window in enumerate(ndimage.find_objects(marks), 1):
        mark = marks[window] == number
        shares = np.bincount(layout[window][mark])
        if shares.max() < 0.75 * shares.sum():
            char = CHARACTERS[shares.argmax() - 1]
            raise InputError(f"{path}: the writing for {char!r} runs into the next box")
        if shares.sum() > _LEAST_MARK * DOTS_PER_MM**2:
            owners[window][mark] = shares.argmax()
    # A speck in an empty box is not a letter.
    for place, window in enumerate(ndimage.find_objects(owners), 1):
        if window and CHARACTERS[place - 1].isalnum():
            mark = owners[window] == place
            owners[window][mark] *= mark.sum() > 5 * _LEAST_MARK * DOTS_PER_MM**2
    return owners
