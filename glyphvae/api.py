"""The Python interface. TensorFlow starts only once the input is known to be good."""

from dataclasses import dataclass, replace
from pathlib import Path

from fontTools.ttLib import TTFont

from glyphvae import design, steps
from glyphvae.errors import InputError
from glyphvae.explore import manifold
from glyphvae.explore.controls import FAMILY, UNCHANGED, Controls
from glyphvae.fontfile import relatives
from glyphvae.fontfile.destination import check_picture, writing
from glyphvae.fontfile.font import Font
from glyphvae.fontfile.naming import check_name
from glyphvae.modelfile import ModelFile
from glyphvae.runtime import collector_paused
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

    def tables(self) -> TTFont:
        """A copy of the font, as fontTools sees it."""
        return self._font.tables()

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
    controls: Controls = UNCHANGED,
    model: str | Path | None = None,
) -> Completion:
    """Draws the characters that a few letters lack. docs/inputs.md describes the sources.

    Args:
        source: A font file, a UFO, a picture of lettering, a photo of a filled-in template, a
            Capitals64 strip, or a folder with one picture or SVG a character.
        text: What a picture of lettering says.
        name: The family's name; by default the source's.
        seed: Asks for another plausible design, the same one for the same seed.
        controls: Bolder, wider or more slanted. The given letters are then redrawn too.
        model: A .keras file or a training folder; by default the shipped model.

    Raises:
        InputError: With one line that names the file and the cause.
    """
    file = steps.inspect_model(model)
    start = reading.read(Path(source), file.charset, text)
    font = finish(file, start, design.Design(controls, seed=seed), name)
    if not (font.added or start.own or controls != UNCHANGED):
        raise InputError(f"{source}: nothing to add; the font already has every character")
    return font


def complete_family(
    source: str | Path,
    text: str | None = None,
    *,
    name: str | None = None,
    seed: int | None = None,
    controls: Controls = UNCHANGED,
    model: str | Path | None = None,
) -> dict[str, Completion]:
    """What `complete` gives as "Regular", linked with a "Bold", "Italic" and "Bold Italic"."""
    file = steps.inspect_model(model)
    start = reading.read(Path(source), file.charset, text)
    return finish_family(file, start, design.Design(controls, seed=seed), name)


def finish_family(
    file: ModelFile, start: Source, plan: design.Design, name: str | None, chars: str | None = None
) -> dict[str, Completion]:
    """`finish` for each of the four linked styles."""
    manifold.require(file, FAMILY["Bold Italic"])
    members = {}
    for style, change in FAMILY.items():
        members[style] = finish(
            file, start, replace(plan, controls=plan.controls + change), name, chars
        )
    linked = relatives.linked({style: member._font for style, member in members.items()})
    return {style: replace(members[style], _font=font) for style, font in linked.items()}


@collector_paused()
def finish(
    file: ModelFile, start: Source, plan: design.Design, name: str | None, chars: str | None = None
) -> Completion:
    """Completes a source that has been read. `chars` limits what is drawn."""
    name = None if name is None else check_name(name)
    made, doubts = design.draw(file, start, plan, chars)
    font = design.build_font(start, made, plan, name)
    given = "".join(start.glyphs)
    drawable = (char for char in doubts if char.isalnum() and char not in "ÆØßæøı" + given)
    doubtful = sorted(drawable, key=doubts.__getitem__, reverse=True)[:_LEAST_CERTAIN]
    return Completion(font, start, given, font.added, "".join(doubtful))
