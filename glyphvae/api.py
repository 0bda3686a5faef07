"""The Python interface. A model is loaded only once the input is known to be good."""

from collections.abc import Iterable
from pathlib import Path

from glyphvae.completion.controls import UNCHANGED, Controls
from glyphvae.completion.design import Design
from glyphvae.completion.pipeline import finish, finish_family
from glyphvae.completion.result import Completion
from glyphvae.errors import InputError
from glyphvae.model import generators
from glyphvae.sources import reading


def complete(
    source: str | Path,
    text: str | None = None,
    *,
    font: str | int | None = None,
    name: str | None = None,
    seed: int | None = None,
    controls: Controls = UNCHANGED,
    scripts: Iterable[str] = (),
    model: str | Path | None = None,
) -> Completion:
    """Draws the characters that a few letters lack. docs/inputs.md describes the sources.

    Args:
        source: A font file, a PDF, a UFO, a picture of lettering, a photo of a filled-in
            template, a Capitals64 strip, or a folder with one picture or SVG a character.
        text: What a picture of lettering says.
        font: Which of a PDF's or a collection's fonts, by its name or number in `fonts_in`.
        name: The family's name; by default the source's.
        seed: Asks for another plausible design, the same one for the same seed.
        controls: Bolder, wider or more slanted. The given letters are then redrawn too.
        scripts: Such as ["cyrillic", "greek"], beside Latin and those that the source has begun.
        model: A .keras file or a training folder; by default the shipped model.

    Raises:
        InputError: With one line that names the file and the cause.
    """
    file = generators.inspect(model)
    start = reading.read(Path(source), file.sight, text, font)
    result = finish(file, start, _design(controls, seed, scripts), name)
    if not (result.added or start.own or controls != UNCHANGED):
        has = "the 65,535 glyphs that one can hold" if result.font.is_full else "every character"
        raise InputError(f"{source}: nothing to add; the font already has {has}")
    return result


def complete_family(
    source: str | Path,
    text: str | None = None,
    *,
    font: str | int | None = None,
    name: str | None = None,
    seed: int | None = None,
    controls: Controls = UNCHANGED,
    scripts: Iterable[str] = (),
    model: str | Path | None = None,
) -> dict[str, Completion]:
    """What `complete` gives as "Regular", linked with a "Bold", "Italic" and "Bold Italic"."""
    file = generators.inspect(model)
    start = reading.read(Path(source), file.sight, text, font)
    return finish_family(file, start, _design(controls, seed, scripts), name)


def _design(controls: Controls, seed: int | None, scripts: Iterable[str]) -> Design:
    names = scripts.split(",") if isinstance(scripts, str) else scripts
    return Design(controls, seed=seed, scripts=tuple(n.strip().lower() for n in names if n.strip()))
