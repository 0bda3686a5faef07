"""Training batches.

A batch, with its masks and noise, is a function of the seed and the step alone. So any number of
replicas make the update that one device would, and a resumed run sees what it would have seen.
"""

import math

import joblib
import numpy as np
import tensorflow as tf

from glyphvae.corpus.corpus import Corpus
from glyphvae.corpus.odds import Odds
from glyphvae.corpus.sampling import as_ids, as_mask, draw_columns
from glyphvae.glyphs.glyph import MARGIN
from glyphvae.presets import GlyphNetPreset, Preset
from glyphvae.training.augmentation import Batch, augment
from glyphvae.training.restyling.painter import Painter
from glyphvae.training.restyling.restyler import Plan, Restyler

# Redrawing an observed glyph in the other style of a pair teaches it to keep a given form.
_RESTYLED_COPY = 25.0
_MOST_LOADERS = 8
_PER_FONT = ("noise", "attends", "change")


class Batches:
    """Draws batches, in the layout that `FontModel` describes, from some rows of a corpus."""

    # The odds of a target that is also observed. With few targets a font, none is spent on a glyph
    # that the decoder could copy.
    COPIED = 0.1

    def __init__(
        self,
        corpus: Corpus,
        rows: np.ndarray,
        preset: Preset,
        seed: int,
        targets: int | None = None,
    ) -> None:
        self.targets = targets or preset.targets_per_font or len(corpus.charset)
        self.corpus, self.rows, self.preset, self.seed = corpus, rows, preset, seed
        self.odds = Odds(corpus, rows)
        self.restyler = Restyler(corpus, rows, preset.restyled, self._painter())
        # A sliver can vanish when its overlaps are removed.
        self.present = corpus.present & (corpus.curve_counts is None or corpus.curve_counts > 0)

    def __getitem__(self, step: int) -> Batch:
        rng = np.random.default_rng([self.seed, 0, step])
        plans = [self.restyler.plan(rng, row) for row in self._rows(rng, step).tolist()]
        rows, target_rows = np.array([plan.rows for plan in plans]).T
        change = np.array([plan.change for plan in plans], np.float32)
        ids = self._observed(rng, self.present[rows])
        copied = np.where(change[:, :1], _RESTYLED_COPY, self.COPIED)
        odds = self.odds.targets * np.where(as_mask(ids, len(self.corpus.charset)), copied, 1)
        wanted = draw_columns(rng, odds * self.present[target_rows], self.targets)
        batch = {
            "ids": ids,
            "wanted": wanted,
            "noise": rng.standard_normal((len(rows), self.preset.latent_size), np.float32),
            "attends": np.ones(len(rows), bool),
            "change": change,
        }
        batch |= self._glyphs(rng, plans, ids, wanted)
        if self.preset.augment:
            self._augment(rng, batch)
        return batch

    def typical_rows(self, most: int) -> np.ndarray:
        """A sample in which each font is about as common as it is in the batches."""
        if self.preset.augment:
            return np.random.default_rng([self.seed, 2]).choice(self.rows, most, p=self.odds.fonts)
        return self.rows[:: math.ceil(len(self.rows) / most)]

    def signature(self, fonts: int | None = None) -> dict[str, tf.TensorSpec]:
        """Shapes and types that fit any batch, so that a step is traced once."""
        specs = {}
        for name, array in self[0].items():
            leading = [fonts] if name in _PER_FONT else [fonts, None]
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

        # Painting is the slow part of a step on a machine with a GPU, which has cores to spare.
        loaders = min(max(joblib.cpu_count() // 2, 1), _MOST_LOADERS)
        # An iterator that is freed holds the GIL while it waits for the tuner, which can deadlock.
        options = tf.data.Options()
        options.autotune.enabled = False
        steps = tf.data.Dataset.counter(first_step).with_options(options)
        return steps.map(load, loaders, deterministic=True).prefetch(2)

    def _painter(self) -> Painter:
        return Painter(self.corpus.raster_size, MARGIN)

    def _glyphs(
        self, rng: np.random.Generator, plans: list[Plan], ids: np.ndarray, wanted: np.ndarray
    ) -> Batch:
        """The corpus's own, but for the fonts that take a new look."""
        rows, target_rows = np.array([plan.rows for plan in plans]).T[..., None]
        glyphs = {
            "rasters": self.corpus.ink(rows, ids),
            "metrics": self.corpus.metrics[rows, ids],
            "target_rasters": self.corpus.ink(target_rows, wanted),
            "target_metrics": self.corpus.metrics[target_rows, wanted],
        }
        for font, plan in enumerate(plans):
            if not plan.look:
                continue
            given, asked = (columns[columns >= 0] for columns in (ids[font], wanted[font]))
            painted = self.restyler.paint(rng, plan, given, asked)
            for name, values in (("rasters", painted.coverage()), ("metrics", painted.metrics)):
                glyphs[name][font, : len(given)] = values[: len(given)]
                glyphs[f"target_{name}"][font, : len(asked)] = values[len(given) :]
        return glyphs

    def _augment(self, rng: np.random.Generator, batch: Batch) -> None:
        augment(rng, batch)

    def _rows(self, rng: np.random.Generator, step: int) -> np.ndarray:
        """The fonts of a step: by their odds, or from an endless series of shuffled epochs."""
        size = self.preset.fonts_per_batch
        if self.preset.augment:
            return rng.choice(self.rows, size, p=self.odds.fonts)
        epochs, places = np.divmod(step * size + np.arange(size), len(self.rows))
        orders = {
            epoch: np.random.default_rng([self.seed, 1, epoch]).permutation(self.rows)
            for epoch in set(epochs)
        }
        return np.array([orders[epoch][place] for epoch, place in zip(epochs, places, strict=True)])

    def _observed(self, rng: np.random.Generator, present: np.ndarray) -> np.ndarray:
        if not self.preset.observed_counts:
            return as_ids(glyph_dropout(rng, present, self.preset.glyph_dropout))
        odds = present * (self.odds.observed(rng, len(present)) if self.preset.augment else 1)
        counts = self.preset.observed_counts
        if not isinstance(self.preset, GlyphNetPreset):
            return draw_columns(rng, odds, rng.choice(counts))
        # Batch norm would make up for a whole batch that shows one glyph, but only in training.
        shown = np.arange(max(counts)) < rng.choice(counts, (len(odds), 1))
        ids = draw_columns(rng, odds, max(counts))
        return np.where(shown[:, : ids.shape[1]], ids, -1)


def glyph_dropout(rng: np.random.Generator, present: np.ndarray, rate: float) -> np.ndarray:
    """§5.3: drops each glyph with probability `rate`, drawing again for a font left with none."""
    kept = np.zeros_like(present)
    while (empty := present.any(axis=1) & ~kept.any(axis=1)).any():
        kept[empty] = (present & (rng.random(present.shape) >= rate))[empty]
    return kept
