"""How far apart the letters of a picture stand. Lengths are in font units."""

from dataclasses import dataclass
from typing import NamedTuple


class Span(NamedTuple):
    """Some of a line's text, from the left edge of its first letter's ink to its last's right."""

    text: str
    width: float


@dataclass(frozen=True)
class Spacing:
    """Empty where nothing was measured.

    Attributes:
        words: Runs of letters with no space in them.
        breaks: The two letters on either side of a space, and that space.
        pitch: The advance of every character, if the lettering is monospaced.
    """

    words: tuple[Span, ...] = ()
    breaks: tuple[Span, ...] = ()
    pitch: float | None = None

    def __add__(self, other: "Spacing") -> "Spacing":
        return Spacing(
            self.words + other.words, self.breaks + other.breaks, self.pitch or other.pitch
        )
