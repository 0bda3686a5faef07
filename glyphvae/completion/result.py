"""What completion returns."""

from dataclasses import dataclass
from pathlib import Path

from fontTools.ttLib import TTFont

from glyphvae.errors import InputError
from glyphvae.fontfile.destination import check_picture, writing
from glyphvae.fontfile.font import Font
from glyphvae.sources.source import Source


@dataclass(frozen=True)
class Completion:
    """A finished font.

    Attributes:
        given: The characters of the source that the model knows.
        added: The characters that the source lacked, composed ones included.
        least_certain: The letters and digits most worth drawing next, most doubtful first.
    """

    font: Font
    source: Source
    given: str
    added: str
    least_certain: str

    @property
    def notes(self) -> list[str]:
        """What the user should know: how the source was read, and what could not be kept."""
        return [*self.source.notes, *self.font.notes]

    def save(self, path: str | Path) -> list[str]:
        """Writes the format that the path names, and returns what that format could not keep."""
        return self.font.save(path)

    def specimen(self, path: str | Path) -> None:
        """Writes a PNG of the characters, the given ones in red, and some text."""
        self.font.specimen(path)

    def tables(self) -> TTFont:
        """A copy of the font, as fontTools sees it."""
        return self.font.tables()

    @property
    def has_proof(self) -> bool:
        return self.source.proof is not None

    def proof(self, path: str | Path) -> None:
        """Writes a PNG of what was read as which character, for lettering or a template."""
        if self.source.proof is None:
            raise InputError(f"{self.source.path}: only lettering and templates have a proof")
        with writing(check_picture(path, self.source.paths, "a proof")) as draft:
            self.source.proof.save(draft, "PNG")
