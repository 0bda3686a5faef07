"""Distances between fonts, and the paper's hard subsets (§5.1)."""

import numpy as np

from glyphvae.corpus.corpus import Corpus

HARD_SHARE = 0.1
_CHUNK, _MOST_COMPARED = 2048, 26


def distances(
    corpus: Corpus, rows: np.ndarray, references: np.ndarray, masks: np.ndarray
) -> np.ndarray:
    """Squared error between fonts, summed over the characters that each mask chooses.

    `masks` is [masks, rows, characters] and the result [masks, rows, references]. A glyph that a
    reference lacks counts as blank.
    """
    total = np.zeros((len(masks), len(rows), len(references)), np.float32)
    for column in np.flatnonzero(masks.any(axis=(0, 1))):
        ours = corpus.ink(rows, column).reshape(len(rows), -1)
        for start in range(0, len(references), _CHUNK):
            chunk = slice(start, start + _CHUNK)
            theirs = corpus.ink(references[chunk], column).reshape(-1, ours.shape[1])
            squared = np.vecdot(ours, ours)[:, None] + np.vecdot(theirs, theirs)
            squared -= 2 * (ours @ theirs.T)
            for sums, chosen in zip(total, masks[:, :, column], strict=True):
                sums[chosen, chunk] += squared[chosen]
    return total


def hardest(distance: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Positions of the tenth of the fonts that lie farthest, a glyph, from any reference."""
    nearest = distance.min(axis=1) / present.sum(axis=1).clip(1)
    return np.sort(np.argsort(-nearest)[: max(1, round(HARD_SHARE * len(nearest)))])


def hard_subset(corpus: Corpus, rows: np.ndarray) -> np.ndarray:
    """Those of `rows` that are least like any training font."""
    # The commonest characters are enough, and every font is compared with every other.
    commonest = np.argsort(-corpus.present.sum(axis=0), kind="stable")[:_MOST_COMPARED]
    present = corpus.present[rows] & np.isin(np.arange(len(corpus.charset)), commonest)
    return rows[hardest(distances(corpus, rows, corpus.split("train"), present[None])[0], present)]
