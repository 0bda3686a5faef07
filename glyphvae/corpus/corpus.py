"""A corpus in memory, and its format on disk."""

import functools
import hashlib
import json
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from glyphvae.corpus import curves
from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import Glyph, Metrics

FORMAT_VERSION = 2
RASTER_SIZE = 64
INDEX_FILE = "corpus.json"
SPLITS = ("train", "dev", "test")
# Each array is a headerless file, so that fonts can be appended before their number is known.
ARRAYS = {
    "rasters": ("u1", (RASTER_SIZE, RASTER_SIZE)),
    "metrics": ("<f4", (len(Metrics._fields),)),
    "present": ("?", ()),
    "curve_counts": ("<u4", ()),
    "curves": (curves.DTYPE, curves.SHAPE),
}
_SINCE_FORMAT_2 = ("curve_counts", "curves")


@dataclass(frozen=True)
class Corpus:
    """Fonts by characters.

    Attributes:
        charset: The characters, in column order.
        fonts: Metadata for each row, with at least `file`, `family` and `split`.
        rasters: [fonts, characters, 64, 64] uint8, 255 for ink.
        metrics: [fonts, characters, 5] in ems; NaN where unknown.
        present: [fonts, characters], false where a font lacks a character.
        curve_counts, curves: [fonts, characters], and every glyph's segments in that order, as
            `curves.cubics_of` gives them. None for pictures, and in format 1.
    """

    charset: str
    fonts: list[dict[str, str]]
    rasters: np.ndarray
    metrics: np.ndarray
    present: np.ndarray
    curve_counts: np.ndarray | None = None
    curves: np.ndarray | None = None

    @property
    def raster_size(self) -> int:
        return self.rasters.shape[-1]

    def split(self, name: str) -> np.ndarray:
        """The rows of one split."""
        return np.flatnonzero([font["split"] == name for font in self.fonts])

    def digest(self) -> str:
        """Changes with the characters, the files, their splits or their glyphs."""
        listing = [self.charset, [(font["file"], font["split"]) for font in self.fonts]]
        digest = hashlib.sha256(json.dumps(listing).encode())
        # Curves say all that rasters do, in far fewer bytes.
        for array in (
            self.present,
            self.metrics,
            self.rasters if self.curves is None else self.curves,
        ):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()[:16]

    def ink(self, rows: Any, columns: Any = slice(None)) -> np.ndarray:
        """Rasters as float32 coverage in [0, 1]."""
        return self.rasters[rows, columns] / np.float32(255)

    def glyphs(self, row: int, chars: str, size: int) -> dict[str, Glyph]:
        """One font's characters, `size` pixels square."""
        glyphs = {}
        for char in chars:
            column = self.charset.index(char)
            glyph = Glyph(self.ink(row, column), Metrics(*self.metrics[row, column].tolist()))
            if size != self.raster_size:
                if self.curves is None:
                    raise InputError("this model needs a corpus with outlines; prepare it again")
                cubics, _ = self.cubics(np.array([row]), np.array([column]))
                glyph = glyph._replace(raster=curves.rasterised(cubics, size))
            glyphs[char] = glyph
        return glyphs

    def cubics(self, rows: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Some glyphs' segments [n, 4, 2] in ems, and the place in `rows` of each one's glyph."""
        assert self.curves is not None and self.curve_counts is not None
        counts = self.curve_counts[rows, columns].astype(int)
        owners = np.repeat(np.arange(len(counts)), counts)
        shifts = self._curve_ends[rows, columns] - counts.cumsum()
        places = np.arange(len(owners)) + shifts[owners]
        return self.curves[places] / np.float32(curves.UNITS_PER_EM), owners

    @functools.cached_property
    def _curve_ends(self) -> np.ndarray:
        return np.asarray(self.curve_counts).cumsum(dtype=int).reshape(self.present.shape)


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
    if version not in range(1, FORMAT_VERSION + 1):
        raise InputError(f"{folder}: corpus format {version} needs a newer glyphvae")
    arrays: dict[str, np.ndarray] = {}
    for name, (dtype, shape) in ARRAYS.items():
        if version == 1 and name in _SINCE_FORMAT_2:
            continue
        path = folder / f"{name}.bin"
        count = [arrays["curve_counts"].sum()] if name == "curves" else [len(fonts), len(charset)]
        try:
            arrays[name] = np.memmap(path, dtype, "r").reshape(*count, *shape)
        except (FileNotFoundError, ValueError) as error:
            raise InputError(f"{path}: missing or truncated; prepare the corpus again") from error
    return Corpus(charset, fonts, **arrays)
