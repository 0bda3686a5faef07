"""What is where on a template's page. Pages are out there on paper, so none of this may move.

Lengths are in millimetres from the top left corner of the printed area.
"""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from glyphvae.errors import InputError

# Each letter near the start shows features that those before it lack.
STANDARD = "HandglovReSOskAtfGyMEpBQ2ibcrmuhjqwxzCDFIJKLNPTUVWXYZ013456789&?!.,-'@()"
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
AREA = 190, 256
DOTS_PER_MM = 12
MAX_PAGES, MAX_COPIES = 20, 4

MARKER = 12
MARKER_PLACES = [(x, y) for y in (0, AREA[1] - MARKER) for x in (0, AREA[0] - MARKER)]
# A page with a code has markers of its own, so that it is never taken for the standard page.
STANDARD_MARKERS, CODED_MARKERS = range(20, 24), range(24, 28)
CODE = 75.5, 216, 39  # Its left, top and side.

COLUMNS, WIDTH, HEIGHT, LABEL = 9, 21, 24, 4
GUIDES = CAP_LINE, X_LINE, BASELINE = 5.0, 8.5, 17.5
_CODED_BOXES = 7 * COLUMNS
_CODE_TEXT = re.compile(r"glyphvae (\d{1,2})/(\d{1,2}) ([1-9]) (\S+)")
_HINTS = {"capital": "CIOPSUVWXZ", "small": "clopsuvwxz", "digit": "01"}
_HINTS |= {"full stop": ".", "comma": ",", "hyphen": "-", "apostrophe": "'"}


class Box(NamedTuple):
    """A character, and the top left corner of a box for it."""

    char: str
    x: float
    y: float

    @property
    def hint(self) -> str:
        """A word to print beside a character that could be taken for another."""
        if self.char in STANDARD:
            return next((hint for hint, chars in _HINTS.items() if self.char in chars), "")
        if self.char.isupper() or self.char.islower():
            return "capital" if self.char.isupper() else "small"
        name = unicodedata.name(self.char, "").lower()
        name = re.sub(r"-pointing| quotation| mark$| sign$|.* letter |horizontal ", "", name)
        return textwrap.shorten(name, 17, placeholder="")


class Layout(NamedTuple):
    """One of `pages` pages, with `copies` boxes for each of its characters."""

    chars: str = STANDARD
    copies: int = 1
    number: int = 1
    pages: int = 1

    @property
    def is_standard(self) -> bool:
        return self == Layout()

    def boxes(self) -> Iterator[Box]:
        for index, char in enumerate(char for char in self.chars for _ in range(self.copies)):
            row, column = divmod(index, COLUMNS)
            yield Box(char, 0.5 + column * WIDTH, MARKER + 4 + LABEL + row * (HEIGHT + LABEL))

    def code(self) -> str:
        """What the page's QR code says. With it, a page is read without the others."""
        return f"glyphvae {self.number}/{self.pages} {self.copies} {self.chars}"

    @classmethod
    def from_code(cls, text: str) -> "Layout | None":
        found = _CODE_TEXT.fullmatch(text)
        if not found or len(found[4]) * int(found[3]) > _CODED_BOXES:
            return None
        is_sound = all(map(can_be_written, found[4]))
        return cls(found[4], int(found[3]), int(found[1]), int(found[2])) if is_sound else None


def paginated(chars: str, copies: int) -> list[Layout]:
    if (chars, copies) == (STANDARD, 1):
        return [Layout()]
    step = _CODED_BOXES // copies
    parts = [chars[start : start + step] for start in range(0, len(chars), step)]
    if len(parts) > MAX_PAGES:
        raise InputError(f"the template would have {len(parts)} pages; the limit is {MAX_PAGES}")
    return [Layout(part, copies, number, len(parts)) for number, part in enumerate(parts, 1)]


def can_be_written(char: str) -> bool:
    return unicodedata.category(char)[0] not in "CMZ"


def dots(*lengths: float) -> Any:
    return tuple(round(length * DOTS_PER_MM) for length in lengths)
