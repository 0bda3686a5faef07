"""Fits the tests that tell a small letter from its capital's form, and scores them on dev fonts.

python -m benchmarks.capital_forms CORPUS_DIR
"""

import sys
from pathlib import Path

import numpy as np

from glyphvae.corpus.corpus import Corpus, read
from glyphvae.finishing.traits import capitals
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.scripts import name_in

_UNLIKE_THEIR_CAPITALS = "abdefghlnqrtбαβγδεζηθλμνξσςω"
_MOST_FONTS, _RIDGE = 1200, 1.0
_SAMPLES = ("Handglov", "an", "a", "Бумага", "Ξαδέλφη")


def has_small_letters(corpus: Corpus) -> np.ndarray:
    """For each font, whether its b and p reach well beyond its x."""
    b, p, x = (corpus.metrics[:, corpus.charset.index(char)] for char in "bpx")
    return (b[:, 3] - p[:, 1]) > 1.4 * (x[:, 3] - x[:, 1])


def glyph(corpus: Corpus, row: int, char: str) -> Glyph:
    return corpus.glyphs(row, char, corpus.raster_size)[char]


def rows_with(corpus: Corpus, split: str, chars: str) -> np.ndarray:
    rows = corpus.split(split)
    whole = corpus.present[rows][:, [corpus.charset.index(char) for char in chars]].all(axis=1)
    return rows[whole & has_small_letters(corpus)[rows]]


def fit(corpus: Corpus, small: str) -> np.ndarray:
    """Ridge regression onto 1 for the capital and -1 for the small letter."""
    pair = f"{name_in(corpus.charset, small.upper())}{small}"
    rows = np.random.default_rng(0).permutation(rows_with(corpus, "train", pair))[:_MOST_FONTS]
    inputs = np.array([capitals.features(glyph(corpus, r, char)) for r in rows for char in pair])
    penalty = _RIDGE * np.eye(inputs.shape[1])
    return np.linalg.solve(inputs.T @ inputs + penalty, inputs.T @ np.tile([1, -1], len(rows)))


def score(corpus: Corpus, text: str) -> str:
    """Each dev font as it is, and with its capitals in the places of its small letters."""
    own = {c: name for c in text if (name := name_in(corpus.charset, c))}
    swapped = {c: name_in(corpus.charset, c.upper()) or c for c in own}
    rows = rows_with(corpus, "dev", "".join([*own.values(), *swapped.values()]))
    false, found = (
        sum(
            capitals.is_all_capitals({c: glyph(corpus, row, name) for c, name in names.items()})
            for row in rows
        )
        for names in (own, swapped)
    )
    return f"{text}: of {len(rows)} fonts, {found} found in capitals and {false} taken for them"


def main(corpus: Corpus) -> None:
    letters = list(_UNLIKE_THEIR_CAPITALS)
    weights = np.array([fit(corpus, char) for char in letters], np.float16)
    np.savez_compressed(capitals.TESTS, letters=letters, weights=weights)
    print(*(score(corpus, text) for text in _SAMPLES), sep="\n")


if __name__ == "__main__":
    main(read(Path(sys.argv[1])))
