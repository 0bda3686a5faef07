"""The pieces and holes that each character has in plain fonts, for finishing/mending/anatomy.py.

python -m benchmarks.anatomy CORPUS_DIR
"""

import string
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from scipy import ndimage

from glyphvae.corpus.corpus import Corpus, read
from glyphvae.finishing.mending.anatomy import USUAL
from glyphvae.finishing.mending.bridges import count_holes

_FONTS_A_CHARACTER = 200
_LEVEL, _LEAST_SHARE = 0.35, 0.04


def anatomy(ink: np.ndarray) -> tuple[int, int]:
    return ndimage.label(ink > _LEVEL, np.ones((3, 3)))[1], count_holes(ink, _LEVEL)


def is_plain(corpus: Corpus, row: int) -> bool:
    """Not a stencil, an outline, a looped script or a font of capitals."""
    chars = string.ascii_lowercase[:8]
    inks = corpus.ink(row, [corpus.charset.index(char) for char in chars])
    return all(anatomy(ink) in USUAL[char] for char, ink in zip(chars, inks, strict=True))


def main(corpus: Corpus) -> None:
    tallies: dict[str, Counter] = defaultdict(Counter)
    for row in np.random.default_rng(0).permutation(corpus.split("train")):
        present = [corpus.charset[column] for column in np.flatnonzero(corpus.present[row])]
        lacking = [char for char in present if tallies[char].total() < _FONTS_A_CHARACTER]
        if lacking and is_plain(corpus, row):
            for char in lacking:
                tallies[char][anatomy(corpus.ink(row, corpus.charset.index(char)))] += 1
    by_forms = defaultdict(list)
    for char in corpus.charset:
        shares = {form: count / tallies[char].total() for form, count in tallies[char].items()}
        common = sorted(form for form, share in shares.items() if share >= _LEAST_SHARE)
        note = "/".join(f"{100 * shares[form]:.0f}" for form in common)
        by_forms[tuple(common)].append(char + note * (len(common) > 1))
    for forms, chars in sorted(by_forms.items()):
        print(*forms, *chars)


if __name__ == "__main__":
    main(read(Path(sys.argv[1])))
