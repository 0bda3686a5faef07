"""Retypes each wordmark in the font that it gives, and compares its width with the picture's.

python benchmarks/picture_widths.py FOLDER [NAME ...]

FOLDER is as for picture_reading.py; its pictures of kind `logo` with one line of text are used.
The font is scaled so that its kept letters are as tall as they are in the picture.
"""

import argparse
import csv
import tempfile
from pathlib import Path

import numpy as np
import uharfbuzz as hb

import glyphvae


def retyped(font_file: Path, text: str) -> np.ndarray:
    """The middle, width and height of each letter's ink, kerned."""
    font, buffer = hb.Font(hb.Face(hb.Blob.from_file_path(font_file))), hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(font, buffer, {"liga": False})
    boxes, x = [], 0
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        if (ink := font.get_glyph_extents(info.codepoint)).width:
            boxes.append((x + ink.x_bearing + ink.width / 2, ink.width, -ink.height))
        x += position.x_advance
    return np.array(boxes)


def excess(path: Path, text: str) -> tuple[float, bool]:
    """By how much the retyped text is wider, and whether every character was kept."""
    font = glyphvae.complete(path, text=text)
    with tempfile.TemporaryDirectory() as scratch:
        font.save(file := Path(scratch) / "font.ttf")
        middles, widths, heights = retyped(file, text).T
    (proof,) = font.source.proofs
    if len(proof.letters) != len(middles):
        raise glyphvae.InputError(f"{path}: not every letter was found")
    corners = np.array([letter.corners for letter in proof.letters]) * proof.picture.size / 100
    along = corners[-1].mean(0) - corners[0].mean(0)
    base, side = corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]
    tall = np.abs(np.linalg.det(np.stack([base, side], 1))) / np.hypot(*base.T)
    is_kept = np.array([letter.state == "kept" for letter in proof.letters])
    ends = (widths[0] + widths[-1]) / 2
    wanted = np.hypot(*along) * heights[is_kept].sum() / tall[is_kept].sum() + ends
    is_whole = set(font.source.own) >= set("".join(text.split()))
    return (middles[-1] - middles[0] + ends) / wanted - 1, is_whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", help="only the files whose names hold one of these")
    options = parser.parse_args()
    table = (options.folder / "pictures.tsv").read_text(encoding="utf-8").splitlines()
    found: dict[bool, list[float]] = {True: [], False: []}
    for row in csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE):
        is_named = not options.names or any(name in row["file"] for name in options.names)
        if row["kind"] == "logo" and "\\n" not in row["text"] and is_named:
            try:
                wider, is_whole = excess(options.folder / row["file"], row["text"])
            except glyphvae.InputError as error:
                print(error)
                continue
            print(row["file"], row["text"], f"{wider:+.1%}", "" if is_whole else "(some drawn)")
            found[is_whole].append(abs(wider))
    for is_whole, errors in found.items():
        if errors:
            print(
                f"{'All letters kept' if is_whole else 'Some letters drawn'}: "
                f"{sum(error <= 0.02 for error in errors)} of {len(errors)} within 2%, "
                f"median {np.median(errors):.1%}, worst {max(errors):.1%}"
            )


if __name__ == "__main__":
    main()
