"""Figures that compare a finished font file with the real font. docs/quality.md defines them."""

import difflib
import io
import os
import string
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

SCORED = string.ascii_letters + string.digits
STEM_ERROR = "median stem error %"
_CAP_PIXELS, _READING_CAP_PIXELS = 96, 32
_HEIGHT, _WIDTH, _BASELINE = 3 * _CAP_PIXELS, 4 * _CAP_PIXELS, 2 * _CAP_PIXELS
_SMALLEST_PART = 6
_FLAT_FEET = "BDEFILPRTZhikmrxz"
_STEMMED, _STEM_CAP_PIXELS, _STEM_ROW = "EFILPThimr", 700, 180
_USUAL_HOLES = {0: set(SCORED) - set("ABDOPQRabdegopq0689"), 1: "ADOPQRabdegopq0469", 2: "BQg08"}
_PASSAGE = (
    "Sphinx of black quartz judge my vow\n"
    "PACK MY BOX WITH FIVE DOZEN LIQUOR JUGS\n"
    "Order 1234567890 was shipped twice"
)


@dataclass(frozen=True)
class Letter:
    """One character at the common cap height, centred on its mass."""

    ink: np.ndarray
    advance: float
    segments: int
    parts: tuple[int, int]
    perimeter: int
    foot: int


@dataclass(frozen=True)
class Measured:
    letters: dict[str, Letter]
    legibility: float
    stems: np.ndarray


class _SegmentCounter(BasePen):
    count = 0

    def _count(self, *points: object) -> None:
        self.count += 1

    _moveTo = _lineTo = _curveToOne = _qCurveToOne = _closePath = _count


def measure(path: Path) -> Measured:
    probe = ImageFont.truetype(path, 1000)
    box = probe.getbbox("H", anchor="ls")
    em_per_cap = 1000 / max(box[3] - box[1], 1)
    large = probe.font_variant(size=_CAP_PIXELS * em_per_cap)
    outlines = TTFont(path)
    glyphs, names = outlines.getGlyphSet(), outlines.getBestCmap()
    letters = {}
    for char in SCORED:
        counter = _SegmentCounter(glyphs)
        glyphs[names.get(ord(char), ".notdef")].draw(counter)
        letters[char] = _letter(large, char, counter.count)
    small, poster = (
        probe.font_variant(size=pixels * em_per_cap)
        for pixels in (_READING_CAP_PIXELS, _STEM_CAP_PIXELS)
    )
    return Measured(letters, _legibility(small), np.array([_stem(poster, c) for c in _STEMMED]))


def _stem(font: ImageFont.FreeTypeFont, char: str) -> float:
    """The ink in the first stroke that one row of pixels meets."""
    line = Image.new("L", (4 * _STEM_CAP_PIXELS, 1))
    ImageDraw.Draw(line).text((_STEM_CAP_PIXELS, _STEM_ROW), char, "white", font, anchor="ls")
    ink = np.trim_zeros(np.asarray(line)[0], "f") / 255
    return max(ink[np.logical_and.accumulate(ink > 0)].sum(), 1)


def _letter(font: ImageFont.FreeTypeFont, char: str, segments: int) -> Letter:
    canvas = Image.new("L", (_WIDTH, _HEIGHT))
    ImageDraw.Draw(canvas).text((_WIDTH / 2, _BASELINE), char, "white", font, anchor="ms")
    ink = np.asarray(canvas) >= 128
    rows, columns = np.nonzero(ink)
    if not len(rows):
        return Letter(ink, font.getlength(char), segments, (0, 0), 0, 0)
    tight = np.pad(ink[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1], 1)
    pieces = _regions(tight, connectivity=2)
    holes = _regions(ndimage.binary_fill_holes(tight) & ~tight, connectivity=1)
    perimeter = sum(np.count_nonzero(np.diff(tight, axis=axis)) for axis in (0, 1))
    centred = np.roll(ink, _WIDTH // 2 - round(columns.mean()), axis=1)
    return Letter(centred, font.getlength(char), segments, (pieces, holes), perimeter, rows.max())


def _regions(mask: np.ndarray, connectivity: int) -> int:
    labels, _ = ndimage.label(mask, ndimage.generate_binary_structure(2, connectivity))
    return int(np.sum(np.unique_counts(labels[mask]).counts >= _SMALLEST_PART))


def _legibility(font: ImageFont.FreeTypeFont) -> float:
    lines = _PASSAGE.splitlines()
    page = Image.new("L", (80 + int(max(font.getlength(line) for line in lines)), 300), "white")
    pen = ImageDraw.Draw(page)
    for number, line in enumerate(lines, 1):
        pen.text((40, 80 * number), line, "black", font, anchor="ls")
    page.save(png := io.BytesIO(), "PNG")
    command, environment = ["tesseract", "-", "-", "--psm", "6"], {"OMP_THREAD_LIMIT": "1"}
    heard = subprocess.check_output(
        command, input=png.getvalue(), stderr=subprocess.DEVNULL, env=os.environ | environment
    )
    texts = (" ".join(text.lower().split()) for text in (_PASSAGE, heard.decode()))
    return 100 * difflib.SequenceMatcher(None, *texts, autojunk=False).ratio()


def _is_usual(char: str, parts: tuple[int, int]) -> bool:
    return parts[0] == 1 + (char in "ij") and char in _USUAL_HOLES.get(parts[1], "")


def overlap(made: Measured, real: Measured, chars: Iterable[str]) -> float:
    inks = [(made.letters[char].ink, real.letters[char].ink) for char in chars]
    return np.mean([(a & b).sum() / max((a | b).sum(), 1) for a, b in inks])


def compare(made: Measured, real: Measured, given: str) -> dict[str, float]:
    hidden = [char for char in SCORED if char not in given]
    pairs = {char: (made.letters[char], real.letters[char]) for char in hidden}

    def stroke(font: Measured) -> float:
        letters = [font.letters[char] for char in hidden]
        return sum(one.ink.sum() for one in letters) / max(sum(one.perimeter for one in letters), 1)

    def feet(font: Measured) -> float:
        return np.std([font.letters[c].foot for c in hidden if c in _FLAT_FEET]) / _CAP_PIXELS

    shares = {
        "overlap %": overlap(made, real, hidden),
        "broken %": [
            a.parts != b.parts and not _is_usual(c, a.parts) for c, (a, b) in pairs.items()
        ],
        "legibility gap": (real.legibility - made.legibility) / 100,
        "stroke error %": abs(stroke(made) / stroke(real) - 1),
        STEM_ERROR: abs(made.stems / real.stems - 1)[[char not in given for char in _STEMMED]],
        "advance error %": [abs(a.advance / max(b.advance, 1) - 1) for a, b in pairs.values()],
        "extra foot spread %": max(0, feet(made) - feet(real)),
    }
    ours, theirs = np.sum([(a.segments, b.segments) for a, b in pairs.values()], axis=0)
    return {name: 100 * np.mean(share) for name, share in shares.items()} | {
        "segments": ours / theirs
    }
