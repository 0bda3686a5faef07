"""Makes variable fonts from a few letters of held-out Regulars, and checks them along the axis.

python benchmarks/variable_fonts.py FONT_DIR [--split=dev] [--every=3] [--keep=DIR]
"""

import argparse
import string
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from held_out import held_out_fonts, keep_only
from tqdm import tqdm

import glyphvae
from glyphvae.fontfile.original import dump

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from variable_samples import at_weight, contours, faults, ink, shaped  # noqa: E402

WEIGHTS = (300, 340, 450, 560, 640, 700)
TEXT = "The quick brown fox jumps over the lazy dog. AVATAR, Wave, Type"


def figures(variable: bytes, static_bold: bytes) -> dict[str, float]:
    fonts = at_weight(variable, 700), at_weight(static_bold, 700)
    overlaps = []
    for char in string.ascii_letters + string.digits:
        ours, theirs = (ink(contours(font, font.get_nominal_glyph(ord(char)))) for font in fonts)
        overlaps.append((ours & theirs).area / (ours | theirs).area)
    ours, theirs = (np.array([glyph[1] for glyph in shaped(font, TEXT)]) for font in fonts)
    crossed, kinked = faults(variable, WEIGHTS)
    return {
        "overlap with the static Bold %": 100 * float(np.mean(overlaps)),
        "kerned advance error %": 100 * abs(ours - theirs).sum() / theirs.sum(),
        "glyphs": fonts[0].face.glyph_count,
        "crossed": len(crossed),
        "kinked": len(kinked),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder whose fonts.csv gives splits")
    parser.add_argument("--split", default="test")
    parser.add_argument("--every", type=int, default=1, help="check only every nth font")
    parser.add_argument("--keep", type=Path, help="a folder for the variable fonts")
    options = parser.parse_args()
    regulars = [
        (path, category)
        for path, category in held_out_fonts(options.fonts, options.split).items()
        if (os2 := TTFont(path)["OS/2"]).usWeightClass == 400 and not os2.fsSelection & 1
    ]
    scores = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        for path, category in tqdm(regulars[:: options.every], disable=None):
            partial = keep_only(path, "Handglov", Path(scratch) / "partial.ttf")
            font = glyphvae.complete_variable(partial)
            font.save(out := (options.keep or Path(scratch)) / f"{path.stem}.ttf")
            controls = glyphvae.Controls(bolder=round(100 * font.axis.bold - 100, 6))
            bold = glyphvae.complete(partial, controls=controls)
            row = figures(out.read_bytes(), dump(bold.tables()))
            for group in ("all", category):
                scores[group].append(row)
    print("| fonts |", " | ".join(row), "|\n|" + " --- |" * (1 + len(row)))
    for group, rows in sorted(scores.items()):
        columns = ([each[name] for each in rows] for name in row)
        cells = (
            f"{np.mean(c):.1f}" if "%" in n else str(sum(c))
            for n, c in zip(row, columns, strict=True)
        )
        print(f"| {group} ({len(rows)}) |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
