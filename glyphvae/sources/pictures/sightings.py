"""The proof as data: where each letter stands in a picture, and what became of it."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from PIL import Image

from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.outline import Outline

DROPPED = "was dropped"

Corners: TypeAlias = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Sighting:
    """One instance of a character.

    Attributes:
        corners: Four, clockwise from the letter's top left, in percent of the whole picture.
        why: Why it was left out, as it would follow "it"; empty if it is sound.
        drawing: What the source took from it, if anything.
        is_insisted: The user asked for this very instance.
    """

    char: str
    corners: Corners
    why: str = ""
    drawing: Glyph | Outline | None = field(default=None, compare=False, repr=False)
    is_insisted: bool = False

    @property
    def state(self) -> Literal["kept", "spare", "left out"]:
        return "left out" if self.why else "spare" if self.drawing is None else "kept"

    @property
    def middle(self) -> tuple[float, float]:
        x, y = np.mean(self.corners, axis=0).tolist()
        return x, y


class Proof(NamedTuple):
    """One page of a file, and the letters that were found on it.

    Attributes:
        page: Counted from 0.
        jpeg: The whole page as a viewer shows it, reduced to the size of a screen.
        text: What the page seems to say, whatever was typed for it.
    """

    path: Path
    page: int
    jpeg: bytes
    text: str = ""
    letters: tuple[Sighting, ...] = ()

    @property
    def picture(self) -> Image.Image:
        return Image.open(io.BytesIO(self.jpeg))

    def redrawn(self, drawings: Mapping[int, Glyph | Outline]) -> "Proof":
        """With each drawing replaced, by its `id`. A letter that gets none becomes spare."""
        letters = (replace(one, drawing=drawings.get(id(one.drawing))) for one in self.letters)
        return self._replace(letters=tuple(letters))
