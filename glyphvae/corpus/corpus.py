"""A corpus in memory, and its format on disk."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import SIZE, Metrics

FORMAT_VERSION = 1
INDEX_FILE = "corpus.json"
SPLITS = ("train", "dev", "test")
# Each array is a headerless file, so that fonts can be appended before their number is known.
ARRAYS = {
    "rasters": ("u1", (SIZE, SIZE)),
    "metrics": ("<f4", (len(Metrics._fields),)),
    "present": ("?", ()),
}


@dataclass(frozen=True)
class Corpus:
    """Fonts by characters.

    Attributes:
        charset: The characters, in column order.
        fonts: Metadata for each row, with at least `file`, `family` and `split`.
        rasters: [fonts, characters, 64, 64] uint8, 255 for ink.
        metrics: [fonts, characters, 5] in ems; NaN where unknown.
        present: [fonts, characters], false where a font lacks a character.
    """

    charset: str
    fonts: list[dict[str, str]]
    rasters: np.ndarray
    metrics: np.ndarray
    present: np.ndarray

    def split(self, name: str) -> np.ndarray:
        """The rows of one split."""
        return np.flatnonzero([font["split"] == name for font in self.fonts])

    def ink(self, rows: Any, columns: Any = slice(None)) -> np.ndarray:
        """Rasters as float32 coverage in [0, 1]."""
        return self.rasters[rows, columns] / np.float32(255)


def write_arrays(folder: Path, rows: Iterable[dict[str, np.ndarray]]) -> None:
    """Streams one dictionary of ARRAYS a font to disk."""
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / f"{name}.bin").open("wb")) for name in ARRAYS}
        for row in rows:
            for name, (dtype, _) in ARRAYS.items():
                files[name].write(row[name].astype(dtype).tobytes())


def write_index(
    folder: Path, charset: str, fonts: list[dict[str, str]], skipped: list[str]
) -> None:
    index = {"format_version": FORMAT_VERSION, "charset": charset, "fonts": fonts}
    (folder / INDEX_FILE).write_text(json.dumps(index | {"skipped": skipped}, indent=1))


def read(folder: Path) -> Corpus:
    """Memory-maps a prepared corpus."""
    try:
        index = json.loads((folder / INDEX_FILE).read_bytes())
        version, charset, fonts = index["format_version"], index["charset"], index["fonts"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / INDEX_FILE}: damaged, or not a corpus index") from error
    if version != FORMAT_VERSION:
        raise InputError(f"{folder}: corpus format {version} needs a newer glyphvae")
    return Corpus(charset, fonts, **dict(_map_arrays(folder, len(fonts), len(charset))))


def _map_arrays(folder: Path, fonts: int, characters: int) -> Iterator[tuple[str, np.ndarray]]:
    for name, (dtype, shape) in ARRAYS.items():
        path = folder / f"{name}.bin"
        try:
            yield name, np.memmap(path, dtype, "r").reshape(fonts, characters, *shape)
        except (FileNotFoundError, ValueError) as error:
            raise InputError(f"{path}: missing or truncated; prepare the corpus again") from error
