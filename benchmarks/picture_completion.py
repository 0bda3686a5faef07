"""What a picture costs against a font file of the same letters: in overlap, and in time.

python benchmarks/picture_completion.py FONT_DIR [--split=dev] [--every=5] [--seed=1]
"""

import argparse
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np
import picture_scenes
from font_measures import compare, measure
from held_out import keep_only
from picture_labels import cases
from PIL import Image

import glyphvae


def overlaps(font: Path, text: str, rng: np.random.Generator, scratch: Path) -> dict[str, float]:
    """Of the letters that were not given with the real ones, from each source that was read."""
    sources = {"font file": (keep_only(font, text, scratch / "partial.ttf"), None)}
    for make in (picture_scenes.clean, picture_scenes.photo):
        Image.fromarray(make(font, text, rng).picture).save(
            path := scratch / f"{make.__name__}.png"
        )
        sources[make.__name__] = path, text
    real, scores = measure(font), {}
    for kind, source in sources.items():
        try:
            glyphvae.complete(*source).save(scratch / "made.ttf")
        except glyphvae.InputError:
            continue
        scores[kind] = compare(measure(scratch / "made.ttf"), real, text)["overlap %"]
    return scores


def added_seconds(font: Path, text: str, rng: np.random.Generator, scratch: Path) -> float:
    """The CPU time that a 12-megapixel photo takes beyond the font file's."""
    ink, _ = picture_scenes.typeset(font, text, 500, 0)
    page = cv2.warpAffine(
        ink, cv2.getRotationMatrix2D((0, 0), -3, 1) + [[0, 0, 0], [0, 0, 700]], (4032, 3024)
    )
    photo = picture_scenes.photographed(np.dstack([230 - 190 * page] * 3), 2.5, rng)
    Image.fromarray(photo).save(scratch / "large.jpg", quality=92)
    seconds = []
    for source in ((scratch / "large.jpg", text), (keep_only(font, text, scratch / "p.ttf"), None)):
        start = time.process_time()
        glyphvae.complete(*source)
        seconds.append(time.process_time() - start)
    return seconds[0] - seconds[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fonts", type=Path, help="a folder whose fonts.csv gives splits")
    parser.add_argument("--split", default="dev")
    parser.add_argument("--every", type=int, default=5, help="use only every nth font")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    pairs, seconds = defaultdict(list), []
    with tempfile.TemporaryDirectory() as scratch:
        for font, group, texts, rng in cases(
            options.fonts, options.split, options.every, options.seed
        ):
            text = str(rng.choice([text for text in texts if text.isascii()]))
            scores = overlaps(font, text, rng, Path(scratch))
            for kind in scores.keys() - {"font file"}:
                pairs[group, kind].append((scores[kind], scores["font file"]))
            if len(seconds) < 3 and len(scores) == 3 and len(text) < 11:
                seconds.append(added_seconds(font, text, rng, Path(scratch)))
    print("| letters | pictures | read | overlap % | from the font file |\n|" + " --- |" * 5)
    for (group, kind), rows in sorted(pairs.items()):
        picture, file = np.mean(rows, axis=0)
        print(f"| {group} | {kind} | {len(rows)} | {picture:.1f} | {file:.1f} |")
    print("A 12-megapixel photo adds", ", ".join(f"{one:.2f}" for one in seconds), "CPU seconds")


if __name__ == "__main__":
    main()
