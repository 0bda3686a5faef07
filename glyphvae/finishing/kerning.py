"""Kerning from outlines.

Two glyphs look as far apart as a soft minimum of the gaps between them, taken over all heights.
Side bearings already make every glyph look right beside a straight letter such as H. So a pair
is kerned only by how much looser it is than its two halves are against that letter.
"""

import functools
import unicodedata
from collections.abc import Mapping

import numpy as np
from pathops import Path

from glyphvae.finishing.style import Style
from glyphvae.glyphs.accented import ACCENTED
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.scripts import script_of
from glyphvae.glyphs.shapes import beyond, edges, rectangle, slanted

# Lengths are in cap heights.
_HEIGHTS = np.linspace(-0.35, 1.45, 45 * 4)
_SAMPLES_PER_BAND = 4
_SOFTNESS = 0.12  # The width of the soft minimum.
_REACH = 1.5  # How fast the presence of ink fades above and below it.
_DEPTH = 0.45  # A hollow deeper than this looks no emptier.
_TOLERANCE = 0.02  # An excess this small is the ordinary rhythm of text.
_GAIN = 0.9  # The share of the excess that is taken out.
_TIGHTEST, _LOOSEST = -0.2, 0.16
_CLEARANCE = 0.04
_STEP, _SMALLEST = 0.01, 0.02
_STRAIGHT, _WALL = "HНΗNnнп", "|"
_UNKERNED = "_|\\^`~´¨¸ˆ˚˜ˇ¯˙˝˘˛΄΅"


def is_kerned(char: str) -> bool:
    """Letters, digits and punctuation are; mathematics, currencies and bare accents are not."""
    return unicodedata.category(char)[0] in "LNP" and char not in _UNKERNED


def kern(
    outlines: Mapping[str, Outline],
    style: Style,
    own: np.ndarray,
    added: str,
    copies: Mapping[str, str],
) -> np.ndarray:
    """What to add to each pair, as a matrix of first × second in the order of `outlines`.

    `own` is the kerning that the font already has. Pairs of given glyphs get nothing, nor do
    letters of two scripts. `copies` names the letter that each added look-alike repeats.
    """
    chars = list(outlines)
    is_added = np.array([char in added for char in chars])
    shapes = {char: i for i, char in enumerate(c for c in chars if c not in copies)}
    shape = [shapes[copies.get(char, char)] for char in chars]
    values = _optical({char: outlines[char] for char in shapes}, style)[np.ix_(shape, shape)]

    # An accented letter is kerned like its base, unless the accent needs more room.
    index = {char: i for i, char in enumerate(chars)}
    letters = map(_bare, chars)
    bases = [index.get(copies.get(letter, letter), i) for i, letter in enumerate(letters)]
    like_bases = np.ix_(bases, bases)
    wanted = values[like_bases]
    relief = np.maximum(values - wanted, 0)
    relief[relief < _SMALLEST] = 0
    wanted = _in_units(np.minimum(wanted + relief, np.maximum(values, wanted)), style)
    if own.any():
        theirs = own[like_bases]
        inherited = np.minimum(theirs + _in_units(relief, style), np.maximum(wanted, theirs))
        wanted = np.where(np.outer(~is_added[bases], ~is_added[bases]), inherited, wanted)

    is_digit = np.array([char.isdigit() for char in chars])
    settled = np.outer(~is_added, ~is_added) | np.outer(is_digit, is_digit) | (own != 0)
    scripts = np.array([script_of(char) or "" for char in chars])
    settled |= (scripts[:, None] != scripts) & np.outer(scripts != "", scripts != "")
    if style.joined:
        is_letter, is_small = (np.array([*map(test, chars)]) for test in (str.isalpha, str.islower))
        settled |= np.outer(is_letter, is_small)
    return np.where(settled, 0, wanted)


def _bare(char: str) -> str:
    return _bare(ACCENTED[char][0]) if char in ACCENTED else char


def _in_units(values: np.ndarray, style: Style) -> np.ndarray:
    """Rounds coarsely, which nobody sees and which lets more glyphs share a class."""
    steps = np.where(abs(values) < _SMALLEST, 0, np.round(values / _STEP))
    return np.round(steps * _STEP * style.cap_height).astype(int)


def _margins(outlines: Mapping[str, Outline], style: Style) -> dict[str, np.ndarray]:
    """The room to the left and to the right of each glyph's ink, in each band of height."""

    def reach(path: Path) -> np.ndarray:
        left, right = edges(slanted(path, -style.slant), _HEIGHTS * style.cap_height)
        return np.stack([left, -right]).reshape(2, -1, _SAMPLES_PER_BAND).min(axis=2)

    of_letter = functools.cache(lambda char: reach(outlines[char].path))
    shift, margins = style.slant * style.x_height / 2, {}
    for char, (path, advance) in outlines.items():
        # Most glyphs are a letter and a mark, and the letter need be measured only once.
        base = ACCENTED.get(char, char)[0]
        mark = beyond(path, outlines[base].path) if base != char and base in outlines else None
        sides = np.minimum(of_letter(base), reach(mark)) if mark else of_letter(char)
        margins[char] = (sides + [[shift], [advance - shift]]) / style.cap_height
    return margins


def _optical(outlines: Mapping[str, Outline], style: Style) -> np.ndarray:
    wall = Outline(slanted(rectangle(0, 0, style.stem, style.cap_height), style.slant), style.stem)
    measured = _margins({**outlines, _WALL: wall}, style)
    straight = next(char for char in (*_STRAIGHT, _WALL) if char in measured)
    margins = np.array([measured[char] for char in (*outlines, straight)], np.float32)

    bands = _HEIGHTS[::_SAMPLES_PER_BAND].astype(np.float32)
    felt = (margins[:, :, None] + _REACH * abs(bands[:, None] - bands)).min(axis=3)
    felt = np.clip(felt, -_DEPTH, _DEPTH)
    # The exponential of a sum of two margins factorises, so all pairs are one matrix product.
    nearness = np.exp(-felt.astype(float) / _SOFTNESS)
    apart = -_SOFTNESS * np.log(np.einsum("ab,cb->ac", nearness[:, 1], nearness[:, 0]))
    excess = apart[:-1, :-1] - apart[:-1, -1:] - apart[-1:, :-1] + apart[-1, -1]
    values = np.clip(-_GAIN * (excess - _TOLERANCE), _TIGHTEST, 0)

    # Ink is kept apart, as far as the font's straight letters keep it apart themselves.
    gaps = np.full(apart.shape, np.inf, np.float32)
    for band in range(len(bands)):
        left = margins[:, 0, max(band - 1, 0) : band + 2].min(axis=1)
        np.minimum(gaps, margins[:, 1, band, None] + left, out=gaps)
    clearance = min(_CLEARANCE, gaps[-1, -1])
    needed = clearance - gaps[:-1, :-1]
    # A near miss was the designer's choice. Only real collisions are pushed apart.
    needed[(needed > 0) & (needed < clearance + _SMALLEST)] = 0
    return np.clip(needed, values, _LOOSEST)
