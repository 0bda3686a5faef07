"""Reads a folder of pictures, and draws sheets on which to judge the letters that were kept.

python benchmarks/picture_reading.py FOLDER OUT [--text=typed|none|other] [NAME ...]

FOLDER holds the pictures and pictures.tsv, with the columns file, kind and text. `--text=other`
gives each picture the text of another, which should be refused. No font is drawn.
"""

import argparse
import csv
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from glyphvae.errors import InputError
from glyphvae.sources.pictures.decoding import decode
from glyphvae.sources.pictures.kinds import read_pictures
from glyphvae.sources.pictures.proof import label_font, stacked
from glyphvae.sources.source import Source

WIDTH, THUMBNAIL, EM, BAND, SHEET_HEIGHT = 1600, (330, 96), 64, 100, 1300


def band(picture: np.ndarray, source: Source | None, caption: str) -> Image.Image:
    """The picture, then every kept drawing on its baseline over its label."""
    page = Image.new("RGB", (WIDTH, 8 * BAND), "white")
    page.paste(ImageOps.contain(Image.fromarray(picture), THUMBNAIL), (0, 16))
    draw, x, baseline = ImageDraw.Draw(page), THUMBNAIL[0] + 10, 76
    for char, first in (source.own if source else {}).items():
        for glyph in (first, *source.alternates.get(char, ())):
            box = glyph.metrics.scaled(EM / 1000)
            if x + box.width > WIDTH:
                x, baseline = THUMBNAIL[0] + 10, baseline + BAND
            ink = glyph.in_box(max(round(box.height), 1), max(round(box.width), 1))
            draw.line((x - 4, baseline, x + box.width + 4, baseline), "#9cf")
            draw.bitmap((x, baseline - box.top), Image.fromarray((255 * ink).astype(np.uint8)), 0)
            draw.text((x + box.width / 2, baseline + 16), char, "red", label_font(), "ma")
            x += max(round(box.width), 10) + 9
    draw.text((0, 0), caption, "blue", label_font().font_variant(size=13))
    return page.crop((0, 0, WIDTH, baseline + 40))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("names", nargs="*", help="only the files whose names hold one of these")
    parser.add_argument("--text", choices=("typed", "none", "other"), default="typed")
    options = parser.parse_intermixed_args()
    options.out.mkdir(parents=True, exist_ok=True)
    table = (options.folder / "pictures.tsv").read_text(encoding="utf-8").splitlines()
    rows = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    counts, sheets = Counter(), [[]]
    for number, row in enumerate(rows):
        if options.names and not any(name in row["file"] for name in options.names):
            continue
        path = options.folder / row["file"]
        other = rows[(number + len(rows) // 3) % len(rows)]["text"]
        text = {"typed": row["text"], "none": None, "other": other}[options.text]
        chars = set("".join(row["text"].replace("\\n", " ").split()))
        picture, source, start = decode(path), None, time.process_time()
        try:
            source = read_pictures([path], [text])
            said, proof = f"{len(source.own)}/{len(chars)}", source.proof
            said += "".join(f" | {n.split(': ', 1)[-1]}" for n in source.notes if n[:4] != "Kept")
            counts.update(read=1, kept=len(source.own), of=len(chars))
        except InputError as error:
            said, proof = f"refused: {str(error).split(': ', 1)[1]}", getattr(error, "proof", None)
        counts.update(pictures=1)
        print(f"{path.stem} {time.process_time() - start:.1f}s {said}", flush=True)
        if proof:
            proof.save(options.out / f"{path.stem}-proof.png", compress_level=1)
        if sum(drawn.height for drawn in sheets[-1]) > SHEET_HEIGHT:
            sheets.append([])
        sheets[-1].append(band(picture, source, f"{path.stem} {said}"))
    for number, bands in enumerate(sheets, 1):
        stacked(bands).save(options.out / f"sheet-{number}.png", compress_level=1)
    print("{read} of {pictures} read, keeping {kept} of their {of} characters".format_map(counts))


if __name__ == "__main__":
    main()
