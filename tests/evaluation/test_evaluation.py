import functools
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage
from skimage.metrics import structural_similarity
from tiny_models import tiny_model, tiny_preset

from glyphvae.cli.evaluate import COMMAND
from glyphvae.evaluation.protocol import Protocol, summarise
from glyphvae.evaluation.systems import BASELINES
from glyphvae.glyphs import scores
from glyphvae.model import saving

evaluate = functools.partial(COMMAND.main, "eval.py")


@given(st.integers(0, 2**16))
def test_ssim_is_scikit_images(corpus, seed):
    rng = np.random.default_rng(seed)
    real = corpus.ink(0, rng.integers(8))
    made = ndimage.gaussian_filter(corpus.ink(3, rng.integers(8)), rng.uniform(0, 3))
    expected = structural_similarity(1 - made, 1 - real, data_range=1)
    assert scores.ssim(made, real) == pytest.approx(expected, abs=1e-3)


def test_a_faint_glyph_has_a_fair_l2_but_loses_its_ink():
    real = np.zeros((64, 64), np.float32)
    real[:10, :10] = 1
    assert scores.l2(0.4 * real, real) == pytest.approx(36)
    assert scores.l2_thresholded(0.4 * real, real) == 100
    assert (scores.lost_pct(0.4 * real, real), scores.lost_pct(0.6 * real, real)) == (100, 0)


@given(st.integers(0, 1000))
def test_each_glyph_is_either_observed_or_hidden(corpus, seed):
    for count, question in Protocol(corpus, "train", seed).questions.items():
        for row, observed, hidden in zip(*question[:3], strict=True):
            ids = np.hstack([observed, hidden])
            assert (observed >= 0).sum() == count
            assert sorted(ids[ids >= 0]) == np.flatnonzero(corpus.present[row]).tolist()


def test_the_nearest_neighbour_is_chosen_by_observed_glyphs_and_scored_on_hidden_ones(corpus):
    protocol = Protocol(corpus)
    question, errors = protocol.questions[2], []
    for row, observed, hidden in zip(*question[:3], strict=True):
        gaps = np.square(corpus.ink(corpus.split("train")) - corpus.ink(row)).sum(axis=(2, 3))
        errors += list(gaps[gaps[:, observed].sum(axis=1).argmin(), hidden])
    result = protocol.run({"nn": BASELINES["nn"]})["full"]["nn"]["2"]
    assert result["l2"] == pytest.approx(np.mean(errors), abs=0.01)


def test_the_interval_has_the_width_that_theory_gives():
    totals = np.random.default_rng(0).normal(100, 10, 400)
    summary = summarise({"l2": 2 * totals}, np.full(400, 2))
    assert summary["l2_high"] - summary["l2_low"] == pytest.approx(2 * 1.96 * 0.5, rel=0.15)


def test_the_command_prints_draws_and_writes_the_table(corpus, corpus_folder, tmp_path, capsys):
    saving.save(tiny_model("paper-fc", corpus), tmp_path / "a.keras", {})
    saving.save(tiny_model("glyphnet", corpus), tmp_path / "b.keras", {})
    models = [f"--model={tmp_path}/a.keras", f"--compare=gan={tmp_path}/b.keras"]
    evaluate(
        [
            f"--data={corpus_folder}",
            *models,
            f"--json={tmp_path}/r.json",
            f"--figure={tmp_path}/f.png",
        ]
    )
    results = json.loads((tmp_path / "r.json").read_text())
    assert list(results) == ["full", "hard"] and list(results["hard"]) == [
        "model",
        "gan",
        "nn",
        "nn16",
    ]
    assert list(results["full"]["model"]) == ["1", "2", "4", "8"]
    assert results["full"]["nn"]["8"]["l2"] < results["full"]["model"]["8"]["l2"]
    assert f"{results['full']['nn']['8']['l2']:.0f} (" in capsys.readouterr().out
    assert Image.open(tmp_path / "f.png").height == 5 * 64


def test_a_model_of_other_characters_is_refused(corpus_folder, tmp_path, refusal):
    saving.save(saving.create(tiny_preset("paper-fc"), "XYZ"), tmp_path / "m.keras", {})
    line = refusal(evaluate, f"--data={corpus_folder}", f"--model={tmp_path}/m.keras")
    assert "different character sets: 3 characters (X Y Z) against 14" in line
