import dataclasses
import zipfile

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tiny_models import tiny_preset

from glyphvae import modelfile
from glyphvae.errors import InputError
from glyphvae.model import saving
from glyphvae.run_settings import RunSettings
from glyphvae.training import averaging, trainer, validation
from glyphvae.training.flow_batches import FlowBatches

PRESET = tiny_preset("flow", warmup_steps=0, fonts_per_batch=2)


def stored_arrays(path):
    with zipfile.ZipFile(path) as archive, h5py.File(archive.open("model.weights.h5")) as file:
        found = []
        file.visititems(lambda _, item: found.append(item) if hasattr(item, "shape") else None)
        return np.hstack([np.ravel(item) for item in found])


def test_a_run_learns_keeps_its_average_and_resumes_exactly(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(trainer, "CHECKPOINT_SHARE", 1e9)
    monkeypatch.setattr(averaging, "_EARLY_MEMORY", 1)
    monkeypatch.setattr(validation, "_HARD_BATCHES", 1)
    run = RunSettings(tmp_path, steps=2, validate_every=1, precision="float32")
    best = modelfile.inspect(trainer.train(corpus, PRESET, run))
    first, second = best.record["history"]
    assert second["hard_drawing"] < first["hard_drawing"]
    tags = set(EventAccumulator(str(tmp_path / "tensorboard")).Reload().Tags()["tensors"])
    assert tags >= {"train/drawing", "train/planning", "dev/hard_kl", "dev/completions"}

    checkpoints = sorted((tmp_path / "checkpoints").iterdir())
    kept, *steps = (
        np.hstack([*map(np.ravel, saving.load(modelfile.inspect(path)).get_weights())])
        for path in (best.path, *checkpoints)
    )
    assert_allclose(kept, np.mean(steps, axis=0), atol=1e-6)
    assert np.abs(kept - steps[-1]).max() > 1e-4

    whole = stored_arrays(checkpoints[-1])
    checkpoints[-1].unlink()
    monkeypatch.setattr(trainer.Trainer, "_validate", lambda _: None)
    trainer.train(corpus, PRESET, run)
    assert_array_equal(stored_arrays(checkpoints[-1]), whole)


def test_a_batch_has_the_recipes_noise_and_hides_what_a_picture_would(corpus):
    preset = PRESET.changed({"fonts_per_batch": 100, "observed_counts": (1,), "restyled": 0.0})
    batch = FlowBatches(corpus, corpus.split("train"), preset, seed=0)[0]
    levels = batch["levels"]
    assert levels.min() >= 0.5 and levels.max() == 100 and 5 < np.median(levels) < 11
    assert 0.12 < np.isnan(batch["metrics"][:, 0, -1]).mean() < 0.4
    assert 0.85 < batch["attends"].mean() < 1 and np.isfinite(batch["target_metrics"]).all()
    assert batch["dropout"].mean() == pytest.approx(1, abs=0.06) and batch["dropout"].min() == 0
    inside = batch["target_fields"][..., 2:-2, 2:-2] > 0
    assert np.mean(inside == (batch["target_rasters"] > 0.5)) > 0.9999


def test_it_is_trained_on_the_rasters_that_completion_shows_it(corpus):
    preset = PRESET.changed({"restyled": 0.0, "augment": False})
    batch = FlowBatches(corpus, np.array([3]), preset, seed=0)[0]
    char = corpus.charset[batch["ids"][0, 0]]
    glyph = corpus.glyphs(3, char, preset.raster_size)[char]
    assert np.abs(batch["rasters"][0, 0] - glyph.raster).mean() < 0.002
    assert_allclose(batch["metrics"][0, 0], glyph.metrics, atol=2e-3)


def test_a_corpus_without_outlines_is_refused(corpus):
    pictures = dataclasses.replace(corpus, curves=None, curve_counts=None)
    with pytest.raises(InputError, match="prepare the corpus again"):
        FlowBatches(pictures, pictures.split("train"), PRESET, seed=0)
