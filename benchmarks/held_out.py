"""Held-out fonts, and cutting one down to a few letters."""

from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from glyphvae.corpus.metadata import read_table
from glyphvae.corpus.prepare import find_fonts


def held_out_fonts(folder: Path, split: str) -> dict[Path, str]:
    """Each font of a split, with its category."""
    table = read_table(folder, [path.relative_to(folder).as_posix() for path in find_fonts(folder)])
    return {
        folder / name: row.get("category", "unlabelled")
        for name, row in table.items()
        if row.get("split") == split
    }


def keep_only(source: Path, letters: str, out: Path) -> Path:
    cutter = subset.Subsetter()
    cutter.populate(unicodes=[ord(char) for char in f" {letters}"])
    with TTFont(source) as font:
        cutter.subset(font)
        font.save(out)
    return out
