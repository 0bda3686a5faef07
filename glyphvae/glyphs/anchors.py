"""Where combining marks attach, and which forms letters and marks take when they meet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

# Points in font units by name. A mark's "_top" is laid on the "top" of the glyph before it.
Anchors = Mapping[str, tuple[int, int]]
TOP, BOTTOM, CEDILLA, OGONEK, HORN = "top", "bottom", "cedilla", "ogonek", "horn"
# For the apostrophe that a caron becomes on ď.
TOP_RIGHT = "topright"


class Swap(NamedTuple):
    """Replaces `glyphs` that come `after` one of some glyphs, or `before` one.

    Marks that do not attach by "_top" are looked past, so that a dot below changes nothing.
    """

    glyphs: Mapping[str, str]
    after: tuple[str, ...] = ()
    before: tuple[str, ...] = ()


@dataclass(frozen=True)
class Attachment:
    """Glyphs go by the keys of additions: a character, or a name if there is none.

    Attributes:
        anchors: Of letters and marks, the source's own included. A mark has one anchor that begins
            with "_", and the same without it if further marks stack on it.
        swaps: To be applied in this order, before marks are placed.
    """

    anchors: Mapping[str, Anchors] = field(default_factory=dict)
    swaps: tuple[Swap, ...] = ()

    @property
    def marks(self) -> list[str]:
        return [key for key, own in self.anchors.items() if any(n[0] == "_" for n in own)]
