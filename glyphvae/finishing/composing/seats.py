"""The anchors of a letter, measured on its outline."""

import unicodedata

import numpy as np

from glyphvae.finishing.composing.parts import Parts
from glyphvae.finishing.style import Style
from glyphvae.glyphs import accented
from glyphvae.glyphs.anchors import BOTTOM, CEDILLA, HORN, OGONEK, TOP, TOP_RIGHT, Anchors
from glyphvae.glyphs.scripts import CYRILLIC, GREEK, LATIN, TWINS, script_of
from glyphvae.glyphs.shapes import Box, Point, edges, span

DOTTED_CIRCLE = "◌"
# An accent on another stands this share of the usual gap nearer.
NESTLING = 0.6
_OVER_THE_STEM = "JLbdfhijkltıȷłιɩ"
_VOWELS = "AEIOUYaeiouyıÆæØøŒœƏəƎǝƐɛƆɔƗɨɄʉ" + DOTTED_CIRCLE
_HORNED = "OUou" + DOTTED_CIRCLE
_NEAR_THE_BASELINE = np.linspace(-0.15, 0.3, 46)  # In x-heights.


def takes_marks(char: str) -> bool:
    is_letter = unicodedata.category(char) in ("Lu", "Ll") and char != "µ"
    return char == DOTTED_CIRCLE or (is_letter and script_of(char) in (LATIN, CYRILLIC, GREEK))


def leant(points: dict[str, Point], style: Style) -> Anchors:
    """Upright points, where they are in the font."""
    return {name: (round(x + style.slant * y), round(y)) for name, (x, y) in points.items()}


def measure(parts: Parts, char: str, gap: float) -> Anchors:
    """`gap` is the room between a small letter and its accent."""
    letter = _Letter(parts, char, gap)
    points = {TOP: letter.top(), BOTTOM: letter.bottom()}
    if script_of(letter.plain) in (LATIN, None) or letter.plain in "Зз":
        points[CEDILLA] = letter.foot, letter.underside(letter.foot)
    if letter.plain in _VOWELS:
        points[OGONEK] = letter.ogonek()
    if char in _HORNED:
        points[HORN] = letter.horn()
    if char in "dltL":
        points[TOP_RIGHT] = letter.top_right()
    return leant(points, parts.style)


class _Letter:
    """A letter's left and right edges. It may be accented, if the designer drew it so."""

    def __init__(self, parts: Parts, char: str, gap: float) -> None:
        self._parts, self._char, self._gap, self._style = parts, char, gap, parts.style
        first, *self._marks = list(unicodedata.normalize("NFD", char))
        self.plain, self._box = TWINS.get(first, first), parts.box(char)
        self._zone = self._style.cap_height if char.isupper() else self._style.x_height
        whole = np.linspace(self._box.bottom, self._box.top, 48)
        self._heights = np.append(_NEAR_THE_BASELINE * self._style.x_height, whole)
        self._left, self._right = edges(parts.upright(char), self._heights)
        self.foot = self._between(0, 0.12 * self._style.x_height).centre

    def _between(self, bottom: float, top: float) -> Box:
        within = (bottom <= self._heights) & (self._heights <= top) & (self._left <= self._right)
        if not within.any():
            return self._box
        return Box(self._left[within].min(), bottom, self._right[within].max(), top)

    def top(self) -> Point:
        top = self._box.top
        if any(map(accented.is_above, self._marks)):
            crown = self._between(self._zone + 0.5 * self._gap, top)
            return crown.centre, top - NESTLING * self._gap
        if accented.HORN in self._marks:
            return self._between(0.2 * self._zone, 0.5 * self._zone).centre, self._zone
        # Round letters overshoot flat ones, but their accents have to line up.
        if abs(top - self._zone) < 0.5 * self._gap:
            top = self._zone
        if self.plain in "ij":
            return self._between(0.65 * self._zone, 0.8 * self._zone).centre, top
        if self.plain in "bdhkl" and top > 1.1 * self._zone:
            return self._between(0.8 * top, 0.86 * top).centre, top
        low, high = (0.65, 0.8) if self.plain in _OVER_THE_STEM else (0.25, 0.97)
        return self._between(low * top, high * top).centre, top

    def bottom(self) -> Point:
        depth = self._box.bottom
        if depth > -self._gap:
            return self.foot, 0
        if self.plain == "y" and not self._marks:
            beside = self._between(-0.8 * self._gap - self._style.stem, -0.3 * self._gap).right
            return beside + 0.6 * self._gap + 0.6 * self._style.stem, 0
        return self._between(depth, 0.5 * depth).centre, depth

    def underside(self, x: float) -> float:
        """How high a joined mark rises before it meets the letter."""
        near = slice(len(_NEAR_THE_BASELINE))
        meets = self._heights[near][(self._left[near] <= x) & (x <= self._right[near])]
        return float(meets[0]) if len(meets) else 0

    def ogonek(self) -> Point:
        """The right side of its neck goes here."""
        line, sole = self._parts.line, max(self._box.bottom, 0)
        if self.plain in "UOoØøƆɔ" + DOTTED_CIRCLE:
            x = self.foot + 0.12 * self._box.width + line / 2
        else:
            x = self._between(sole, sole + max(0.7 * line, 0.02 * self._zone)).right
        return x, self.underside(x - line / 2)

    def horn(self) -> Point:
        """The upper corner of its root goes here, just inside the stroke."""
        y = self._zone - 0.1 * self._style.x_height
        edge = span(self._parts.upright(self._char), y, y + 1).right
        if self._char in "Uu":
            # Not the end of a serif.
            stem = self._between(0.5 * self._zone, 0.6 * self._zone).right
            edge = float(np.clip(stem, edge - self._style.stem / 2, edge))
        return edge - 0.2 * self._parts.line, y

    def top_right(self) -> Point:
        """The upper left of an apostrophe's box goes here."""
        size, top = self._style.cap_height, self._box.top
        if self._char == "t":
            top = max(top + 0.08 * size, self._style.x_height + 0.33 * size)
        return self._between(top - 0.28 * size, top).right + 0.06 * size, top
