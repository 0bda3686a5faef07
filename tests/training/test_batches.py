import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from tiny_models import tiny_preset

from glyphvae.corpus.odds import Odds
from glyphvae.training.batches import Batches, glyph_dropout


@given(st.integers(0, 2**16))
def test_dropout_never_empties_a_font_or_keeps_an_absent_glyph(seed):
    rng = np.random.default_rng(seed)
    present = rng.random((50, 3)) < 0.5
    kept = glyph_dropout(rng, present, 0.7)
    assert_array_equal(kept.any(axis=1), present.any(axis=1))
    assert not (kept & ~present).any()


def test_dropout_keeps_three_glyphs_in_ten():
    kept = glyph_dropout(np.random.default_rng(0), np.ones((2000, 26), bool), 0.7)
    assert kept.mean() == pytest.approx(0.3, abs=0.01)


@given(st.integers(0, 10**6), st.sampled_from(["paper", "default"]))
def test_a_font_is_never_asked_for_a_character_that_it_lacks(corpus, step, name):
    batch = Batches(corpus, np.array([1]), tiny_preset(name), seed=0)[step]
    for ids in (batch["ids"], batch["wanted"]):
        assert (ids >= 0).any(axis=1).all() and corpus.present[1, ids[ids >= 0]].all()
    assert not corpus.present[1].all()


def test_the_dataset_resumes_at_any_step(corpus):
    batches = Batches(corpus, corpus.split("train"), tiny_preset("default"), seed=3)
    for step, batch in enumerate(batches.dataset(5).take(3), 5):
        for name, array in batches[step].items():
            assert_array_equal(batch[name], array)


def test_an_epoch_shows_each_training_font_once(corpus):
    preset = tiny_preset("paper", fonts_per_batch=3)
    batches = Batches(corpus, corpus.split("train"), preset, seed=0)
    inks = [
        batches[step]["target_rasters"][font, batches[step]["wanted"][font] >= 0].sum()
        for step in (2, 3)
        for font in range(3)
    ]
    assert sorted(inks) == pytest.approx(
        sorted(corpus.ink(corpus.split("train")).sum(axis=(1, 2, 3))), rel=1e-4
    )


def test_a_lone_font_comes_more_often_than_a_member_of_a_large_family(corpus):
    fonts = [{"family": "Text"}] * 9 + [{"family": "Script"}]
    odds = Odds(dataclasses.replace(corpus, fonts=fonts), np.arange(10)).fonts
    assert odds[9] == pytest.approx(9**0.55 * odds[0]) and odds.sum() == pytest.approx(1)
