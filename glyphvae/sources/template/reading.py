"""The letters on filled-in template pages."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image
from scipy import ndimage

from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.scripts import TWINS
from glyphvae.sources import placing
from glyphvae.sources.merging import merged
from glyphvae.sources.pictures.ink import resized
from glyphvae.sources.pictures.proof import draw_proof
from glyphvae.sources.source import Source
from glyphvae.sources.template import guides, layout
from glyphvae.sources.template.guides import Stroke
from glyphvae.sources.template.layout import DOTS_PER_MM, HEIGHT, WIDTH, Box, Layout, dots
from glyphvae.sources.template.lighting import darkness, without_folds
from glyphvae.sources.template.locating import located

_FAINTEST_INK = 0.2
_LEAST_MARK, _LEAST_LETTER = 0.15, 1.2  # In square millimetres.
_RIM = 1.5  # Millimetres inside a box's edge. What reaches no further in is not writing.
_SPILL = 6  # Millimetres by which a wide letter may reach into the next box.
_PRINTED_EM = (layout.BASELINE - layout.CAP_LINE) / 0.7 * DOTS_PER_MM


class Written(NamedTuple):
    """A glyph in a page's dots, and the height of its box's baseline in the same."""

    char: str
    glyph: Glyph
    baseline: float


class Page(NamedTuple):
    """`spoilt` has the characters of the boxes whose ink could not be used."""

    layout: Layout
    letters: list[Written]
    spoilt: str
    proof: Image.Image


def read_page(path: Path, picture: np.ndarray) -> Page | None:
    """What is written on a photographed or scanned page; None if the picture is not of one."""
    if not (found := located(path, picture)):
        return None
    page, sheet = found
    boxes = list(sheet.boxes())
    ink = _ink(path, guides.flattened(darkness(page), boxes), boxes)
    owners, spoilt = _owners(ink, boxes)
    letters = []
    for place, window in enumerate(ndimage.find_objects(owners), 1):
        if window:
            char, _, y = boxes[place - 1]
            rows, columns = (slice(max(part.start - 3, 0), part.stop + 3) for part in window)
            near = cv2.dilate(cv2.inRange(owners[rows, columns], place, place), _square(5))
            if glyph := placing.from_ink(ink[rows, columns] & near):
                letters.append(
                    Written(char, glyph, rows.start - (y + layout.BASELINE) * DOTS_PER_MM)
                )
    coloured = cv2.dilate(owners, _square(3))[::2, ::2]
    proof = draw_proof(resized(ink, 0.5), coloured, [box.char for box in boxes])
    return Page(sheet, letters, spoilt, proof)


def source_of_pages(path: Path, pages: Sequence[Page]) -> Source:
    """Pages in any order, as letters of one size. A character's later boxes are its alternates."""
    pages = sorted(pages, key=lambda page: (page.layout.number, page.layout))
    letters = [letter for page in pages for letter in page.letters]
    spoilt = " ".join(dict.fromkeys("".join(page.spoilt for page in pages)))
    why = f"the ink for {spoilt} runs into the next box, or cannot be told from its box"
    if not letters:
        cause = why if spoilt else "a template with nothing written in it, or only in faint pencil"
        raise InputError(f"{path}: {cause}")
    # Accents and signs are written at any size, so plain letters and digits set the scale.
    plain = [(TWINS.get(char, char), glyph.metrics.height) for char, glyph, _ in letters]
    plain = [pair for pair in plain if pair[0].isascii() and pair[0].isalnum()]
    em = placing.em_size(plain) if plain else _PRINTED_EM
    source = merged([_source_of(path, page, em) for page in pages])
    left_out = [f"Left out: {why}."] if spoilt else []
    return replace(source, notes=(*left_out, *_missing(pages)))


def _source_of(path: Path, page: Page, em: float) -> Source:
    drawings = defaultdict(list)
    for char, glyph, baseline in page.letters:
        # Letters written one at a time miss the line by more than letters in a word do.
        if sitter := _sitting_letter(char):
            baseline = placing.baseline_under(sitter, glyph.metrics.bottom, em)
        drawings[char].append(placing.placed(glyph, em, baseline))
    own, alternates = placing.first_and_alternates(drawings)
    return placing.source_of(path, own, page.proof, alternates)


def _sitting_letter(char: str) -> str | None:
    """The Latin character whose foot this one has, if that stands on the baseline."""
    base, *marks = list(unicodedata.normalize("NFD", char))
    base = TWINS.get(base, base)
    is_above = all(unicodedata.combining(mark) == 230 for mark in marks)
    return base if is_above and placing.sits_on_baseline(base) else None


def _missing(pages: Sequence[Page]) -> list[str]:
    count = max(page.layout.pages for page in pages)
    absent = sorted(set(range(1, count + 1)) - {page.layout.number for page in pages})
    numbers = ", ".join(map(str, absent))
    return [f"Not given, of the template's {count} pages: {numbers}."] if absent else []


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


def _owners(ink: np.ndarray, boxes: Sequence[Box]) -> tuple[np.ndarray, str]:
    """Each pixel's box, counted from 1, and the characters of the boxes that are spoilt.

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
            owners[window][mark] *= place not in spoilt and area > least
    return owners, "".join(boxes[place - 1].char for place in sorted(spoilt))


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
