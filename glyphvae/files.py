"""Reading inputs with clear refusals, and writing outputs whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glyphvae.errors import InputError

SCRATCH_PREFIX = ".partial-"


def require_file(path: Path, kind: str, max_megabytes: int | None = None) -> None:
    """Refuses anything but a non-empty file. `kind` reads like "a font file"."""
    if not path.exists():
        raise InputError(f"{path}: no such file")
    if not path.is_file():
        raise InputError(f"{path}: not {kind}" + (" but a folder" if path.is_dir() else ""))
    size = path.stat().st_size
    if size == 0:
        raise InputError(f"{path}: the file is empty")
    if max_megabytes is not None and size > max_megabytes * 2**20:
        raise InputError(f"{path}: larger than the limit of {max_megabytes} MB for {kind}")


def require_new_folder(path: Path) -> None:
    """Refuses a path where writing a folder would destroy something."""
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path}: already exists; remove it or choose another place")


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yields a scratch path for a file or folder, which becomes `path` if the block succeeds.

    An existing file is replaced; a folder that holds anything is not.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=SCRATCH_PREFIX, dir=path.parent) as scratch:
        draft = Path(scratch) / path.name
        yield draft
        draft.replace(path)
