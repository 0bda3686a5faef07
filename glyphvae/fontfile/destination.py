"""Where a font may be saved. Nothing heavy is imported, so this can be asked before any work."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from glyphvae.errors import InputError
from glyphvae.files import at_home, atomic_path, require_new_folder

FONT_SUFFIXES = (".ttf", ".otf", ".woff2", ".woff")
DESIGN_SUFFIXES = (".ufo", ".ufoz", ".glyphs", ".glyphspackage")
PICTURE_FOLDERS = ("*.svg", "*.png")
# Folders that users see as one document, each with a file that it always holds.
_PACKAGES = {".ufo": "metainfo.plist", ".glyphspackage": "fontinfo.plist"}
_SIDE_PICTURES = ("-specimen", "-proof")

Sources = str | Path | Iterable[str | Path] | None


def check_destination(path: str | Path, source: Sources = None) -> tuple[Path, str]:
    """Refuses a place that `Font.save` would refuse.

    Returns the file or folder that would be written, and the format as a lower-case suffix.
    """
    path = at_home(path)
    suffix = path.suffix.lower()
    if pictures := path.name.lower() in PICTURE_FOLDERS:
        path = path.parent
    elif suffix not in FONT_SUFFIXES + DESIGN_SUFFIXES:
        raise InputError(
            f"{path}: unknown format; end the name in {', '.join(FONT_SUFFIXES + DESIGN_SUFFIXES)}"
            ", or write DIR/*.svg or DIR/*.png for one picture a glyph"
        )
    if not pictures and _is_package(path):
        _spare(path, source)
        _require_parent(path)
    else:
        check_writable(path, source, folder=pictures or suffix in _PACKAGES)
    return path, suffix


def check_picture(path: str | Path, source: Sources, kind: str) -> Path:
    """Refuses a place where a PNG cannot go. `kind` reads like "a specimen"."""
    from glyphvae.sources.names import character_named

    path, sources = at_home(path), _each(source)
    if path.suffix.lower() != ".png":
        raise InputError(f"{path}: {kind} is a picture; end the name in .png")
    check_writable(path, sources)
    if any(_same(path.parent, folder) for folder in sources) and (
        character_named(path.stem) or (path.exists() and not path.stem.endswith(_SIDE_PICTURES))
    ):
        raise InputError(f"{path}: this names one of the source's drawings; choose another place")
    return path


def check_writable(path: Path, source: Sources, folder: bool = False) -> None:
    """Refuses a path that cannot be written, or where writing would destroy the source."""
    path = at_home(path)
    with _refusing_os_errors(path):
        _spare(path, source)
        if folder:
            require_new_folder(path)
        elif path.exists() and not path.is_file():
            raise InputError(f"{path}: already exists and is not a file")
        _require_parent(path)


def check_unused(path: Path, force: bool) -> None:
    """For commands, which unlike `save` replace nothing unless they are told to."""
    if not force and (path.is_file() or _is_package(path)):
        raise InputError(f"{path}: already exists; add --force to replace it")


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """`atomic_path`, with a full disk and the like reported in one line."""
    with _refusing_os_errors(path), atomic_path(path, _is_package(path)) as draft:
        yield draft


def _is_package(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in _PACKAGES and os.path.isfile(path / _PACKAGES[suffix])  # noqa: PTH113


def _each(source: Sources) -> list[Path]:
    return [at_home(s) for s in ([source] if isinstance(source, str | Path) else source or [])]


def _same(first: Path, second: Path) -> bool:
    return first.exists() and second.exists() and first.samefile(second)


def _spare(path: Path, sources: Sources) -> None:
    for source in _each(sources):
        if _same(path, source):
            raise InputError(f"{path}: this is the source; choose another place")
        if path.is_dir() and any(_same(path, folder) for folder in source.resolve().parents):
            raise InputError(f"{path}: this holds the source; choose another place")
        if _is_package(source) and any(_same(source, folder) for folder in path.resolve().parents):
            raise InputError(f"{path}: this is inside the source; choose another place")


def _require_parent(path: Path) -> None:
    parent = next(parent for parent in path.resolve().parents if parent.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise InputError(f"{path}: {parent} is not a folder that can be written to")


@contextmanager
def _refusing_os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror or error})") from error
