"""A designer's source, as it is handed from reading to saving. Nothing heavy is imported."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ufoLib2 import Font

    from glyphvae.sources.fonts.composites import Uses

UFO_SUFFIXES, GLYPHS_SUFFIXES = (".ufo", ".ufoz"), (".glyphs", ".glyphspackage")


@dataclass(frozen=True)
class Draft:
    """Glyphs go by their names in `compiled`, which may be production names.

    Attributes:
        masters: Each master as it was read, by its id. The first is the one that is completed.
        compiled: That master as a font file.
        names: What the source calls each glyph.
        waiting: The glyphs that are built on empty ones.
        undrawn: Those that belong in no font file unless they are filled: empty letters, unexported
            glyphs, and ones that only the features name.
    """

    path: Path
    masters: dict[str, "Font"]
    compiled: bytes
    names: dict[str, str]
    waiting: "Uses"
    undrawn: frozenset[str]
    notes: tuple[str, ...]

    @property
    def master(self) -> "Font":
        return next(iter(self.masters.values()))

    @property
    def is_ufo(self) -> bool:
        return self.path.suffix.lower() in UFO_SUFFIXES
