"""Redraws the pictures of docs/exploring.md, and prints its tables.

python benchmarks/explore_pictures.py FONT_DIR CORPUS [--model=PATH] [--out=docs/pictures]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from held_out import keep_only
from PIL import Image

import glyphvae
from glyphvae.completion.controls import FAMILY, Controls
from glyphvae.corpus import loading
from glyphvae.explore.series import overview
from glyphvae.finishing.style import measure
from glyphvae.fontfile import original

GIVEN, MEASURED = "Handglov", "HILTEnhirxzu"
TRIALS = [{"bolder": 55}, {"bolder": -35}, {"wider": 25}, {"wider": -20}, {"slant": 11}]


def properties(font: glyphvae.Completion) -> np.ndarray:
    """Log stem, log advance and degrees of slant, from the finished outlines."""
    tables = font.tables()
    names = original.characters(tables)
    drawn = original.outlines(tables, [names[char] for char in MEASURED])
    style = measure({char: drawn[names[char]] for char in MEASURED}, tables["head"].unitsPerEm)
    advance = np.mean([outline.advance for outline in drawn.values()])
    return np.array([np.log(style.stem), np.log(advance), -style.italic_angle])


def print_accuracy(sources: list[Path], model: str | None) -> None:
    changes = []
    for source in sources:
        plain, *others = (
            properties(glyphvae.complete(source, controls=Controls(**trial), model=model))
            for trial in [{}, *TRIALS]
        )
        changes.append(np.array(others) - plain)
    changes = np.array(changes)
    changes[..., :2] = 100 * np.expm1(changes[..., :2])
    print(f"Median (and quartiles) over {len(sources)} dev fonts:\n")
    print("| asked | stems, % | advances, % | slant, ° |\n| --- | --- | --- | --- |")
    for trial, spread in zip(
        TRIALS, np.percentile(changes, [50, 25, 75], 0).transpose(1, 2, 0), strict=True
    ):
        cells = " | ".join("{:+.0f} ({:+.0f} to {:+.0f})".format(*row) for row in spread)
        print("| `--{}={}` |".format(*trial, *trial.values()), cells, "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder whose fonts.csv gives splits")
    parser.add_argument("corpus", type=Path, help="that folder, prepared")
    parser.add_argument("--model")
    parser.add_argument("--out", type=Path, default=Path("docs/pictures"))
    parser.add_argument("--trials", type=int, default=8, help="fonts to measure the controls on")
    options = parser.parse_args()
    model = options.model
    options.out.mkdir(parents=True, exist_ok=True)

    def save(picture: Image.Image, name: str) -> None:
        picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(
            options.out / f"{name}.png", optimize=True
        )

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        corpus = loading.load(options.corpus)
        dev = {
            options.fonts / corpus.fonts[r]["file"]: corpus.fonts[r] for r in corpus.split("dev")
        }
        upright = [p for p, row in dev.items() if (row["weight"], row["italic"]) == ("400", "0")]

        def partial(path: Path) -> Path:
            return keep_only(path, GIVEN, scratch / path.name)

        sans = partial(next(p for p in upright if dev[p]["category"] == "sans-serif"))
        serif = Path(__file__).parent.parent / "examples" / "Partial.ttf"
        save(glyphvae.interpolate(sans, serif, 6, model=model).picture(), "interpolation")
        save(glyphvae.sample(8, 1, model=model).picture(), "samples")
        shown = [*FAMILY.values(), Controls(bolder=-40), Controls(wider=25), Controls(wider=-20)]
        fonts = [glyphvae.complete(sans, controls=controls, model=model) for controls in shown]
        save(overview(font.tables() for font in fonts), "controls")
        if options.trials:
            spread = upright[:: max(1, len(upright) // options.trials)][: options.trials]
            print_accuracy([partial(path) for path in spread], model)
        chart = glyphvae.map_fonts(options.corpus, model=model)
        chart.save(scratch / "map")
        for name in ("clusters", "weight", "category"):
            save(Image.open(scratch / "map" / f"{name}.png"), f"map-{name}")
        print("", chart.report(), sep="\n")


if __name__ == "__main__":
    main()
