"""Watching a model on the dev split."""

import logging
import math

import numpy as np
import tensorflow as tf

from glyphvae.corpus.corpus import Corpus
from glyphvae.corpus.neighbours import hard_subset
from glyphvae.glyphs import sheets
from glyphvae.glyphs.scores import l2
from glyphvae.model import saving
from glyphvae.presets import OBSERVED_COUNTS, Preset
from glyphvae.training.augmentation import Batch
from glyphvae.training.batches import Batches
from glyphvae.training.flow_batches import batches_for

_HARD_BATCHES = 8
_L2_FONTS, _L2_TARGETS, _FONTS_AT_ONCE = 192, 2, 32
_PICTURE_FONTS, _PICTURE_GLYPHS = 8, 16
FEWEST_JUDGES = 10
_log = logging.getLogger(__name__)


def dev_rows(corpus: Corpus) -> np.ndarray:
    """The fonts to validate on, with a warning if they cannot tell a good model from a bad one."""
    rows = corpus.split("dev")
    if not len(rows):
        _log.warning(
            "The data has no dev split to choose a model by, so training fonts stand in for it."
        )
        return corpus.split("train")
    if len(rows) < FEWEST_JUDGES:
        _log.warning(
            "The dev split has %d font(s), too few to choose a model: which weights are kept, and "
            "when training stops, is partly chance. Give it %d or more in fonts.csv.",
            len(rows),
            FEWEST_JUDGES,
        )
    return rows


def judging_rows(corpus: Corpus, dev: np.ndarray) -> np.ndarray:
    """The fonts whose loss chooses the model: the hard subset or, if that is too few, all."""
    hard = hard_subset(corpus, dev)
    return hard if len(hard) >= FEWEST_JUDGES else dev


class Validation:
    """Scores weights on the same fonts, masks and noise every time.

    They are set into `model`, which is the model as users load it: float32, on one device.
    """

    def __init__(self, preset: Preset, corpus: Corpus, dev: np.ndarray, hard: np.ndarray) -> None:
        plain = {"augment": False} | ({"restyled": 0.0} if preset.restyled else {})

        def batches(rows: np.ndarray, targets: int | None = None, **changes: object) -> Batches:
            return batches_for(preset)(corpus, rows, preset.changed(changes | plain), 0, targets)

        self.model = model = saving.create(preset, corpus.charset)
        self.hard = batches(hard)
        self.hard_batches = max(_HARD_BATCHES, math.ceil(len(hard) / preset.fonts_per_batch))
        self.by_count = {
            count: batches(
                dev,
                observed_counts=(count,),
                fonts_per_batch=min(len(dev), _FONTS_AT_ONCE),
                targets=_L2_TARGETS,
            )
            for count in OBSERVED_COUNTS
            if count < len(corpus.charset)
        }
        self.l2_batches = math.ceil(min(len(dev), _L2_FONTS) / _FONTS_AT_ONCE)
        self.pictured = batches(
            dev,
            observed_counts=(4,),
            fonts_per_batch=min(len(dev), _PICTURE_FONTS),
            targets=_PICTURE_GLYPHS,
        )[0]
        signature = [self.hard.signature()]
        self.test_step = tf.function(model.test_step, input_signature=signature, autograph=False)
        self.complete = tf.function(model, input_signature=signature, autograph=False)

    def scores(self) -> dict[str, float]:
        """The losses on the hard subset, and L2 a hidden glyph by the number observed."""
        terms = [self.test_step(self.hard[step]) for step in range(self.hard_batches)]
        scores = {f"hard_{name}": float(np.mean([t[name] for t in terms])) for name in terms[0]}
        for count, batches in self.by_count.items():
            errors = np.hstack([self._errors(batches[step]) for step in range(self.l2_batches)])
            if errors.size:
                scores[f"l2_{count}"] = float(errors.mean())
        return scores

    def picture(self) -> np.ndarray:
        """Real fonts, each above its completion from the glyphs in red."""
        batch = self.pictured
        given = batch["rasters"] * (batch["ids"] >= 0)[..., None, None]
        real = np.hstack([given, batch["target_rasters"]])
        made = np.hstack([0 * given, self._rasters(batch)])
        rows = np.stack([real, made], axis=1).reshape(-1, *real.shape[1:])
        return sheets.sheet(rows, np.arange(rows.shape[1])[None] < given.shape[1])

    def _rasters(self, batch: Batch) -> np.ndarray:
        return self.complete(batch | {"wanted": batch["wanted"].clip(0)})["rasters"].numpy()

    def _errors(self, batch: Batch) -> np.ndarray:
        hidden = (batch["wanted"][..., None] != batch["ids"][:, None]).all(axis=-1)
        errors = l2(self._rasters(batch), batch["target_rasters"])
        return errors[hidden & (batch["wanted"] >= 0)]
