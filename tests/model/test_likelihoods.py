import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import fft, special, stats

from glyphvae.model import likelihoods

seeds = st.integers(0, 2**16)


def images(seed):
    return np.random.default_rng(seed).random((2, 3, 2, 64, 64), np.float32)


@given(seeds)
def test_the_dct_is_scipys_and_keeps_lengths(seed):
    x, _ = images(seed)
    transformed = likelihoods.dct(x).numpy()
    assert_allclose(transformed, fft.dctn(x, 2, axes=(-2, -1), norm="ortho"), atol=1e-4)
    assert np.linalg.norm(transformed) == pytest.approx(np.linalg.norm(x), rel=1e-5)


@given(seeds, st.sampled_from([0.001, 0.1, 1.0]))
def test_the_cauchy_likelihood_is_scipys(seed, scale):
    x, location = images(seed)
    f_x, f_location = (
        fft.dctn(a.astype(float), axes=(-2, -1), norm="ortho") for a in (x, location)
    )
    expected = -stats.cauchy.logpdf(f_x, f_location, scale).sum(axis=(-2, -1))
    assert_allclose(likelihoods.coefficient_cauchy(x, location, scale), expected, rtol=1e-4)


def test_the_bernoulli_likelihood_is_the_cross_entropy():
    ink, logits = images(0)
    logits = 20 * (logits - 0.5)
    expected = -ink * special.log_expit(logits) - (1 - ink) * special.log_expit(-logits)
    assert_allclose(likelihoods.bernoulli(ink, logits), expected, atol=1e-5)


@given(seeds)
def test_the_closed_form_kl_agrees_with_sampling(seed):
    rng = np.random.default_rng(seed)
    mean, log_variance = rng.normal(size=(2, 4)).astype(np.float32)
    posterior = stats.norm(mean, np.exp(log_variance / 2))
    z = posterior.rvs((50_000, 4), rng)
    ratios = (posterior.logpdf(z) - stats.norm.logpdf(z)).sum(axis=1)
    closed = float(likelihoods.kl_from_prior(mean, log_variance))
    assert closed == pytest.approx(ratios.mean(), abs=5 * stats.sem(ratios))


@given(st.integers(0, 2**32 - 1))
def test_a_fonts_cauchy_is_one_logarithm_of_its_counted_pixels_squared_error(seed):
    x, location = np.random.default_rng(seed).random((2, 2, 3, 64, 64), np.float32)
    counted = np.array([[True, False, True], [True, True, True]])
    squares = (((x - location) ** 2).sum(axis=(2, 3)) * counted).sum(axis=1)
    cost = likelihoods.font_cauchy(x, location, counted, 0.001)
    assert_allclose(cost, np.log1p(squares / 2e-6), rtol=1e-5)


def test_a_fonts_cauchy_prefers_the_mean_glyph_to_a_blank(corpus):
    ink = corpus.ink(np.arange(len(corpus.fonts))[:, None], np.arange(4)[None])
    mean, blank = (
        np.mean(likelihoods.font_cauchy(ink, guess, np.ones(ink.shape[:2], bool), 0.001))
        for guess in (ink.mean(axis=0), 0 * ink)
    )
    assert mean < blank
