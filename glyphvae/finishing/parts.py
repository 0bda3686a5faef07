"""The glyphs at hand, stood upright so that others can be built from them."""

from collections.abc import Mapping
from functools import cached_property

import pathops
from pathops import Path

from glyphvae.finishing.style import Style
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import (
    Box,
    box,
    merged,
    moved,
    rectangle,
    scaled,
    slanted,
    without_strays,
)


class MissingPart(LookupError):
    """A glyph cannot be built, because the font lacks one that it is built from."""


class Parts:
    """`parts[char]` is a character's path with the slant taken out, and without overlaps.

    `given` are the characters that the user drew.
    """

    def __init__(self, outlines: Mapping[str, Outline], given: set[str], style: Style) -> None:
        self.outlines, self.given, self.style = dict(outlines), given, style
        self._merged: dict[str, Path] = {}

    def __contains__(self, char: str) -> bool:
        return char in self.outlines

    def __getitem__(self, char: str) -> Path:
        if char not in self._merged:
            self._merged[char] = merged(self.upright(char))
        return self._merged[char]

    def upright(self, char: str) -> Path:
        """Enough for measuring. In a textured letter, removing overlaps is slow."""
        return slanted(without_strays(self.outline(char).path), -self.style.slant)

    def outline(self, char: str) -> Outline:
        if char not in self.outlines:
            raise MissingPart(char)
        return self.outlines[char]

    def box(self, char: str) -> Box:
        return box(self.upright(char))

    def advance(self, char: str) -> float:
        return self.outline(char).advance

    def finish(self, path: Path, advance: float) -> Outline:
        """Leans a merged, upright drawing like the font, and fits it to a monospaced cell."""
        if pitch := self.style.pitch:
            squeeze = min(pitch / advance, 1)
            path = moved(path.transform(squeeze, 0, 0, 1), (pitch - squeeze * advance) / 2)
        return Outline(slanted(path, self.style.slant), pitch or round(advance))

    def spaced(self, path: Path, bearing: float) -> Outline:
        """Finishes a drawing with the same room on either side."""
        bounds = box(path)
        left = bearing - self.style.slant * self.style.x_height / 2
        return self.finish(moved(path, left - bounds.left), bounds.width + 2 * bearing)

    @cached_property
    def line(self) -> float:
        """The thickness of added strokes: a hyphen's, but lighter where the font is bold."""
        dash = next((self[char] for char in "–-" if char in self), None)
        thickness = dash.area / box(dash).width if dash else self.style.stem
        return min(thickness, 0.85 * self.style.stem, 0.14 * self.style.cap_height)

    def bar(self, left: float, right: float, middle: float) -> Path:
        """A level stroke, cut from a dash where there is one so that it has the font's texture."""
        dash = next((self[char] for char in "-–" if char in self), rectangle(0, 0, 4, 1))
        bounds = box(dash)
        height = min(self.line * bounds.width * bounds.height / dash.area, 2 * self.line)
        path = scaled(dash, (right - left) / bounds.width, height / bounds.height)
        return moved(path, (left + right) / 2 - bounds.centre, middle - bounds.middle)

    def stroke(self, skeleton: Path, thickness: float) -> Path:
        """The ink of an open path drawn at an even thickness, with square ends."""
        skeleton.stroke(thickness, pathops.LineCap.BUTT_CAP, pathops.LineJoin.MITER_JOIN, 4)
        skeleton.convertConicsToQuads()
        return merged(skeleton)

    def split_dot(self, char: str) -> tuple[Path, Path]:
        """The body and the dot or accent of a letter. That is empty if it is not loose."""
        body, dot = Path(), Path()
        floor = max(0.85 * self.style.x_height, 0.55 * self.box(char).top)
        for contour in self[char].contours:
            (dot if box(contour).bottom > floor else body).addPath(contour)
        return (body, dot) if len(body) else (dot, body)
