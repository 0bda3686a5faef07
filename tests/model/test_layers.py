import ast
import itertools
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import ndimage

import glyphvae
from glyphvae.model.layers.hyper_conv_transpose import HyperConvTranspose
from glyphvae.model.layers.masked_set_max_pooling import MaskedSetMaxPooling
from glyphvae.model.layers.metric_scaler import MetricScaler
from glyphvae.model.small.forgiving_warp import displace
from glyphvae.model.small.metric_prior import MetricPrior
from glyphvae.model.small.residual import Residual
from glyphvae.model.small.set_attention import SetAttention
from glyphvae.model.tensors import depth_to_space, space_to_depth

seeds = st.integers(0, 2**16)
GEOMETRIES = [(5, 2), (5, 1), (2, 2), (4, 2), (3, 3)]


def normal(rng, *shape):
    return rng.standard_normal(shape, np.float32)


def numpy_layer(features, z, weights, size, stride):
    """Appendix A's T by its definition: each input pixel stamps the kernel onto the output."""
    kernel, bias = (
        np.maximum(z @ w1 + b1, 0) @ w2 + b2 for w1, b1, w2, b2 in (weights[:4], weights[4:])
    )
    fonts, glyphs, height, width, channels = features.shape
    kernel = kernel.reshape(fonts, size, size, -1, channels)
    out = np.zeros((fonts, glyphs, height * stride, width * stride, 1)) + bias[:, None, None, None]
    padding = {5: 2, 4: 1}.get(size, 0)
    for i, j, a, b in itertools.product(range(height), range(width), range(size), range(size)):
        y, x = i * stride + a - padding, j * stride + b - padding
        if 0 <= y < out.shape[2] and 0 <= x < out.shape[3]:
            out[:, :, y, x] += np.einsum("fgc,foc->fgo", features[:, :, i, j], kernel[:, a, b])
    return out


@pytest.mark.parametrize(("size", "stride"), GEOMETRIES)
def test_the_hypernetwork_layer_and_its_gradients_match_numpy(size, stride):
    rng = np.random.default_rng(size)
    features, z = tf.constant(normal(rng, 3, 2, 4, 3, 5)), tf.constant(normal(rng, 3, 6))
    layer = HyperConvTranspose(4, size, stride, hidden_units=7)
    layer.build(features.shape, z.shape)
    layer.set_weights([0.3 * normal(rng, *weight.shape) for weight in layer.weights])
    with tf.GradientTape() as tape:
        tape.watch([features, z])
        out = layer(features, z)
    probe = normal(rng, *out.shape)
    gradients = tape.gradient(out, [features, z, *layer.weights], tf.constant(probe))
    values = [np.array(x, float) for x in (features, z, *layer.get_weights())]

    def reference(values):
        return numpy_layer(values[0], values[1], values[2:], size, stride)

    assert_allclose(out, reference(values), atol=1e-4)
    for index, gradient in enumerate(gradients):
        direction = rng.standard_normal(gradient.shape)
        ahead, behind = (
            reference([v + step * direction if n == index else v for n, v in enumerate(values)])
            for step in (1e-6, -1e-6)
        )
        slope = np.sum((ahead - behind) * probe) / 2e-6
        assert np.sum(gradient * direction) == pytest.approx(slope, rel=1e-3, abs=1e-3)


@given(seeds)
def test_pooling_is_the_maximum_of_the_observed_members(seed):
    rng = np.random.default_rng(seed)
    features, observed = normal(rng, 4, 3, 6), rng.random((4, 3)) < 0.5
    expected = [
        f[o].max(0) if o.any() else np.zeros(6) for f, o in zip(features, observed, strict=True)
    ]
    features[~observed] = np.nan
    assert_allclose(MaskedSetMaxPooling()(features, observed), expected)


@given(seeds)
def test_attention_reads_only_what_is_visible(seed):
    rng = np.random.default_rng(seed)
    queries, memory = normal(rng, 2, 3, 8), normal(rng, 2, 5, 4)
    visible = np.array([[True, False, True, True, False], [False] * 5])
    layer = SetAttention(2, 4)
    layer(queries, memory, visible)
    layer.set_weights([normal(rng, *weight.shape) for weight in layer.weights])
    out = layer(queries, memory, visible)
    alone = layer(queries[:1], memory[:1, visible[0]], np.ones((1, 3), bool))
    assert_allclose(out[:1], alone, atol=1e-4)
    assert not np.allclose(out[0], queries[0])
    assert_allclose(out[1], queries[1])


