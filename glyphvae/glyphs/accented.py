"""Accented letters as a base and a mark, and where one ends and the other begins."""

import unicodedata
from collections.abc import Iterable

import numpy as np
from pathops import Path

from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import box, cropped, edges, has_ink, together, without_strays

COMMA_ABOVE, HORN, COMMA_BELOW, CEDILLA, OGONEK = "\u0312\u031b\u0326\u0327\u0328"
DOTLESS = {"i": "ı", "j": "ȷ"}
# Their accent stands beside the letter.
WITH_APOSTROPHE, WITH_ACCENT_BEFORE = "ďťľĽ", "ΆΈΉΊΌΎΏ"
_BLOCKS = (0xC0, 0x250), (0x386, 0x3CF), (0x400, 0x500), (0x1E00, 0x1F00)
_ABOVE = 230  # A combining class.
_LEVELS = 256


def _base_and_mark(char: str) -> tuple[str, ...]:
    codes = unicodedata.decomposition(char)
    return () if "<" in codes else tuple(chr(int(code, 16)) for code in codes.split())


# A base may have an accent of its own, as the â of ấ does.
ACCENTED = {
    char: pair
    for block in _BLOCKS
    for char in map(chr, range(*block))
    if len(pair := _base_and_mark(char)) == 2
}
# Where type departs from Unicode.
ACCENTED |= {char: (ACCENTED[char][0], COMMA_BELOW) for char in "ĢĶķĻļŅņŖŗḐḑ"}
ACCENTED |= {"ģ": ("g", COMMA_ABOVE), "ΐ": ("ι", "\u0344"), "ΰ": ("υ", "\u0344")}
ACCENTED |= {char: (base, CEDILLA) for char, base in ("ҪС", "ҫс", "ҘЗ", "ҙз")}


def is_above(mark: str) -> bool:
    return unicodedata.combining(mark) == _ABOVE


def bare_letter(char: str) -> str | None:
    """What is left if the accent comes off: e of é, and ı of í. None if it cannot."""
    base, mark = ACCENTED.get(char, ("", ""))
    if not base or base in ACCENTED or mark == HORN or char in WITH_APOSTROPHE + WITH_ACCENT_BEFORE:
        return None
    if is_above(mark):
        return None if base in "ії" else DOTLESS.get(base, base)
    return base


def best_lenders(chars: Iterable[str]) -> list[str]:
    """Those that hold a bare letter. Loose accents come off cleanly, and so come first."""
    lenders = filter(bare_letter, chars)
    return sorted(lenders, key=lambda char: (ACCENTED[char][1] in (CEDILLA, OGONEK), char))


def parting(char: str, heights: np.ndarray, widths: np.ndarray) -> float | None:
    """The height that parts a letter from its accent, given how wide it is at rising heights."""
    mark, top = ACCENTED[char][1], heights[-1]
    if top < -heights[0] / 2 or heights[0] > 0.3 * top:
        return None  # It has only its accent.
    low, high = (0.5 * top, 0.96 * top) if is_above(mark) else (-0.45 * top, 0.02 * top)
    inked = np.flatnonzero(widths > 0)
    middles = (heights[inked[:-1]] + heights[inked[1:]]) / 2
    gaps = np.diff(inked) * (low < middles) * (middles < high)
    if gaps.max(initial=0) > 1:
        return float(middles[gaps.argmax()])
    near = (-0.07 * top < heights) & (heights < 0)
    if mark not in (CEDILLA, OGONEK) or heights[0] > -0.12 * top or not near.any():
        return None
    # Under the letter's overshoot only the mark's neck is left.
    neck = near & (widths <= 1.25 * widths[near].min())
    return float(heights[neck][-1])


def taken_apart(char: str, outline: Outline) -> tuple[Outline, Path] | None:
    """The bare letter and the accent, in their places, if they can be told apart."""
    if not bare_letter(char) or not has_ink(path := without_strays(outline.path)):
        return None
    heights = np.linspace(box(path).bottom, box(path).top, _LEVELS)
    left, right = edges(path, heights)
    if (level := parting(char, heights, np.maximum(right - left, 0))) is None:
        return None
    below = together(Path(), *(c for c in path.contours if box(c).top <= level))
    above = together(Path(), *(c for c in path.contours if box(c).bottom >= level))
    if len(below) + len(above) < len(path):
        below, above = cropped(path, top=level), cropped(path, bottom=level)
    letter, accent = (below, above) if is_above(ACCENTED[char][1]) else (above, below)
    return (outline._replace(path=letter), accent) if has_ink(letter) and has_ink(accent) else None
