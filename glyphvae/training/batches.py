"""Training batches.

A batch, with its masks and noise, is a function of the seed and the step alone. So any number of
replicas make the update that one device would, and a resumed run sees what it would have seen.
"""

from collections import Counter

import numpy as np
import tensorflow as tf

from glyphvae.corpus.corpus import Corpus
from glyphvae.corpus.sampling import as_ids, as_mask, draw_columns
from glyphvae.presets import Preset
from glyphvae.training.augmentation import Batch, augment

_ONE_CASE_ONLY = 0.3
_LARGE_FAMILY = 12


class Batches:
    """Draws batches, in the layout that `FontModel` describes, from some rows of a corpus."""

    def __init__(self, corpus: Corpus, rows: np.ndarray, preset: Preset, seed: int) -> None:
        self.corpus, self.rows, self.preset, self.seed = corpus, rows, preset, seed
        self.epoch = favouring_small_families(corpus, rows) if preset.augment else rows
        self.upper = np.array([char.isupper() for char in corpus.charset])
        self.lower = np.array([char.islower() for char in corpus.charset])
        # People give letters far more often than punctuation, and read them more.
        letters = np.array([char.isalnum() and char.isascii() for char in corpus.charset])
        self.target_odds = np.where(letters, 2.5, 1.0)
        self.observed_odds = np.where(self.upper | self.lower, 4.0, 0.5) * self.target_odds

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self.seed, 0, step])
        rows = self._rows(step)
        present = self.corpus.present[rows]
        ids = self._observed(rng, present)
        count = self.preset.targets_per_font or len(self.corpus.charset)
        # With few targets a font, none is spent on a glyph that the decoder could copy.
        seen = as_mask(ids, present.shape[1])
        wanted = draw_columns(rng, present * self.target_odds * np.where(seen, 0.1, 1.0), count)
        batch = {
            "ids": ids,
            "rasters": self.corpus.ink(rows[:, None], ids),
            "metrics": self.corpus.metrics[rows[:, None], ids],
            "wanted": wanted,
            "target_rasters": self.corpus.ink(rows[:, None], wanted),
            "target_metrics": self.corpus.metrics[rows[:, None], wanted],
            "noise": rng.standard_normal((len(rows), self.preset.latent_size), np.float32),
            "attends": np.ones(len(rows), bool),
        }
        if self.preset.augment:
            augment(rng, batch)
        return batch

    def signature(self, fonts: int | None = None) -> dict[str, tf.TensorSpec]:
        """Shapes and types that fit any batch, so that a step is traced once."""
        specs = {}
        for name, array in self[0].items():
            leading = [fonts] if name in ("noise", "attends") else [fonts, None]
            specs[name] = tf.TensorSpec([*leading, *array.shape[len(leading) :]], array.dtype)
        return specs

    def dataset(self, first_step: int = 0) -> tf.data.Dataset:
        """The batches from `first_step` on, without end."""
        specs = self.signature(self.preset.fonts_per_batch)

        def load(step: tf.Tensor) -> dict[str, tf.Tensor]:
            dtypes = [spec.dtype for spec in specs.values()]
            arrays = tf.numpy_function(lambda s: list(self[int(s)].values()), [step], dtypes)
            return {
                name: tf.ensure_shape(array, spec.shape)
                for (name, spec), array in zip(specs.items(), arrays, strict=True)
            }

        return tf.data.Dataset.counter(first_step).map(load).prefetch(2)

    def _rows(self, step: int) -> np.ndarray:
        """The fonts of a step, from an endless series of shuffled epochs."""
        size = self.preset.fonts_per_batch
        epochs, places = np.divmod(step * size + np.arange(size), len(self.epoch))
        orders = {
            epoch: np.random.default_rng([self.seed, 1, epoch]).permutation(self.epoch)
            for epoch in set(epochs)
        }
        return np.array([orders[epoch][place] for epoch, place in zip(epochs, places, strict=True)])

    def _observed(self, rng: np.random.Generator, present: np.ndarray) -> np.ndarray:
        if not self.preset.observed_counts:
            return as_ids(glyph_dropout(rng, present, self.preset.glyph_dropout))
        odds = present * self.observed_odds
        if self.preset.augment:
            case = np.where(rng.random((len(odds), 1)) < 0.5, self.upper, self.lower) & present
            narrowed = (rng.random(len(odds)) < _ONE_CASE_ONLY) & case.any(axis=1)
            odds[narrowed] *= case[narrowed]
        return draw_columns(rng, odds, rng.choice(self.preset.observed_counts))


def favouring_small_families(corpus: Corpus, rows: np.ndarray) -> np.ndarray:
    """`rows` with repeats. Text faces come in a dozen weights, and would drown a lone script."""
    fonts = [corpus.fonts[row] for row in rows]
    sizes = Counter(font["family"] for font in fonts if "restyled" not in font)
    members = np.array([_LARGE_FAMILY if "restyled" in f else sizes[f["family"]] for f in fonts])
    return np.repeat(rows, np.sqrt(_LARGE_FAMILY / members).round().clip(1).astype(int))


def glyph_dropout(rng: np.random.Generator, present: np.ndarray, rate: float) -> np.ndarray:
    """§5.3: drops each glyph with probability `rate`, drawing again for a font left with none."""
    kept = np.zeros_like(present)
    while (empty := present.any(axis=1) & ~kept.any(axis=1)).any():
        kept[empty] = (present & (rng.random(present.shape) >= rate))[empty]
    return kept
