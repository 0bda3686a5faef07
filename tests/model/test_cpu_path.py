"""The fast paths give what the layers and optimiser that they stand in for give."""

import functools

import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from tiny_models import batch_of, inputs_of, tiny_model, tiny_preset

from glyphvae.model.layers.hyper_conv_transpose import HyperConvTranspose
from glyphvae.model.paper import cpu_path, winograd
from glyphvae.model.paper.model import PaperVAE
from glyphvae.training.fused_adam import FusedAdam
from glyphvae.training.precision import precision

sizes = st.integers(1, 5)


def relative_error(made, real):
    return np.linalg.norm(made - real) / np.linalg.norm(real)


@given(st.sampled_from([4, 8, 20, 64]), sizes, sizes, sizes, st.sampled_from([None, 1, 2]))
def test_winograd_matches_the_library_forwards_and_backwards(
    side, glyphs, channels, filters, strides
):
    rng = np.random.default_rng(side * glyphs)
    x = tf.constant(rng.standard_normal((glyphs, side, side, channels), "f"))
    shape = (filters, channels) if strides else (channels, filters)
    kernel = tf.constant(rng.standard_normal((5, 5, *shape), "f"))
    with tf.GradientTape(persistent=True) as tape:
        tape.watch([x, kernel])
        grid = cpu_path.swap_layout(x)
        if strides:
            fast = winograd.convolve_transposed(grid, kernel, strides)
            plain = HyperConvTranspose(filters, 5, strides)._one_font((x, kernel, 0.0))
        else:
            fast, plain = winograd.convolve(grid, kernel), tf.nn.conv2d(x, kernel, 1, "SAME")
        fast = cpu_path.swap_layout(fast, back=True)
    upstream = tf.constant(rng.standard_normal(plain.shape, "f"))
    results = ([y, *tape.gradient(y, [x, kernel], upstream)] for y in (fast, plain))
    assert max(map(relative_error, *results)) < 3e-5


def test_the_papers_model_draws_and_learns_alike_on_either_path(corpus, monkeypatch):
    def results(fast):
        monkeypatch.setattr(cpu_path, "suits", lambda *_: fast)
        keras.utils.set_random_seed(0)
        model = tiny_model("paper", corpus, cauchy_scale=1.0, fonts_per_batch=2, targets_per_font=2)
        assert isinstance(model.decoder, cpu_path.Decoder) == fast
        inputs, batch = inputs_of(model, corpus), batch_of(model, corpus)
        # Too many to draw at once, and not a number that splits evenly.
        inputs["wanted"] = np.tile(np.arange(11, dtype=np.int32), (2, 1))
        # Instance norm undoes most biases, so their gradients are rounding error.
        layers = [*model.encoder.per_glyph.layers, model.decoder.seed, *model.decoder.refiners]
        layers += [transposed.kernel_output for transposed in model.decoder.transposed]
        kernels = [w for layer in layers for w in layer.weights if w.name == "kernel"]

        @tf.function(autograph=False)
        def run():
            with tf.GradientTape() as tape:
                loss = model.negative_elbo(batch)[0]["loss"]
            return model(inputs)["rasters"], loss, tape.gradient(loss, kernels)

        return run()

    (plain, plain_loss, plain_slopes), (drawn, loss, slopes) = map(results, (False, True))
    assert np.std(plain) > 0.01
    assert_allclose(drawn, plain, atol=3e-4)
    assert_allclose(loss, plain_loss, rtol=1e-5)
    # Rounding tips a few rectifiers, so gradients agree less closely than values.
    assert max(map(relative_error, slopes, plain_slopes)) < 0.1


@pytest.mark.parametrize(
    ("width", "dtype", "gpus", "taken"),
    [(1, "float32", [], True), (0.125, "float32", [], False)]
    + [(1, "auto", [], True), (1, "mixed_bfloat16", [], False), (1, "float32", ["GPU:0"], False)],
)
def test_only_wide_float32_networks_on_a_cpu_take_the_path(width, dtype, gpus, taken, monkeypatch):
    monkeypatch.setattr(tf.config, "get_visible_devices", lambda kind: gpus)
    with precision(dtype, preset := tiny_preset("paper", width=width)):
        assert isinstance(PaperVAE(preset, "ab").decoder, cpu_path.Decoder) == taken


def test_fused_adam_makes_kerass_updates():
    gradients = np.random.default_rng(0).standard_normal((5, 3, 4), "f")
    weights = []
    for kind in (functools.partial(keras.optimizers.Adam, epsilon=1e-8), FusedAdam):
        optimizer, weight = kind(0.1, 0.5, weight_decay=0.01), keras.Variable(gradients[0])
        for gradient in gradients:
            optimizer.apply([tf.constant(gradient)], [weight])
        weights.append(weight.numpy())
    assert_allclose(*weights, rtol=1e-4, atol=1e-5)
