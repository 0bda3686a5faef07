"""Completes held-out fonts from a few of their letters, and scores the finished files.

python benchmarks/font_quality.py FONT_DIR [--split=dev] [--given=Handglov --given=Ha] [--every=3]
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from font_measures import STEM_ERROR, compare, measure, overlap
from held_out import held_out_fonts, keep_only
from tqdm import tqdm

import glyphvae


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder whose fonts.csv gives splits")
    parser.add_argument("--split", default="test")
    parser.add_argument("--given", action="append", help="the letters to keep; may be repeated")
    parser.add_argument("--every", type=int, default=1, help="score only every nth font")
    parser.add_argument("--model")
    parser.add_argument("--keep", type=Path, help="a folder for the completed fonts")
    options = parser.parse_args()
    fonts = list(held_out_fonts(options.fonts, options.split).items())[:: options.every]
    scores = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for path, category in tqdm(fonts, disable=None):
            real = measure(path)
            for given in options.given or ["Handglov"]:
                partial = keep_only(path, given, Path(scratch) / "partial.ttf")
                made = (options.keep or Path(scratch)) / given / f"{path.stem}.ttf"
                font = glyphvae.complete(partial, model=options.model)
                font.save(made)
                figures = compare(ours := measure(made), real, given)
                figures["least certain %"] = 100 * overlap(ours, real, font.least_certain)
                for group in ("all", category):
                    scores[given, group].append(figures)
    print("| given | fonts |", " | ".join(figures), "|\n|" + " --- |" * (2 + len(figures)))
    for (given, group), rows in sorted(scores.items(), key=lambda s: (len(s[0][0]), s[0][1])):
        # A row of pixels that meets a serif or a bar in only one font is out by many times.
        averages = {name: np.median if name == STEM_ERROR else np.mean for name in figures}
        means = (f"{how([row[name] for row in rows]):.2f}" for name, how in averages.items())
        print(f"| {given} | {group} ({len(rows)}) |", " | ".join(means), "|")


if __name__ == "__main__":
    main()
