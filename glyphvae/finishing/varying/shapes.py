"""A font's glyphs as a file holds them: points, and references to other glyphs."""

from collections.abc import Mapping
from typing import NamedTuple

import pathops
from fontTools.misc.transform import Transform

from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.points import Points
from glyphvae.glyphs.shapes import together


class Part(NamedTuple):
    name: str
    transform: Transform


class Shape(NamedTuple):
    """Parts whose `anchors` meet are attached there."""

    points: Points
    parts: tuple[Part, ...] = ()
    anchors: tuple[tuple[float, float], ...] = ()


class Shapes:
    """Glyphs by name, with the name of each character's."""

    def __init__(self, glyphs: Mapping[str, Shape], names: Mapping[str, str]) -> None:
        self.glyphs, self.names = glyphs, names
        self._outlines: dict[str, Outline] = {}

    def outline(self, name: str) -> Outline:
        """With its parts drawn in."""
        if name not in self._outlines:
            points, parts, _ = self.glyphs[name]
            paths = [self.placed(part) for part in parts]
            self._outlines[name] = Outline(together(points.outline.path, *paths), points.advance)
        return self._outlines[name]

    def placed(self, part: Part) -> pathops.Path:
        return self.outline(part.name).path.transform(*part.transform)
