"""Where a variable font may be saved. Nothing heavy is imported."""

from pathlib import Path

from glyphvae.errors import InputError
from glyphvae.files import at_home
from glyphvae.fontfile.destination import FONT_SUFFIXES, Sources, check_writable

DESIGNSPACE = ".designspace"
_WEIGHTS = (
    "Thin",
    "ExtraLight",
    "Light",
    "Regular",
    "Medium",
    "SemiBold",
    "Bold",
    "ExtraBold",
    "Black",
)


def check_variable_destination(path: str | Path, source: Sources = None) -> tuple[Path, str]:
    """Returns the file that would be written, and its format as a lower-case suffix."""
    path, suffixes = at_home(path), (*FONT_SUFFIXES, DESIGNSPACE)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: a variable font's name ends in {', '.join(suffixes)}")
    check_writable(path, source)
    return path, path.suffix.lower()


def master_path(designspace: Path, weight: int) -> Path:
    return designspace.with_name(f"{designspace.stem}-{_WEIGHTS[round(weight / 100) - 1]}.ufo")


def possible_masters(designspace: Path) -> list[Path]:
    """Which of these are written depends on the source's own weight."""
    return [master_path(designspace, weight) for weight in range(100, 1000, 100)]
