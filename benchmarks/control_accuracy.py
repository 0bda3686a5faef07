"""Measures what each style control does to held-out fonts completed from "Handglov".

python benchmarks/control_accuracy.py FONT_DIR [--split=dev] [--every=15]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from held_out import held_out_fonts, keep_only
from style_pairs import GIVEN
from tqdm import tqdm

from glyphvae.completion import pipeline
from glyphvae.completion.controls import Controls
from glyphvae.completion.design import Design
from glyphvae.completion.result import Completion
from glyphvae.finishing.style import measure
from glyphvae.fontfile import original
from glyphvae.model import generators
from glyphvae.sources import reading

_MEASURED = "HILTEnhirxzu"
_ASKED = {"bolder": (-50, -20, 20, 55, 100), "wider": (-30, -10, 15, 40), "slant": (-15, 4, 11, 20)}


def properties(font: Completion) -> np.ndarray:
    """Log stem, log advance and degrees of slant, from the finished outlines."""
    tables = font.tables()
    names = original.characters(tables)
    drawn = original.outlines(tables, [names[char] for char in _MEASURED])
    style = measure({char: drawn[names[char]] for char in _MEASURED}, tables["head"].unitsPerEm)
    advance = np.mean([outline.advance for outline in drawn.values()])
    return np.array([np.log(style.stem), np.log(advance), -style.italic_angle])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder whose fonts.csv gives splits")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--every", type=int, default=15, help="measure only every nth font")
    parser.add_argument("--model")
    options = parser.parse_args()
    file = generators.inspect(options.model)
    trials = [{name: value} for name, values in _ASKED.items() for value in values]
    fonts, rows = list(held_out_fonts(options.fonts, options.split))[:: options.every], []
    with tempfile.TemporaryDirectory() as scratch:
        for path in tqdm(fonts, disable=None):
            source = reading.read(keep_only(path, GIVEN, Path(scratch) / path.name), file.sight)
            plain, *others = (
                properties(pipeline.finish(file, source, Design(Controls(**each)), None, _MEASURED))
                for each in [{}, *trials]
            )
            rows.append(np.array(others) - plain)
    changes = np.array(rows)
    changes[..., :2] = 100 * np.expm1(changes[..., :2])
    print(f"Medians (and quartiles) over {len(fonts)} fonts:\n")
    print("| asked | stems, % | advances, % | slant, ° |\n| --- | --- | --- | --- |")
    spreads = np.percentile(changes, [50, 25, 75], 0).transpose(1, 2, 0).round(1) + 0.0
    for trial, spread in zip(trials, spreads, strict=True):
        cells = " | ".join("{:+.1f} ({:+.0f} to {:+.0f})".format(*row) for row in spread)
        print("| `--{}={}` |".format(*trial, *trial.values()), cells, "|")


if __name__ == "__main__":
    main()
