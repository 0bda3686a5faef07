"""Where `glyphvae complete` writes for each source. All of it is checked before any work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from glyphvae.completion.controls import FAMILY
from glyphvae.errors import InputError
from glyphvae.fontfile.destination import (
    DESIGN_SUFFIXES,
    FONT_SUFFIXES,
    check_destination,
    check_picture,
    check_unused,
)
from glyphvae.fontfile.variable.destination import (
    DESIGNSPACE,
    check_variable_destination,
    possible_masters,
)

_NAME = "{name}"


@dataclass(frozen=True)
class Outputs:
    """By style, the `fonts` to save and the files or folders (`places`) that they become."""

    fonts: dict[str, Path]
    places: dict[str, Path]
    pictures: dict[str, Path | None]
    is_variable: bool = False
    masters: tuple[Path, ...] = ()

    @property
    def paths(self) -> list[Path]:
        """All that may be written."""
        return [*self.places.values(), *self.masters, *filter(None, self.pictures.values())]


def fill(pattern: str, source: str) -> str:
    return pattern.replace(_NAME, Path(source).stem or Path(source).resolve().stem)


def grouped(sources: Sequence[str], out: str) -> list[list[str]]:
    """The sources of each font. Pictures that are bound for one place make one font."""
    if len(sources) > 1 and _NAME not in out:
        from glyphvae.sources.reading import is_picture_or_pdf

        if all(is_picture_or_pdf(Path(source)) for source in sources):
            return [list(sources)]
    return [[source] for source in sources]


def plan(
    sources: Sequence[str],
    out: str,
    pictures: Mapping[str, str | None],
    family: bool,
    force: bool = False,
    spared: Sequence[str] = (),
    variable: bool = False,
) -> list[Outputs]:
    """Refuses outputs that would replace each other, a source or, without `force`, anything."""
    variable |= Path(out).suffix.lower() == DESIGNSPACE
    if variable and family:
        raise InputError(
            "--family writes static fonts, and no variable font or designspace; for a variable "
            "italic, run the command again with --slant=11 and the same --name"
        )
    jobs = [_outputs(source, out, pictures, family, variable) for source in sources]
    read = {_identity(Path(source)) for source in (*sources, *spared)}
    written: dict[str, str] = {}
    for source, outputs in zip(sources, jobs, strict=True):
        for path in dict.fromkeys(outputs.paths):
            if path.exists() and _identity(path) in read:
                raise InputError(f"{path}: this is one of the sources; choose another place")
            # Many file systems ignore case.
            if (key := str(path.resolve()).casefold()) in written:
                raise InputError(
                    f"{path}: {written[key]} and {source} would both be written here; give "
                    f"sources different names and put {_NAME} in the path, as in full/{_NAME}.ttf"
                )
            written[key] = source
    for outputs in jobs:
        for path in outputs.paths:
            check_unused(path, force)
    return jobs


def _outputs(
    source: str, out: str, pictures: Mapping[str, str | None], family: bool, variable: bool
) -> Outputs:
    path = Path(fill(out, source))
    check = check_variable_destination if variable else check_destination
    place, suffix = check(path, source)
    fonts = {s: _member_path(path, place, s) for s in FAMILY} if family else {"Regular": path}
    checked = {}
    for kind, chosen in pictures.items():
        picture = (
            place.parent / f"{place.stem}-{kind}.png" if chosen is None else fill(chosen, source)
        )
        if kind == "proof" and Path(source).suffix.lower() in FONT_SUFFIXES + DESIGN_SUFFIXES:
            picture = ""
        checked[kind] = check_picture(picture, source, f"a {kind}") if picture else None
    places = {style: check(font, source)[0] for style, font in fonts.items()}
    masters = possible_masters(place) if suffix == DESIGNSPACE else []
    ufos = tuple(check_destination(ufo, source)[0] for ufo in masters)
    return Outputs(fonts, places, checked, variable, ufos)


def _member_path(path: Path, place: Path, style: str) -> Path:
    """`place` is the file or folder that `path` names, as in DIR/*.svg."""
    member = place.resolve().with_stem(f"{place.resolve().stem}-{style.replace(' ', '')}")
    return member / path.relative_to(place)


def _identity(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else None
