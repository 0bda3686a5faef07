"""The Python interface. TensorFlow starts only once the input is known to be good."""

from dataclasses import dataclass
from pathlib import Path

from glyphvae import steps
from glyphvae.errors import InputError
from glyphvae.fontfile.destination import check_picture, writing
from glyphvae.fontfile.font import Font
from glyphvae.sources import reading
from glyphvae.sources.source import Source

_LEAST_CERTAIN = 5


@dataclass(frozen=True)
class Completion:
    """A finished font.

    Attributes:
        given: The characters of the source that the model knows.
        added: The characters that the source lacked, composed ones included.
        least_certain: The letters and digits most worth drawing next, most doubtful first.
    """

    _font: Font
    _source: Source
    given: str
    added: str
    least_certain: str

    def save(self, path: str | Path) -> None:
        """Writes .ttf, .otf, .woff2, .woff or .ufo, or a folder for DIR/*.svg and DIR/*.png."""
        self._font.save(path)

    def specimen(self, path: str | Path) -> None:
        """Writes a PNG of the characters, the given ones in red, and some text."""
        self._font.specimen(path)

    @property
    def has_proof(self) -> bool:
        return self._source.proof is not None

    def proof(self, path: str | Path) -> None:
        """Writes a PNG of what was read as which character, for lettering or a template."""
        if self._source.proof is None:
            raise InputError(f"{self._source.path}: only lettering and templates have a proof")
        with writing(check_picture(path, self._source.path, "a proof")) as draft:
            self._source.proof.save(draft, "PNG")


def complete(
    source: str | Path,
    text: str | None = None,
    *,
    name: str | None = None,
    seed: int | None = None,
    model: str | Path | None = None,
) -> Completion:
    """Draws the characters that a few letters lack. docs/inputs.md describes the sources.

    Args:
        source: A font file, a UFO, a picture of lettering, a photo of a filled-in template, a
            Capitals64 strip, or a folder with one picture or SVG a character.
        text: What a picture of lettering says.
        name: The family's name; by default the source's.
        seed: Asks for another plausible design, the same one for the same seed.
        model: A .keras file or a training folder; by default the shipped model.

    Raises:
        InputError: With one line that names the file and the cause.
    """
    file = steps.inspect_model(model)
    start = reading.read(Path(source), file.charset, text)
    wanted = steps.wanted(start, file.charset)
    made, doubts = steps.draw(file, start.glyphs, wanted, seed) if wanted else ({}, {})
    font = steps.build_font(start, made, name)
    given = "".join(start.glyphs)
    drawable = (char for char in doubts if char.isalnum() and char not in "ÆØßæøı" + given)
    doubtful = sorted(drawable, key=doubts.__getitem__, reverse=True)[:_LEAST_CERTAIN]
    return Completion(font, start, given, font.added, "".join(doubtful))