@pytest.mark.parametrize(
    ("layer", "inputs"),
    [
        (lambda: HyperConvTranspose(3, 5, 2, 4), [((2, 4, 4, 2), "float32"), ((3,), "float32")]),
        (MaskedSetMaxPooling, [((3, 4), "float32"), ((3,), "bool")]),
        (lambda: SetAttention(2, 3), [((2, 4), "float32"), ((3, 5), "float32"), ((3,), "bool")]),
        (lambda: Residual(5), [((4,), "float32")]),
        (lambda: Residual(5, (3, 1)), [((4, 4, 2), "float32")]),
    ],
)
def test_a_layer_states_its_shape_and_survives_saving(layer, inputs, tmp_path):
    rng = np.random.default_rng(0)
    symbols = [keras.Input(shape, dtype=dtype) for shape, dtype in inputs]
    model = keras.Model(symbols, layer()(*symbols))
    model.set_weights([normal(rng, *weight.shape) for weight in model.weights])
    values = [normal(rng, 2, *shape).astype(dtype) for shape, dtype in inputs]
    model.save(tmp_path / "layer.keras")
    assert model(values).shape[1:] == model.output_shape[1:]
    assert_allclose(keras.saving.load_model(tmp_path / "layer.keras")(values), model(values))


def test_layers_and_networks_import_neither_tensorflow_nor_kerass_insides():
    package = Path(glyphvae.__file__).parent
    waiting = [*package.glob("model/layers/*.py"), *package.glob("model/*/network*.py")]
    seen = set()
    while waiting:
        seen.add(path := waiting.pop())
        for name in imported_by(path):
            assert not name.startswith(("tensorflow", "keras.src")), path
            module = package.parent / f"{name.replace('.', '/')}.py"
            waiting += [module] if module.exists() and module not in seen else []
    assert package / "model" / "small" / "set_attention.py" in seen


def imported_by(path):
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (node.module, *(f"{node.module}.{alias.name}" for alias in node.names))


@given(seeds)
def test_displacing_matches_scipy(seed):
    rng = np.random.default_rng(seed)
    images, down, across = normal(rng, 3, 2, 64, 64)
    rows, columns = np.indices((64, 64))
    for out, image, dy, dx in zip(
        displace(images, down, across), images, down, across, strict=True
    ):
        expected = ndimage.map_coordinates(
            image, [rows + dy, columns + dx], order=1, mode="nearest"
        )
        assert_allclose(out, expected, atol=0.02)


def test_the_block_reshapes_match_tensorflows():
    x = normal(np.random.default_rng(0), 2, 4, 6, 8)
    assert_allclose(depth_to_space(x, 2), tf.nn.depth_to_space(x, 2))
    assert_allclose(space_to_depth(x, 2), tf.nn.space_to_depth(x, 2))


@given(st.floats(0.01, 4000))
def test_metrics_in_any_unit_give_the_same_offsets_and_come_back(corpus, factor):
    scaler = MetricScaler(len(corpus.charset))
    scaler.adapt(corpus.metrics)
    metrics, ids = np.array(corpus.metrics[2:4]), np.indices((2, len(corpus.charset)))[1]
    observed = ids < 3
    unit = scaler.unit(factor * metrics, ids, observed)
    offsets = scaler(factor * metrics, ids, unit)
    assert_allclose(offsets, scaler(metrics, ids, scaler.unit(metrics, ids, observed)), atol=1e-3)
    assert_allclose(scaler.restore(offsets, ids, unit) / factor, metrics, atol=1e-5)


def test_the_metric_prior_learns_that_two_glyphs_vary_together():
    rng = np.random.default_rng(0)
    corpus = normal(rng, 3000, 3, 5)
    corpus[:, 1] = -0.5 * corpus[:, 0]
    prior = MetricPrior(3)
    prior.adapt(corpus)
    seen = np.array([[[1, -2, 0.5, np.nan, np.nan]]], np.float32)
    expected = prior.expected(prior(seen, np.array([[0]])), np.array([[1, 2]]))
    assert_allclose(expected[0], [[-0.5, 1, -0.25, 0, 0], [0] * 5], atol=0.12)
