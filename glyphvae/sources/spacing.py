"""How far apart the letters of a picture stand. Lengths are in font units."""

from dataclasses import dataclass
from typing import NamedTuple


class Gap(NamedTuple):
    """The room between the boxes of two neighbours' ink; negative where they overlap."""

    before: str
    after: str
    width: float


@dataclass(frozen=True)
class Spacing:
    """Empty where nothing was measured.

    Attributes:
        letters: The gaps within words.
        words: The gaps that hold a space.
        pitch: The advance of every character, if the lettering is monospaced.
    """

    letters: tuple[Gap, ...] = ()
    words: tuple[Gap, ...] = ()
    pitch: float | None = None

    def __add__(self, other: "Spacing") -> "Spacing":
        return Spacing(
            self.letters + other.letters, self.words + other.words, self.pitch or other.pitch
        )
