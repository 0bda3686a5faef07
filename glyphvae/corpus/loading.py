"""Opens whatever `--data` names."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from glyphvae.corpus import capitals64, corpus
from glyphvae.corpus.prepare import find_fonts, prepare
from glyphvae.errors import InputError

_FONT_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "/System/Library/Fonts",
    "/Library/Fonts",
    "~/Library/Fonts",
    "${WINDIR}/Fonts",
    "${LOCALAPPDATA}/Microsoft/Windows/Fonts",
)


def load(path: Path, charset: str | None = None) -> corpus.Corpus:
    """A prepared corpus, a Capitals64 folder, or a folder of fonts rendered with `charset`."""
    if (path / corpus.INDEX_FILE).exists():
        return corpus.read(path)
    if strips := capitals64.find_strips(path):
        return capitals64.read(strips)
    return render_temporarily([path], charset)


def render_temporarily(folders: Sequence[Path], charset: str | None = None) -> corpus.Corpus:
    """A corpus that lasts as long as the process."""
    scratch = tempfile.mkdtemp(prefix="glyphvae-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    return prepare(folders, Path(scratch) / "corpus", charset)


def installed_font_folders() -> list[Path]:
    folders = [Path(os.path.expandvars(name)).expanduser() for name in _FONT_FOLDERS]
    folders = [folder for folder in folders if find_fonts(folder)]
    if not folders:
        raise InputError("this machine has no fonts installed; name a folder of fonts with --data")
    return folders
