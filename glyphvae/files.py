"""Reading inputs with clear refusals, and writing outputs whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from glyphvae.errors import InputError

SCRATCH_PREFIX = ".partial-glyphvae-"
# What a file manager leaves in any folder that it has shown.
_SYSTEM_FILES = {".ds_store", ".localized", ".directory", "thumbs.db", "desktop.ini"}


def at_home(path: str | Path) -> Path:
    """`~/x` in the home folder. Unlike `Path.expanduser`, this accepts a file named `~draft`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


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
    if path.exists() and not _is_empty_folder(path):
        raise InputError(f"{path}: already exists; remove it or choose another place")


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and all(
        entry.is_file() and (entry.name.lower() in _SYSTEM_FILES or entry.name.startswith("._"))
        for entry in path.iterdir()
    )


@contextmanager
def atomic_path(path: Path, replace_folder: bool = False) -> Iterator[Path]:
    """Yields a scratch path for a file or folder, which becomes `path` if the block succeeds.

    An existing file is replaced; a folder that holds anything only with `replace_folder`.
    """
    path = at_home(path).resolve()
    # Not a tempfile folder: that is private, and on Windows what is made in it stays so.
    scratch = path.parent / f"{SCRATCH_PREFIX}{secrets.token_hex(4)}"
    scratch.mkdir(parents=True)
    draft, old = scratch / path.name, scratch / f"{path.name}~"
    try:
        yield draft
        if draft.is_dir() and path.is_dir() and (replace_folder or _is_empty_folder(path)):
            shutil.copymode(path, draft)
            path.rename(old)
        draft.replace(path)
    finally:
        if old.exists() and not path.exists():
            old.rename(path)
        shutil.rmtree(scratch, ignore_errors=True)


def remove_scratch(folder: Path) -> None:
    """Deletes what `atomic_path` left under `folder` when its process was killed."""
    for scratch in list(folder.rglob(SCRATCH_PREFIX + "[0-9a-f]" * 8)):
        shutil.rmtree(scratch, ignore_errors=True)
