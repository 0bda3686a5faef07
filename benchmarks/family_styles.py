"""Makes each family's Bold and Italic from "Handglov" of its Regular, and scores them.

python benchmarks/family_styles.py FONT_DIR [--split=dev] [--style=Bold] [--every=3] [--keep=DIR]

All letters and digits are compared with the family's real style. docs/exploring.md has the figures.
"""

import argparse
import string
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from held_out import keep_only
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage
from style_pairs import GIVEN, pairs
from tqdm import tqdm

from glyphvae.completion import pipeline, restyling
from glyphvae.completion.design import Design
from glyphvae.model import generators
from glyphvae.sources import reading

SCORED = string.ascii_letters + string.digits
_CAP_PIXELS, _SMALLEST_PART = 96, 6
_USUAL_HOLES = dict.fromkeys("ADOPRbepq69", (1,)) | dict.fromkeys("B8", (2,))
_USUAL_HOLES |= {"Q": (1, 2), "0": (1, 2), "4": (0, 1)}


def rendered(path: Path) -> tuple[list[np.ndarray], np.ndarray]:
    """Ink and advances at one cap height, with each letter's centre of mass in one column."""
    probe = ImageFont.truetype(path, 1000)
    _, top, _, bottom = probe.getbbox("H", anchor="ls")
    font, inks = probe.font_variant(size=1000 * _CAP_PIXELS / max(bottom - top, 1)), []
    middle = 2 * _CAP_PIXELS
    for char in SCORED:
        canvas = Image.new("L", (2 * middle, 3 * _CAP_PIXELS))
        ImageDraw.Draw(canvas).text((middle, middle), char, "white", font, anchor="ms")
        ink = np.asarray(canvas) >= 128
        columns = ink.sum(axis=0)
        centre = columns @ np.arange(len(columns)) / max(columns.sum(), 1)
        inks.append(np.roll(ink, middle - round(centre), axis=1))
    return inks, np.array([font.getlength(char) for char in SCORED])


def _parts(ink: np.ndarray) -> tuple[int, int]:
    """How many pieces, and how many holes."""
    tight = np.pad(ink[(ndimage.find_objects(ink.view(np.uint8)) or [np.s_[:0, :0]])[0]], 2)
    labels = ndimage.label(tight, np.ones((3, 3)))[0], ndimage.label(~tight)[0]
    pieces, papers = (np.sum(np.bincount(each.flat)[1:] >= _SMALLEST_PART) for each in labels)
    return pieces, papers - 1


def _is_broken(char: str, made: np.ndarray, real: np.ndarray) -> bool:
    pieces, holes = _parts(made)
    is_usual = pieces == 1 + (char in "ij") and holes in _USUAL_HOLES.get(char, (0,))
    return not is_usual and (pieces, holes) != _parts(real)


def mean_stroke(inks: list[np.ndarray]) -> float:
    edges = sum(np.count_nonzero(np.diff(ink, axis=axis)) for ink in inks for axis in (0, 1))
    return 2 * sum(map(np.count_nonzero, inks)) / max(edges, 1)


def compare(real: Path, made: Path) -> dict[str, float]:
    (theirs, their_advances), (ours, our_advances) = rendered(real), rendered(made)
    count = np.count_nonzero
    shares = {
        "overlap %": [
            count(a & b) / max(count(a | b), 1) for a, b in zip(ours, theirs, strict=True)
        ],
        "broken %": list(map(_is_broken, SCORED, ours, theirs)),
        "stroke error %": abs(mean_stroke(ours) / mean_stroke(theirs) - 1),
        "advance error %": abs(our_advances / np.maximum(their_advances, 1) - 1),
    }
    return {name: 100 * np.mean(share) for name, share in shares.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder whose fonts.csv gives splits and styles")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--style", action="append", choices=["Bold", "Italic"])
    parser.add_argument("--every", type=int, default=1, help="score only every nth family")
    parser.add_argument("--draft", action="store_true", help="make only the scored characters")
    parser.add_argument("--model")
    parser.add_argument("--keep", type=Path, help="a folder for the made fonts")
    options = parser.parse_args()
    file, scores = generators.inspect(options.model), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for style in options.style or ["Bold", "Italic"]:
            families = pairs(options.fonts, options.split, style)[:: options.every]
            for regular, real, category in tqdm(families, style, disable=None):
                partial = keep_only(regular, GIVEN, Path(scratch) / "partial.ttf")
                source = reading.read(partial, file.sight)
                design = Design(restyling.family_changes(source)[style])
                made = (options.keep or Path(scratch)) / f"{real.stem}.ttf"
                only = SCORED if options.draft else None
                pipeline.finish(file, source, design, None, only).save(made)
                figures = compare(real, made)
                for group in ("all", category):
                    scores[style, group].append(figures)
    print("| style | families |", " | ".join(figures), "|\n|" + " --- |" * (2 + len(figures)))
    for (style, group), rows in sorted(scores.items()):
        means = (f"{np.mean([row[name] for row in rows]):.1f}" for name in figures)
        print(f"| {style} | {group} ({len(rows)}) |", " | ".join(means), "|")


if __name__ == "__main__":
    main()
