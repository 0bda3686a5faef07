"""Where a font may be saved. Nothing heavy is imported, so this can be asked before any work."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glyphvae.errors import InputError
from glyphvae.files import atomic_path, require_new_folder

FONT_SUFFIXES = (".ttf", ".otf", ".woff2", ".woff")
PICTURE_FOLDERS = ("*.svg", "*.png")


def check_destination(path: str | Path, source: str | Path | None = None) -> tuple[Path, str]:
    """Refuses a place that `Font.save` would refuse.

    Returns the file or folder that would be written, and the format as a lower-case suffix.
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if path.name.lower() in PICTURE_FOLDERS:
        path = path.parent
    elif suffix not in (*FONT_SUFFIXES, ".ufo"):
        raise InputError(
            f"{path}: unknown format; end the name in {', '.join(FONT_SUFFIXES)} or .ufo, "
            "or write DIR/*.svg or DIR/*.png for one picture a glyph"
        )
    check_writable(path, source, folder=suffix not in FONT_SUFFIXES)
    return path, suffix


def check_picture(path: str | Path, source: str | Path | None, kind: str) -> Path:
    """Refuses a place where a PNG cannot go. `kind` reads like "a specimen"."""
    from glyphvae.sources.names import character_named

    path = Path(path)
    if path.suffix.lower() != ".png":
        raise InputError(f"{path}: {kind} is a picture; end the name in .png")
    check_writable(path, source)
    among_drawings = source is not None and path.resolve().parent == Path(source).resolve()
    if among_drawings and character_named(path.stem):
        raise InputError(f"{path}: this names one of the source's drawings; choose another place")
    return path


def check_writable(path: Path, source: str | Path | None, folder: bool = False) -> None:
    """Refuses a path that cannot be written, or where writing would destroy the source."""
    with _refusing_os_errors(path):
        if source is not None and path.exists() and Path(source).exists() and path.samefile(source):
            raise InputError(f"{path}: this is the source; choose another place")
        if folder:
            require_new_folder(path)
        elif path.exists() and not path.is_file():
            raise InputError(f"{path}: already exists and is not a file")
        parent = next(parent for parent in path.resolve().parents if parent.exists())
        if not parent.is_dir() or not os.access(parent, os.W_OK):
            raise InputError(f"{path}: {parent} is not a folder that can be written to")


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    """`atomic_path`, with a full disk and the like reported in one line."""
    with _refusing_os_errors(path), atomic_path(path) as draft:
        yield draft


@contextmanager
def _refusing_os_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror or error})") from error
