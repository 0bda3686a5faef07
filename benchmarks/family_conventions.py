"""Fits the constants of finishing/reshaping/conventions.py and completion/controls.py.

It takes the training families that have a Bold or an Italic, and prints what it finds.

python benchmarks/family_conventions.py FONT_DIR
"""

import argparse
import math
from pathlib import Path

import numpy as np
from style_pairs import GIVEN, pairs

from glyphvae.finishing.reshaping import conventions
from glyphvae.finishing.reshaping.reshaping import Build
from glyphvae.finishing.style import common_advance
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.shapes import chords
from glyphvae.sources.fonts.faces import first_face

_EM, _CAPITALS = 1000, "EHNORS"


def letters(path: Path, chars: str = GIVEN) -> dict[str, Outline]:
    face = first_face(path)
    return {
        char: Outline(face.path_of(char).transform(_EM, 0, 0, _EM), _EM * glyph.metrics.advance)
        for char, glyph in face.glyphs(chars, 16).items()
    }


def fitted(features: list, targets: list) -> np.ndarray:
    """Least absolute deviations, since some families' styles are hardly related."""
    x, y = np.reshape(features, (len(targets), -1)), np.array(targets)
    weights = np.ones(len(y))
    for _ in range(40):
        coefficients = np.linalg.solve((x.T * weights) @ x, (x.T * weights) @ y)
        weights = 1 / np.maximum(abs(x @ coefficients - y), 0.02 * y.std())
    return coefficients.round(2)


def stroke(font: dict[str, Outline]) -> float:
    perimeter = sum(abs(np.diff(chords(o.path) @ [1, 1j])).sum() for o in font.values())
    return sum(o.path.area for o in font.values()) / perimeter


def fit_bolds(folder: Path) -> None:
    names = "_BOLD_STEMS", "_BARS", "_MEAN_STROKE", "_INK_LOSS", "_TIGHTENING"
    rows: dict[str, list] = {name: [] for name in names}
    for regular, bold, _ in pairs(folder, "train", "Bold"):
        fonts = letters(regular), letters(bold)
        before, after = (Build.of(font, _EM) for font in fonts)
        stems, gain = math.log(after.stem / before.stem), after.stem - before.stem
        rows["_BOLD_STEMS"].append((conventions.traits(before), stems))
        bars = math.log(after.bar / before.bar)
        rows["_BARS"].append(([stems, stems * conventions.contrast(before)], bars))
        rows["_MEAN_STROKE"].append((stems, math.log(stroke(fonts[1]) / stroke(fonts[0]))))
        for char in () if common_advance(fonts[0]) else GIVEN:
            old, new = (font[char].metrics for font in fonts)
            paper = 1 - before.stem / old.width
            rows["_INK_LOSS"].append((gain * paper, gain - (new.width - old.width)))
            if (sides := old.advance - old.width) > 0:
                lost = sides - (new.advance - new.width)
                rows["_TIGHTENING"].append((sides * gain / before.cap_height, lost))
    for name, each in rows.items():
        print(name, fitted(*zip(*each, strict=True)))
    print(f"A Bold's stems: {np.exp(np.median([stems for _, stems in rows['_BOLD_STEMS']])):.2f}")


def fit_italics(folder: Path) -> None:
    for wanted in ("sans-serif", "serif"):
        changes = []
        for regular, italic, category in pairs(folder, "train", "Italic"):
            if category == wanted:
                old, new = (Build.of(letters(path, _CAPITALS), _EM) for path in (regular, italic))
                changes.append([math.degrees(math.atan(new.slant)), new.advance / old.advance])
        print(wanted, "italic: {:.1f}°, capitals × {:.2f}".format(*np.median(changes, axis=0)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder whose fonts.csv gives splits and styles")
    fonts = parser.parse_args().fonts
    fit_bolds(fonts)
    fit_italics(fonts)
