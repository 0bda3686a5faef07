import dataclasses
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from tiny_models import tiny_preset

from glyphvae.errors import InputError
from glyphvae.model import saving
from glyphvae.modelfile import ModelFile
from glyphvae.training.transfer import take_over


def with_columns(corpus, charset, columns):
    arrays = {name: getattr(corpus, name)[:, columns] for name in ("rasters", "metrics", "present")}
    return dataclasses.replace(corpus, charset=charset, **arrays, curves=None, curve_counts=None)


@pytest.fixture
def taken_over(monkeypatch):
    """Saving and loading are tested elsewhere, and slow."""

    def run(start, preset, corpus):
        monkeypatch.setattr(saving, "load", lambda _: start)
        file = ModelFile(Path("start.keras"), start.preset, start.charset, {}, ())
        take_over(model := saving.create(preset, corpus.charset), file, corpus, np.arange(6))
        return model

    return run


@pytest.mark.parametrize("name", ["default", "flow"])
def test_old_characters_stay_and_a_new_one_starts_near_its_look_alike(name, corpus, taken_over):
    start = saving.create(tiny_preset(name), "HOn")
    start.adapt(2 * corpus.metrics[:, [0, 1, 4]])
    wider = with_columns(corpus, "nOHΘ", [4, 1, 0, 1])
    model = taken_over(start, start.preset, wider)
    model.adapt(wider.metrics)

    def rows(network, tables):
        return np.hstack([table.numpy().reshape(len(network.charset), -1) for table in tables])

    ours, theirs = (rows(network, network.by_character()) for network in (model, start))
    assert_array_equal(ours[2::-1], theirs)
    distances = np.linalg.norm(theirs - ours[3], axis=1)
    assert distances.argmin() == 1 and distances[1] > 0
    ours, theirs = (rows(network, network.measured_by_character()) for network in (model, start))
    assert np.array_equal(ours[2::-1], theirs) and ours[3].any()
    kernels = ([w.numpy() for w in m.weights if w.name == "kernel"] for m in (model, start))
    assert all(np.array_equal(*pair) for pair in zip(*kernels, strict=True))


def test_a_model_of_other_sizes_or_with_none_of_the_characters_is_refused(corpus, taken_over):
    start = saving.create(tiny_preset("paper-fc"), corpus.charset)
    with pytest.raises(InputError, match="do not fit this network"):
        taken_over(start, tiny_preset("paper-fc", latent_size=4), corpus)
    with pytest.raises(InputError, match="shares no character"):
        taken_over(start, start.preset, with_columns(corpus, "ΠΘ", [0, 1]))
