"""The Capitals64 benchmark (Azadi et al., 2018), read as it is distributed."""

from pathlib import Path

import numpy as np

from glyphvae.corpus.corpus import Corpus
from glyphvae.glyphs.charsets import CAPITALS
from glyphvae.glyphs.glyph import Metrics
from glyphvae.sources.pictures.strip import CELL, read_strip

# The distributed train/ repeats every file of val/, so the later folder's claim to a name wins.
_FOLDERS = {"train": "train", "val": "dev", "test": "test"}


def find_strips(folder: Path) -> list[tuple[Path, str]]:
    """Each strip with its split; empty unless `folder` is laid out as Capitals64."""
    named = {
        path.name: (path, split)
        for name, split in _FOLDERS.items()
        for path in sorted((folder / name).glob("[!.]*.png"))
    }
    return list(named.values())


def read(strips: list[tuple[Path, str]]) -> Corpus:
    shape = (len(strips), len(CAPITALS))
    rasters = np.empty((*shape, CELL, CELL), np.uint8)
    for row, (path, _) in enumerate(strips):
        rasters[row] = read_strip(path)
    fonts = [
        {"file": path.name, "family": path.stem.removesuffix(".0.0"), "split": split}
        for path, split in strips
    ]
    metrics = np.full((*shape, len(Metrics._fields)), np.nan, np.float32)
    return Corpus(CAPITALS, fonts, rasters, metrics, np.ones(shape, bool))
