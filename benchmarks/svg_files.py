"""How real SVG files are read, by the editor that saved them.

Usage: python benchmarks/svg_files.py FOLDER [--each=40] [--seed=0]
"""

import argparse
import logging
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

from glyphvae.errors import InputError
from glyphvae.sources.drawings.svg import read_svg

# What each editor leaves in its files. Figma does not sign them.
SIGNS = {
    "Illustrator": ("Adobe Illustrator", 'data-name="Layer'),
    "Inkscape": ("inkscape:",),
    "Sketch": ("Generator: Sketch",),
    "Figma": ('fill="none" xmlns="http://www.w3.org/2000/svg">',),
}


def sampled(folder: Path, each: int, seed: int) -> dict[str, list[Path]]:
    files = defaultdict(list)
    for path in sorted(path for path in folder.rglob("*.svg") if path.is_file()):
        text = path.read_text(errors="replace")
        editors = (name for name, signs in SIGNS.items() if any(sign in text for sign in signs))
        files[next(editors, "other")].append(path)
    rng = random.Random(seed)
    return {name: rng.sample(paths, min(each, len(paths))) for name, paths in sorted(files.items())}


def outcome(path: Path) -> str:
    try:
        sheet = read_svg(path)
    except InputError as error:
        print(error)
        return "refused"
    return "traced" if sheet.pixels else "curves" if sheet.drawing else "blank"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--each", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    for editor, paths in sampled(options.folder, options.each, options.seed).items():
        start = time.process_time()
        counts = Counter(map(outcome, paths))
        seconds = (time.process_time() - start) / len(paths)
        print(f"{editor}: {dict(counts)}, {seconds:.2f} CPU seconds a file")


if __name__ == "__main__":
    main()
