"""How synthetic template pages are read after a camera or a scanner, against the clean page.

Usage: PYTHONPATH=tests python benchmarks/template_pages.py FONT ...
Thin handwriting fonts stand best for a pen.
"""

import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import template_samples as pages
from PIL import ImageFont

from glyphvae.errors import InputError
from glyphvae.sources.template import layout
from glyphvae.sources.template.reading import read_page

WRITTEN = layout.STANDARD[:40] + "FLTZ7.,-"
TREATMENTS = {
    "photo": pages.photo,
    "photo, hand's shadow": lambda page: pages.photo(pages.shadowed(page)),
    "photo, curled, shadow": lambda page: pages.photo(pages.shadowed(pages.curled(page), 0.4, 4)),
    "photo, folded": lambda page: pages.photo(pages.folded(page)),
    "scanning app, curled": lambda page: pages.enhanced(pages.photo(pages.curled(page), 3000)),
    "scan, gamma 2.2": lambda page: pages.darkened(pages.scanned(page)),
    "scan, dithered": lambda page: pages.dithered(pages.scanned(page, 200)),
    "scan, black guides": lambda page: pages.two_tone(pages.scanned(page)),
    "scan, broken guides": lambda page: pages.two_tone(pages.scanned(page, 200), 220),
}
TOLERANCE = 0.5 * layout.DOTS_PER_MM


def sizes(page: np.ndarray) -> dict[str, np.ndarray]:
    found = read_page(Path("page"), pages.in_colour(page))
    letters = found.letters if found else []
    return {char: np.array([glyph.metrics.width, glyph.metrics.height]) for char, glyph in letters}


def main() -> None:
    counts: dict[str, Counter] = defaultdict(Counter)
    seconds = []
    for font in sys.argv[1:]:
        page = pages.filled_in(WRITTEN, font=ImageFont.truetype(font, 190))
        clean = sizes(page)
        for name, treat in TREATMENTS.items():
            picture, start = treat(page), time.process_time()
            try:
                got = sizes(picture)
            except InputError:
                counts[name]["refused"] += len(WRITTEN)
                continue
            seconds.append(time.process_time() - start)
            counts[name]["invented"] += len(set(got) - set(WRITTEN))
            for char in WRITTEN:
                if char not in got or char not in clean:
                    counts[name]["missed"] += 1
                else:
                    is_right = np.abs(got[char] - clean[char]).max() < TOLERANCE
                    counts[name]["right" if is_right else "wrong"] += 1
    for name, count in counts.items():
        print(f"{name}: {dict(count)}")
    print(f"{np.median(seconds):.1f} CPU seconds a page")


if __name__ == "__main__":
    main()
