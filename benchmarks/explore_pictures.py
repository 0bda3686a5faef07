"""Redraws the pictures of docs/exploring.md, and prints the map's table.

python benchmarks/explore_pictures.py FONT_DIR CORPUS [--model=PATH] [--out=docs/pictures]
"""

import argparse
import tempfile
from pathlib import Path

from held_out import keep_only
from PIL import Image
from style_pairs import GIVEN, pairs

import glyphvae
from glyphvae.completion.controls import FAMILY, Controls
from glyphvae.corpus import loading
from glyphvae.explore.series import overview


def controls_picture(sans: Path, serif: Path, model: str | None) -> Image.Image:
    fonts = [*glyphvae.complete_family(serif, model=model).values()]
    fonts.append(glyphvae.complete(serif, controls=FAMILY["Italic"], oblique=True, model=model))
    fonts += glyphvae.complete_family(sans, model=model).values()
    for controls in (Controls(bolder=-40), Controls(wider=25), Controls(wider=-20)):
        fonts.append(glyphvae.complete(sans, controls=controls, model=model))
    return overview(font.tables() for font in fonts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder whose fonts.csv gives splits")
    parser.add_argument("corpus", type=Path, help="that folder, prepared")
    parser.add_argument("--model")
    parser.add_argument("--out", type=Path, default=Path("docs/pictures"))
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
        roman = partial(
            next(p for p, _, kind in pairs(options.fonts, "dev", "Italic") if kind == "serif")
        )
        save(controls_picture(sans, roman, model), "controls")
        chart = glyphvae.map_fonts(options.corpus, model=model)
        chart.save(scratch / "map")
        for name in ("clusters", "weight", "category"):
            save(Image.open(scratch / "map" / f"{name}.png"), f"map-{name}")
        print("", chart.report(), sep="\n")


if __name__ == "__main__":
    main()
