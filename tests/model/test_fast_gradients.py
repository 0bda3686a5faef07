"""Each shortcut of the default model against the plain way to compute the same thing."""

import keras
import numpy as np
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from glyphvae.model.small.metric_prior import MetricPrior
from glyphvae.model.small.patch_critic import PatchCritic
from glyphvae.model.small.set_attention import attend
from glyphvae.model.tensors import shrink
from glyphvae.training.muon import Muon

seeds, sizes = st.integers(0, 2**16), st.integers(1, 5)


def assert_same_values_and_gradients(fast, plain, shapes, seed=0):
    rng = np.random.default_rng(seed)
    inputs = [tf.constant(rng.standard_normal(shape, np.float32)) for shape in shapes]
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(inputs)
        outputs = fast(*inputs), plain(*inputs)
    upstream = tf.constant(rng.standard_normal(outputs[1].shape, np.float32))
    ours, theirs = (
        [output, *tape.gradient(output, inputs, upstream, unconnected_gradients="zero")]
        for output in outputs
    )
    for one, other in zip(ours, theirs, strict=True):
        assert_allclose(one, tf.convert_to_tensor(other), rtol=1e-3, atol=1e-3)


@given(seeds, sizes, sizes, sizes)
def test_attention(seed, queries, items, channels):
    assert_same_values_and_gradients(
        attend,
        lambda query, key, value: tf.nn.softmax(tf.matmul(query, key, transpose_b=True)) @ value,
        [(2, 3, queries, channels), (2, 3, items, channels), (2, 3, items, 4)],
        seed,
    )


def test_the_critics_stem():
    critic = PatchCritic()
    critic.stem.bias.assign(np.linspace(-1, 1, critic.stem.filters))
    assert_same_values_and_gradients(
        critic._stem, lambda shape: critic.stem(shape[..., None]), [(2, 64, 64)]
    )


def test_shrinking():
    assert_same_values_and_gradients(
        lambda rasters: shrink(rasters, 4),
        lambda rasters: tf.reshape(
            tf.reduce_mean(tf.reshape(rasters, (2, 3, 4, 4, 4, 4)), (3, 5)), (2, 3, 16)
        ),
        [(2, 3, 16, 16)],
    )


def test_the_metric_prior_gives_the_factors_posterior_mean():
    rng, prior = np.random.default_rng(0), MetricPrior(4)
    prior.adapt(rng.standard_normal((50, 4, 5)))
    offsets, ids = rng.standard_normal((1, 2, 5), np.float32), np.array([[3, 1]])
    offsets[0, 1, 2] = np.nan
    known = np.isfinite(offsets)
    mean, noise, loadings = (weight[ids][known] for weight in prior.get_weights())
    trusted = loadings.T / noise
    expected = np.linalg.solve(trusted @ loadings + np.eye(20), trusted @ (offsets[known] - mean))
    assert_allclose(prior(offsets, ids)[0], expected, atol=1e-4)


def test_muon_moves_a_bias_as_adam_does():
    rng, ends = np.random.default_rng(0), []
    gradients = rng.standard_normal((4, 6), np.float32)
    for optimizer in Muon(0.1), keras.optimizers.Adam(0.1, beta_2=0.99, epsilon=1e-8):
        bias = keras.Variable(np.zeros(6, np.float32), name="bias")
        for gradient in gradients:
            optimizer.apply([tf.constant(gradient)], [bias])
        ends.append(bias.numpy())
    assert_allclose(*ends, atol=1e-5)
