"""The flow model's batches, all painted from outlines."""

import numpy as np

from glyphvae.errors import InputError
from glyphvae.model.flow.canvas import INNER, MARGIN, NOISE_LEVELS, SIZE, USUAL_UNIT
from glyphvae.model.flow.sizes import Sizes
from glyphvae.presets import FlowPreset, Preset
from glyphvae.training.augmentation import Batch
from glyphvae.training.batches import Batches
from glyphvae.training.restyling.painter import Painter
from glyphvae.training.restyling.restyler import Plan

# Noise levels are log-normal, but for a share at the highest, where drawing starts.
_LOG_LEVEL, _LOG_LEVEL_SPREAD, _LOWEST_LEVEL, _AT_THE_HIGHEST = 1.95, 1.3, 0.5, 0.07
# Shares of a batch's fonts, and of the planner's codes.
_Z_ALONE, _NO_SPACING, _OFF_THE_BASELINE, _DROPPED = 0.06, 0.25, 0.15, 0.3


class FlowBatches(Batches):
    """Adds these to the layout that `FontModel` describes:

    target_fields   [fonts, n, 128, 128]    signed distances, in pixels
    pixel_noise     [fonts, n, 128, 128]    and its deviations, `levels` [fonts, n]
    dropout         [fonts, glyphs, style]  a factor on the codes that the planner reads
    """

    preset: FlowPreset
    COPIED = 1.0

    def _painter(self) -> Painter:
        if self.corpus.curves is None:
            raise InputError("the flow model is trained on outlines; prepare the corpus again")
        return Painter(SIZE, MARGIN)

    def _glyphs(
        self, rng: np.random.Generator, plans: list[Plan], ids: np.ndarray, wanted: np.ndarray
    ) -> Batch:
        real, given = np.hstack([ids, wanted]) >= 0, ids.shape[1]
        ink, fields = np.zeros((2, *real.shape, SIZE, SIZE), np.float32)
        metrics = np.full((*real.shape, 5), np.nan, np.float32)
        for font, plan in enumerate(plans):
            painted = self.restyler.paint(
                rng, plan, *(n[n >= 0] for n in (ids[font], wanted[font]))
            )
            place = font, real[font]
            ink[place], fields[place] = painted.coverage(), painted.field()
            metrics[place] = painted.metrics
        levels = rng.lognormal(_LOG_LEVEL, _LOG_LEVEL_SPREAD, wanted.shape)
        levels[rng.random(wanted.shape) < _AT_THE_HIGHEST] = np.inf
        return {
            "rasters": ink[:, :given, INNER, INNER],
            "metrics": metrics[:, :given],
            "target_rasters": ink[:, given:, INNER, INNER],
            "target_metrics": metrics[:, given:],
            "target_fields": fields[:, given:],
            "levels": levels.clip(_LOWEST_LEVEL, NOISE_LEVELS[0]).astype(np.float32),
            "pixel_noise": rng.standard_normal((*wanted.shape, SIZE, SIZE), np.float32),
            "dropout": np.ones((*ids.shape, Sizes.of(self.preset).style), np.float32),
        }

    def _augment(self, rng: np.random.Generator, batch: Batch) -> None:
        """Letters from a picture have no side bearings, and may stand a little off their line."""
        metrics = batch["metrics"]
        kind = rng.random(len(metrics))
        metrics[kind < _NO_SPACING, :, -1] = np.nan
        error = 0.1 * USUAL_UNIT * (_OFF_THE_BASELINE - kind).clip(0)[:, None, None]
        metrics[..., 1:4:2] += error * rng.standard_normal((*metrics.shape[:2], 1))
        batch["attends"] = rng.random(len(metrics)) >= _Z_ALONE
        batch["dropout"] *= (rng.random(batch["dropout"].shape) >= _DROPPED) / (1 - _DROPPED)


def batches_for(preset: Preset) -> type[Batches]:
    return FlowBatches if isinstance(preset, FlowPreset) else Batches
