"""Starting a run from a trained model, whose characters need not be the corpus's."""

import keras
import numpy as np

from glyphvae.corpus.corpus import Corpus
from glyphvae.errors import InputError
from glyphvae.model import saving
from glyphvae.model.font_model import FontModel
from glyphvae.modelfile import ModelFile

_FONTS_COMPARED = 64
# A new character starts this far from its look-alike, so that the two can be told apart.
_DEPARTURE = 0.5


def take_over(model: FontModel, start: ModelFile, corpus: Corpus, rows: np.ndarray) -> None:
    """Copies `start`'s weights. A character that it lacks starts as the one it most resembles.

    `adapt` must follow, to measure what is usual for the new characters.
    """
    if not model.by_character():
        start.require_charset(model.charset)
    is_new = np.array([char not in start.charset for char in model.charset])
    if is_new.all():
        raise InputError(f"{start.path}: shares no character with the data")
    sources = [start.charset.index(model.charset[n]) for n in _look_alikes(corpus, rows, is_new)]
    trained = saving.load(start)
    learned, measured = model.by_character(), model.measured_by_character()
    try:
        for weight, theirs in model.paired_with(trained):
            value = theirs.numpy()
            if _is_among(weight, learned + measured):
                value = value.reshape(len(start.charset), -1)[sources]
                fresh = weight.numpy().reshape(len(sources), -1)
                if _is_among(weight, learned):
                    fresh = (value + _DEPARTURE * value.std() * fresh / fresh.std()) / np.hypot(
                        1, _DEPARTURE
                    )
                value = np.where(is_new[:, None], fresh, value).reshape(weight.shape)
            weight.assign(value)
    except ValueError as error:
        raise InputError(f"{start.path}: its weights do not fit this network") from error


def _is_among(weight: keras.Variable, weights: list[keras.Variable]) -> bool:
    return any(weight is other for other in weights)


def _look_alikes(corpus: Corpus, rows: np.ndarray, is_new: np.ndarray) -> np.ndarray:
    """For each character, itself if it is old, or else the old one whose ink overlaps it most."""
    alike, old = np.arange(len(is_new)), np.flatnonzero(~is_new)
    for column in np.flatnonzero(is_new):
        having = rows[corpus.present[rows, column]]
        fonts = having[:: max(1, len(having) // _FONTS_COMPARED), None]
        ink, theirs = (corpus.rasters[fonts, which, ::4, ::4] / 255 for which in ([column], old))
        shared, joint = (how(ink, theirs).sum(axis=(0, 2, 3)) for how in (np.minimum, np.maximum))
        alike[column] = old[np.argmax(shared / joint.clip(1))]
    return alike
