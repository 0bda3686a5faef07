"""What listing a file's fonts gives."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from glyphvae.sources.fonts.programs import Program
from glyphvae.sources.fonts.wrapping import plain_name

NAMELESS = "does not say which glyph is which character"


@dataclass(frozen=True)
class FoundFont:
    """One font in a file.

    Attributes:
        name: Unique in the file.
        problem: Why the font cannot be used, or empty.
        compile: Makes it a TTF or OTF with a Unicode character map.
    """

    name: str
    problem: str = ""
    compile: Callable[[], bytes] = field(default=bytes, repr=False, compare=False)
    # A collection can hold half a million glyphs, and choosing a member looks at none of them.
    _list_characters: Callable[[], str] = field(default=str, repr=False, compare=False)

    @functools.cached_property
    def characters(self) -> str:
        """Those that have ink."""
        return self._list_characters()


def found_in_file(
    path: Path, program: Program, glyphs: dict[str, int] | None, compile: Callable[[], bytes]
) -> FoundFont:
    """`glyphs` is None for a font that has a Unicode map."""

    def inked() -> str:
        mapped = glyphs or program.characters()
        return "".join(char for char in sorted(mapped) if program.has_ink(mapped[char]))

    name = plain_name(program.about().postscript_name or path.stem)
    if glyphs == {}:
        return FoundFont(name, f"{NAMELESS}; if it is from a PDF, give the PDF")
    return FoundFont(name, "", compile, inked)
