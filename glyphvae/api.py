"""The Python interface. A model is loaded only once the input is known to be good."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from glyphvae.completion import report
from glyphvae.completion.controls import UNCHANGED, Controls
from glyphvae.completion.design import Design
from glyphvae.completion.pipeline import finish, finish_family, finish_variable
from glyphvae.completion.result import Completion
from glyphvae.completion.varying import VariableCompletion
from glyphvae.errors import InputError
from glyphvae.model import generators
from glyphvae.sources import reading
from glyphvae.sources.pictures.choices import Choices
from glyphvae.sources.source import Sight, Source


def complete(
    source: str | Path | Sequence[str | Path],
    text: str | Sequence[str | None] | None = None,
    *,
    keep: str = "",
    drop: str = "",
    crop: Sequence[float] = (),
    font: str | int | None = None,
    name: str | None = None,
    seed: int | None = None,
    controls: Controls = UNCHANGED,
    oblique: bool = False,
    scripts: Iterable[str] = (),
    languages: Iterable[str] = (),
    characters: str = "",
    model: str | Path | None = None,
) -> Completion:
    """Draws the characters that a few letters lack. docs/inputs.md describes the sources.

    Args:
        source: A font file, a PDF, a UFO, a picture of lettering, a photo of a filled-in
            template, a Capitals64 strip, or a folder with one picture or SVG a character.
            A list of pictures makes one font.
        text: What a picture of lettering says, or a list with a text or None for each picture.
            Without it the picture is read, and `Completion.notes` says as what.
        keep, drop: Characters to take from a picture though in doubt, or to draw anew though sure.
        crop: The left, top, right and bottom of the part of a picture to read, in percent.
        font: Which of a PDF's or a collection's fonts, by its name or number in `fonts_in`.
        name: The family's name; by default the source's.
        seed: Asks for another plausible design, the same one for the same seed.
        controls: Bolder, wider or more slanted. The given letters then change too.
        oblique: Makes a slanted serif face keep its roman forms, instead of turning cursive.
        scripts: Such as ["cyrillic", "greek"], beside Latin and those that the source has begun.
        languages: Such as ["vi", "Ukrainian"], in place of the usual characters beyond code page
            1252. With "default" among them, those are kept.
        characters: More beside the languages' or, without any, all that the font is to have.
        model: A .keras file or a training folder; by default the shipped model.

    Raises:
        InputError: With one line that names the file and the cause.
    """
    file = generators.inspect(model)
    design = _design(controls, oblique, seed, scripts, languages, characters)
    start = _read(source, file.sight, text, font, Choices(keep, drop, crop))
    result = finish(file, start, design, name)
    if not (result.added or start.own or controls != UNCHANGED):
        has = "the 65,535 glyphs that one can hold" if result.font.is_full else "every character"
        lacks = report.missing_lines(result.missing, ())
        why = f". {lacks[0]}" if lacks else f"; the font already has {has}"
        raise InputError(f"{start.path}: nothing to add{why}")
    return result


def complete_family(
    source: str | Path | Sequence[str | Path],
    text: str | Sequence[str | None] | None = None,
    *,
    keep: str = "",
    drop: str = "",
    crop: Sequence[float] = (),
    font: str | int | None = None,
    name: str | None = None,
    seed: int | None = None,
    controls: Controls = UNCHANGED,
    oblique: bool = False,
    scripts: Iterable[str] = (),
    languages: Iterable[str] = (),
    characters: str = "",
    model: str | Path | None = None,
) -> dict[str, Completion]:
    """What `complete` gives as "Regular", linked with a "Bold", "Italic" and "Bold Italic"."""
    file = generators.inspect(model)
    design = _design(controls, oblique, seed, scripts, languages, characters)
    start = _read(source, file.sight, text, font, Choices(keep, drop, crop))
    return finish_family(file, start, design, name)


def complete_variable(
    source: str | Path | Sequence[str | Path],
    text: str | Sequence[str | None] | None = None,
    *,
    keep: str = "",
    drop: str = "",
    crop: Sequence[float] = (),
    font: str | int | None = None,
    name: str | None = None,
    seed: int | None = None,
    controls: Controls = UNCHANGED,
    oblique: bool = False,
    scripts: Iterable[str] = (),
    languages: Iterable[str] = (),
    characters: str = "",
    model: str | Path | None = None,
) -> VariableCompletion:
    """What `complete` gives, as the default of a font with a weight axis from Light to Bold."""
    file = generators.inspect(model)
    design = _design(controls, oblique, seed, scripts, languages, characters)
    start = _read(source, file.sight, text, font, Choices(keep, drop, crop))
    return finish_variable(file, start, design, name)


def _read(
    source: str | Path | Sequence[str | Path],
    sight: Sight,
    text: str | Sequence[str | None] | None,
    font: str | int | None,
    choices: Choices,
) -> Source:
    paths = [Path(one) for one in ([source] if isinstance(source, str | PathLike) else source)]
    texts = [text] * len(paths) if text is None else [text] if isinstance(text, str) else text
    if len(paths) == len(texts) == 1:
        return reading.read(paths[0], sight, texts[0], font, choices)
    return reading.read_together(paths, sight, texts, choices)


def _design(
    controls: Controls,
    oblique: bool,
    seed: int | None,
    scripts: Iterable[str],
    languages: Iterable[str],
    characters: str,
) -> Design:
    return Design(
        controls,
        seed=seed,
        scripts=_names(scripts),
        oblique=oblique,
        languages=_names(languages),
        characters=characters,
    )


def _names(listed: Iterable[str]) -> tuple[str, ...]:
    names = listed.split(",") if isinstance(listed, str) else listed
    return tuple(name.strip().lower() for name in names if name.strip())
