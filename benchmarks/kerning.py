"""Counts the kerning of finished fonts, and the pairs that it makes touch.

    python benchmarks/kerning.py FONT...

Each figure is the median over the fonts, with the largest after it.
"""

import sys
from pathlib import Path

import numpy as np

from glyphvae.finishing.kerning import is_kerned
from glyphvae.fontfile import gpos, original
from glyphvae.glyphs.shapes import edges

_HEIGHTS = np.linspace(-0.6, 1.4, 500)  # In ems.


def counts(path: Path) -> dict[str, np.integer | int]:
    font = original.load(path.read_bytes())
    names = list({name for char, name in original.characters(font).items() if is_kerned(char)})
    em, values = font["head"].unitsPerEm, gpos.read_kerning(font, names)
    gaps = np.full(values.shape, np.inf)
    drawn = original.outlines(font, names).values()
    sides = np.array([edges(outline.path, em * _HEIGHTS) for outline in drawn])
    after = np.array([outline.advance for outline in drawn])[:, None] - sides[:, 1]
    for height in range(len(_HEIGHTS)):
        np.minimum(gaps, after[:, height, None] + sides[:, 0, height], out=gaps)
    return {
        "kerned pairs of glyphs": np.count_nonzero(values),
        "values under 0.015 em": np.count_nonzero(abs(values[values != 0]) < round(0.015 * em)),
        "pairs that touch unkerned": np.count_nonzero(gaps <= 0),
        "of which kerning parts": np.count_nonzero((gaps <= 0) & (gaps + values > 0)),
        "pairs that kerning makes touch": np.count_nonzero((gaps > 0) & (gaps + values <= 0)),
        "bytes of GPOS": len(font.reader["GPOS"]) if "GPOS" in font else 0,
    }


if __name__ == "__main__":
    rows = [counts(Path(path)) for path in sys.argv[1:]]
    for key in rows[0]:
        figures = [row[key] for row in rows]
        print(f"{key}: {np.median(figures):g} ({max(figures)})")
