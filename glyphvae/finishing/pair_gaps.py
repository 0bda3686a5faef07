"""How far apart two glyphs look, and how near their ink comes.

Two glyphs look as far apart as a soft minimum of the gaps between them, taken over all heights.
Side bearings already make every glyph look right beside a straight letter such as H. So a pair
is kerned only by how much looser it is than its two halves are against that letter.
"""

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from glyphvae.finishing.style import Style
from glyphvae.glyphs.outline import Addition, Outline
from glyphvae.glyphs.scripts import script_of
from glyphvae.glyphs.shapes import edges, rectangle, slanted

# Lengths are in cap heights.
CLEARANCE = 0.04
_SAMPLES_PER_BAND = 4
_HEIGHTS = np.linspace(-0.55, 1.65, 55 * _SAMPLES_PER_BAND)
_SOFTNESS = 0.12  # The width of the soft minimum.
_REACH = 1.5  # How fast the presence of ink fades above and below it.
_DEPTH = 0.45  # A hollow deeper than this looks no emptier.
_TOLERANCE = 0.02  # An excess this small is the ordinary rhythm of text.
_GAIN = 0.9  # The share of the excess that is taken out.
_TIGHTEST, _LOOSEST = -0.2, 0.16
_NEAR_MISS = 0.02
_STRAIGHT, _WALL = "HНΗNnнп", "|"
# In ems. Nobody sees a finer step, or a smaller value.
_STEP, _SMALLEST = 0.005, 0.015


class Gaps(NamedTuple):
    """Matrices of first × second glyph, in font units.

    Attributes:
        optical: The kerning that makes a pair look even.
        clear: The least kerning that keeps its ink apart.
        tightest: The same, but that a near miss is left as it is.
        hollows: By glyph, left or right side and height, how far the ink looks set back.
    """

    optical: np.ndarray
    clear: np.ndarray
    tightest: np.ndarray
    hollows: np.ndarray

    @property
    def wanted(self) -> np.ndarray:
        return np.maximum(self.optical, self.tightest)


def optical_kerning(outlines: Mapping[str, Outline], style: Style) -> np.ndarray:
    """Each pair's kerning by itself, before glyphs are grouped."""
    whole = {char: Addition(outline) for char, outline in outlines.items()}
    wanted = rounded(measure_gaps(list(outlines), whole, style, {}).wanted, style)
    return wanted * kernable(list(outlines), style)


def kernable(chars: Sequence[str], style: Style) -> np.ndarray:
    """All pairs but two digits, letters of two scripts, and letters that join."""
    is_digit, is_small = (
        np.array([*map(test, chars)], bool) for test in (str.isdecimal, str.islower)
    )
    names, scripts = np.unique([script_of(char) or "" for char in chars], return_inverse=True)
    is_shared = names[scripts] == ""
    pairs = (scripts[:, None] == scripts) | is_shared[:, None] | is_shared
    pairs &= ~np.outer(is_digit, is_digit)
    return pairs & ~np.outer(~is_shared, is_small) if style.joined else pairs


def rounded(values: np.ndarray, style: Style, up: bool = False) -> np.ndarray:
    """To whole steps, with no tiny values."""
    steps, least = values / (_STEP * style.units_per_em), round(_SMALLEST / _STEP)
    steps = np.ceil(steps) if up else np.rint(steps)
    steps = np.where(abs(steps) < least, least * (steps > 0) * up, steps)
    return np.rint(steps * _STEP * style.units_per_em).astype(int)


def measure_gaps(
    chars: Sequence[str],
    glyphs: Mapping[str, Addition],
    style: Style,
    alternates: Mapping[str, Sequence[Outline]],
) -> Gaps:
    """`glyphs` has the characters and their components. `alternates` need room as well."""
    wall = Outline(slanted(rectangle(0, 0, style.stem, style.cap_height), style.slant), style.stem)
    straight = next((char for char in _STRAIGHT if char in chars), _WALL)
    margins = _margins([*chars, straight], {**glyphs, _WALL: Addition(wall)}, style)

    bands = _HEIGHTS[::_SAMPLES_PER_BAND].astype(np.float32)
    felt = np.full(margins.shape, _DEPTH, np.float32)
    for band, height in enumerate(bands):
        np.minimum(felt, margins[:, :, band, None] + _REACH * abs(bands - height), out=felt)
    felt = np.maximum(felt, -_DEPTH)
    for place, char in enumerate(chars):
        for other in alternates.get(char, ()):
            own = _margins([char], {char: Addition(other)}, style)[0]
            np.minimum(margins[place], own, out=margins[place])
    hollows = (felt - felt.min(axis=2, keepdims=True))[:-1]
    return Gaps(*(style.cap_height * m for m in (_optical(felt), *_floors(margins), hollows)))


def _margins(chars: Sequence[str], glyphs: Mapping[str, Addition], style: Style) -> np.ndarray:
    """The room to the left and to the right of each glyph's ink, in each band of height."""

    # Most glyphs are a letter and a mark, and each of those need be measured only once.
    @functools.cache
    def reach(key: str, y: int) -> np.ndarray:
        upright = slanted(glyphs[key].outline.path, -style.slant)
        left, right = edges(upright, _HEIGHTS * style.cap_height - y)
        return np.stack([left, -right]).reshape(2, -1, _SAMPLES_PER_BAND).min(axis=2)

    parts = [glyphs[char].components or [(char, 0, 0)] for char in chars]
    counts, placed = [*map(len, parts)], [part for each in parts for part in each]
    lefts = np.array([x + style.slant * (style.x_height / 2 - y) for _, x, y in placed])
    rights = np.repeat([glyphs[char].outline.advance for char in chars], counts) - lefts
    sides = np.array([reach(key, y) for key, _, y in placed]) + np.c_[lefts, rights][..., None]
    margins = np.minimum.reduceat(sides, np.cumsum(counts) - counts)
    return (margins / style.cap_height).astype(np.float32)


def _optical(felt: np.ndarray) -> np.ndarray:
    """The last glyph is the straight one."""
    # The exponential of a sum of two margins factorises, so all pairs are one matrix product.
    nearness = np.exp(-felt / _SOFTNESS)
    apart = -_SOFTNESS * np.log(np.einsum("ab,cb->ac", nearness[:, 1], nearness[:, 0]))
    excess = apart[:-1, :-1] - apart[:-1, -1:] - apart[-1:, :-1] + apart[-1, -1]
    return np.clip(-_GAIN * (excess - _TOLERANCE), _TIGHTEST, 0)


def _floors(margins: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ink is kept apart, as far as the font's straight letters keep it apart themselves."""
    gaps = np.full((len(margins), len(margins)), np.inf, np.float32)
    for band in range(margins.shape[2]):
        left = margins[:, 0, max(band - 1, 0) : band + 2].min(axis=1)
        inked = np.flatnonzero(np.isfinite(margins[:, 1, band]))
        gaps[inked] = np.minimum(gaps[inked], margins[inked, 1, band, None] + left)
    clearance = min(CLEARANCE, gaps[-1, -1])
    needed = np.clip(clearance - gaps[:-1, :-1], -1, _LOOSEST)
    # A near miss was the designer's choice. Only real collisions are pushed apart.
    return needed, np.where((needed > 0) & (needed < clearance + _NEAR_MISS), 0, needed)
