"""Trains a narrow flow model on a few fonts, and measures how well it then draws those fonts.

python benchmarks/flow_by_heart.py FONT... --out=DIR [--steps=N]

It is given four letters of each font, and draws eight others in the boxes that it plans. Overlap is
the ink's intersection over its union, box on box. The baseline is the nearest other font.
"""

import argparse
import shutil
from pathlib import Path

import numpy as np
from PIL import Image

from glyphvae import modelfile
from glyphvae.cli import train
from glyphvae.corpus import loading
from glyphvae.corpus.prepare import prepare
from glyphvae.glyphs import sheets
from glyphvae.glyphs.glyph import as_glyph
from glyphvae.model import generators

GIVEN, HIDDEN = "Hano", "RSEegk2&"
# With no restyling and no weight decay, since nothing here is meant to generalise.
RECIPE = {
    "width": 0.25,
    "depth": 2,
    "fonts_per_batch": 4,
    "targets_per_font": 6,
    "observed_counts": (1, 2, 4),
    "restyled": 0.0,
    "weight_decay": 0.0,
    "learning_rate": 6e-3,
    "warmup_steps": 30,
}


def overlap(made: np.ndarray, real: np.ndarray) -> float:
    made, real = made > 0.5, real > 0.5
    return float(np.mean((made & real).sum((-2, -1)) / (made | real).sum((-2, -1))))


def trained(fonts: list[Path], out: Path, steps: int) -> None:
    if not (out / "corpus").exists():
        (out / "fonts").mkdir(parents=True)
        for font in fonts:
            shutil.copy(font, out / "fonts")
        rows = "".join(f'"{font.name}",train\n' for font in fonts)
        (out / "fonts" / "fonts.csv").write_text(f"file,split\n{rows}", "utf-8")
        prepare([out / "fonts"], out / "corpus", GIVEN + HIDDEN)
    flags = [f"--data={out / 'corpus'}", f"--model_dir={out / 'run'}", "--preset=flow"]
    flags += [f"--steps={steps}", f"--validate_every={steps // 3}", "--precision=float32"]
    train.COMMAND.main("train.py", flags + [f"--set={k}={v}" for k, v in RECIPE.items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--steps", type=int, default=1800)
    options = parser.parse_args()
    trained(options.fonts, options.out, options.steps)

    file, corpus = modelfile.inspect(options.out / "run"), loading.load(options.out / "corpus")
    generator, real, made, misses = generators.load(file), [], [], []
    for row in range(len(corpus.fonts)):
        given, hidden = (corpus.glyphs(row, c, generator.raster_size) for c in (GIVEN, HIDDEN))
        style = generator.style_of(given)
        drawn = dict(generator.draw(style, generator.plan(style, HIDDEN)))
        real.append([hidden[char].raster for char in HIDDEN])
        made.append([as_glyph(drawn[char]).raster for char in HIDDEN])
        misses += [drawn[c].metrics.advance / hidden[c].metrics.advance - 1 for c in HIDDEN]
    real, made = np.array(real), np.array(made)
    for row, font in enumerate(corpus.fonts):
        nearest = max(overlap(other, real[row]) for other in np.delete(real, row, axis=0))
        print(
            f"{font['file']}: overlap {overlap(made[row], real[row]):.1%}, baseline {nearest:.1%}"
        )
    print(f"Overlap {overlap(made, real):.1%}, advance error {np.abs(misses).mean():.1%}")
    print(f"{file.record['step']} steps in {file.record['cpu_seconds'] / 60:.1f} core-minutes")
    rows = np.stack([real, made], axis=1).reshape(-1, *real.shape[1:])
    is_real = np.arange(len(rows))[:, None] % 2 == 0
    Image.fromarray(sheets.sheet(rows, is_real)).save(options.out / "real-and-made.png")


if __name__ == "__main__":
    main()
