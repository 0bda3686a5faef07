"""Copying a source that is a folder."""

import shutil
from pathlib import Path


def copy_folder(source: Path, target: Path) -> None:
    """Contents only: the copy of a read-only or linked file can be written to, and is its own."""
    shutil.copytree(source, target, copy_function=shutil.copyfile, ignore_dangling_symlinks=True)
    for folder in (target, *filter(Path.is_dir, target.rglob("*"))):
        folder.chmod(target.parent.stat().st_mode)
