"""The systems that the protocol compares."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
import tensorflow as tf

from glyphvae.corpus.corpus import Corpus
from glyphvae.glyphs.glyph import MARGIN, Glyph, Metrics
from glyphvae.model.font_model import FontModel


class Question(NamedTuple):
    """Some fonts, what is shown of them, and what is asked.

    `observed` and `hidden` are [fonts, n] ids, padded with -1. `neighbours` lists the training
    fonts nearest over the observed glyphs, nearest first.
    """

    rows: np.ndarray
    observed: np.ndarray
    hidden: np.ndarray
    neighbours: np.ndarray


System: TypeAlias = Callable[[Corpus, Question], np.ndarray]
MOST_NEIGHBOURS = 16


def mean_of_neighbours(count: int) -> System:
    """With a count of 1, the paper's nearest-neighbour baseline (§5.2)."""

    def answer(corpus: Corpus, question: Question) -> np.ndarray:
        index = question.neighbours[:, :count, None], question.hidden[:, None]
        ink = corpus.rasters[index].sum(axis=1, dtype=np.uint16)
        votes = corpus.present[index].sum(axis=1).clip(1).astype(np.float32)
        return ink / (255 * votes[..., None, None])

    return answer


BASELINES = {"nn": mean_of_neighbours(1), "nn16": mean_of_neighbours(MOST_NEIGHBOURS)}


def from_model(model: FontModel) -> System:
    complete = tf.function(model, input_signature=[model.input_signature])
    size = model.preset.raster_size

    def answer(corpus: Corpus, question: Question) -> np.ndarray:
        index, alike = (question.rows[:, None], question.observed), size == corpus.raster_size
        inputs = {
            "rasters": corpus.ink(*index) if alike else _observed(corpus, question, size),
            "metrics": corpus.metrics[index],
            "ids": question.observed,
            "wanted": question.hidden.clip(0),
        }
        rasters = complete(inputs)["rasters"].numpy()
        return rasters if alike else _resampled(rasters, corpus.raster_size)

    return answer


def _observed(corpus: Corpus, question: Question, size: int) -> np.ndarray:
    """Drawn again from their outlines."""
    rasters = np.zeros((*question.observed.shape, size, size), np.float32)
    for font, slot in np.argwhere(question.observed >= 0):
        char = corpus.charset[question.observed[font, slot]]
        rasters[font, slot] = corpus.glyphs(question.rows[font], char, size)[char].raster
    return rasters


def _resampled(rasters: np.ndarray, size: int) -> np.ndarray:
    side, square = size - 2 * MARGIN, Metrics(0, 0, 1, 1, 1)
    return np.array(
        [
            [np.pad(Glyph(ink, square).in_box(side, side), MARGIN) for ink in font]
            for font in rasters
        ]
    )
