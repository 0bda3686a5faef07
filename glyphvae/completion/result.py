"""What completion returns."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fontTools.ttLib import TTFont

from glyphvae.completion import report
from glyphvae.completion.repertoire import Repertoire
from glyphvae.errors import InputError
from glyphvae.fontfile import original
from glyphvae.fontfile.destination import check_picture, writing
from glyphvae.fontfile.font import Font
from glyphvae.glyphs.languages import set_by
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
    repertoire: Repertoire = Repertoire()

    @cached_property
    def _characters(self) -> set[str]:
        return set(original.characters(self.tables()))

    @cached_property
    def languages(self) -> tuple[str, ...]:
        """The English names of those that the font sets, the most spoken first."""
        return tuple(dict.fromkeys(language.name for language in set_by(self._characters)))

    @property
    def missing(self) -> str:
        """The characters that were asked for, alone or by language, and could not be made."""
        return "".join(char for char in self.repertoire.asked if char not in self._characters)

    @property
    def notes(self) -> list[str]:
        """What the user should know: how the source was read, and what is not kept or made."""
        unset = [name for name in self.repertoire.languages if name not in self.languages]
        return [*self.source.notes, *self.font.notes, *report.missing_lines(self.missing, unset)]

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
