import json
import zipfile

import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose
from scipy import fft
from tiny_models import batch_of, inputs_of, tiny_model

from glyphvae import modelfile
from glyphvae.errors import InputError
from glyphvae.glyphs.charsets import CAPITALS
from glyphvae.model import saving
from glyphvae.model.paper.networks import convolve_labelled
from glyphvae.model.small import forms
from glyphvae.presets import PRESETS, parse_changes
from glyphvae.training.batches import Batches
from glyphvae.training.optimizers import make_optimizer
from glyphvae.training.precision import precision

VAES = ["paper", "paper-fc", "default"]


@pytest.fixture(scope="module")
def models(corpus):
    return {name: tiny_model(name, corpus) for name in [*VAES, "glyphnet"]}


def test_the_paper_preset_has_the_papers_size_and_settings():
    paper = PRESETS["paper"]
    assert round(saving.create(paper, CAPITALS).count_params() / 1e6) == 375
    assert (paper.cauchy_scale, paper.learning_rate, paper.glyph_dropout) == (0.001, 1e-5, 0.7)
    assert (paper.cauchy_per, paper.cauchy_weight, paper.fonts_per_batch) == ("font", 10_000, 1)
    assert (paper.latent_size, paper.embedding_size, paper.optimizer) == (32, 32, "adam")


@pytest.mark.parametrize("name", VAES)
def test_order_repeats_and_masked_content_do_not_change_the_posterior(name, models, corpus):
    def posterior(ids, padding=0.0):
        ids = np.array([ids], np.int32)
        rasters, metrics = corpus.ink(0, ids), corpus.metrics[0, ids]
        rasters[ids < 0] = metrics[ids < 0] = padding
        style = models[name].encode({"rasters": rasters, "metrics": metrics, "ids": ids})
        return np.hstack([style["mean"], style["log_variance"]])

    plain = posterior([0, 4, 9])
    assert_allclose(posterior([9, 0, 4]), plain, atol=1e-4)
    assert_allclose(posterior([9, 0, 4] * 2), plain, atol=1e-4)
    assert_allclose(posterior([0, -1, 4, 9, -1], padding=np.nan), plain, atol=1e-4)
    assert not np.allclose(posterior([0, 4]), plain, atol=1e-4)


@pytest.mark.parametrize("name", [*VAES, "glyphnet"])
def test_a_saved_model_gives_the_same_glyphs(name, models, corpus, tmp_path):
    model, path = models[name], tmp_path / "model.keras"
    inputs = inputs_of(model, corpus)
    saving.save(model, path, {"step": 3})
    file = modelfile.inspect(tmp_path)
    assert (file.preset, file.charset, file.record) == (model.preset, corpus.charset, {"step": 3})
    expected = model(inputs)
    for loaded in (saving.load(file), keras.saving.load_model(path)):
        for key, value in loaded(inputs).items():
            assert_allclose(value, expected[key], atol=1e-6)


@pytest.mark.parametrize("name", VAES)
def test_z_alone_decides_a_font(name, models):
    z = np.random.default_rng(0).standard_normal((2, 8), np.float32)
    drawn = models[name].decode(z, np.array([[0, 1, 5]] * 2))
    rasters, metrics = drawn["rasters"].numpy(), drawn["metrics"].numpy()
    assert rasters.shape == (2, 3, 64, 64) and rasters.min() >= 0 and rasters.max() <= 1
    assert not np.allclose(rasters[0], rasters[1]) and not np.allclose(rasters[0, 0], rasters[0, 1])
    assert (metrics[..., 2:4] > metrics[..., :2]).all()


def test_the_loss_is_the_negative_elbo_at_the_reparameterised_sample(models, corpus):
    model = models["paper"]
    batch = batch_of(model, corpus)
    style = model.encode(batch)
    mean, deviation = style["mean"].numpy(), np.exp(style["log_variance"] / 2)
    location = model.decoder(
        model.embedding(batch["wanted"].clip(0)), mean + deviation * batch["noise"]
    )
    residual = fft.dctn(batch["target_rasters"] - location.numpy(), axes=(2, 3), norm="ortho")
    squares = ((residual**2).sum(axis=(2, 3)) * (batch["wanted"] >= 0)).sum(axis=1)
    cost = 10_000 * np.log(1 + squares / (2 * 0.001**2))
    kl = (-np.log(deviation) + (deviation**2 + mean**2 - 1) / 2).sum(axis=1)
    terms = model.test_step(batch)
    assert float(terms["kl"]) == pytest.approx(kl.mean(), rel=1e-4)
    assert float(terms["loss"]) == pytest.approx((kl + cost).mean(), rel=1e-6)


@pytest.mark.parametrize("name", [*VAES, "glyphnet"])
def test_fit_lowers_the_loss_and_moves_every_weight(name, corpus):
    model = tiny_model(name, corpus, learning_rate=2e-3, weight_decay=0, width=0.125)
    model.compile(make_optimizer(model.preset))
    before = [weight.numpy() for weight in model.trainable_weights]
    batches = Batches(corpus, corpus.split("train"), model.preset, seed=0)
    # Only a pair of styles moves the weights that learn changes.
    step = next(n for n in range(200) if batches[n]["change"].any() or not model.preset.restyled)
    losses = model.fit(
        batches.dataset(step).take(1).cache().repeat(),
        epochs=12,
        steps_per_epoch=1,
        verbose=0,
        shuffle=False,
    )
    assert losses.history["loss"][-1] < losses.history["loss"][0]
    pairs = zip(model.trainable_weights, before, strict=True)
    assert [w.path for w, old in pairs if w.ndim > 1 and np.array_equal(w.numpy(), old)] == []


@pytest.mark.parametrize("name", ["paper", "paper-fc"])
def test_the_papers_last_layer_is_float32_in_mixed_precision(name, models, corpus):
    with precision("mixed_bfloat16", models[name].preset):
        mixed = saving.create(models[name].preset, corpus.charset)
        assert not tf.config.experimental.tensor_float_32_execution_enabled()
    ink = mixed.negative_elbo(batch_of(mixed, corpus))[1]["output"].numpy()
    assert (ink != ink.astype("bfloat16").astype("float32")).mean() > 0.9


def test_a_label_is_convolved_as_its_constant_planes_would_be():
    rng = np.random.default_rng(0)
    pixels, labels, kernel = (
        rng.standard_normal(shape, np.float32) for shape in ((2, 64, 64), (2, 3), (5, 5, 4, 6))
    )
    planes = np.concatenate([pixels[..., None], np.tile(labels[:, None, None], (64, 64, 1))], -1)
    expected = keras.ops.conv(planes, kernel, padding="same")
    assert_allclose(convolve_labelled(pixels, labels, kernel), expected, atol=1e-4)


def plan_of(sketches, priors):
    logits = np.array([[[np.full(256, value) for value in sketches]]], np.float32)
    prior = np.log(np.array(priors, np.float32))[None, None, :, None]
    return {"sketch": logits, "prior": prior, "offsets": np.zeros((1, 1, len(priors), 5), "f")}


def test_training_credits_the_form_that_fits():
    real = np.ones((1, 1, 64, 64), np.float32), np.zeros((1, 1, 5), np.float32)
    assert forms.infer(plan_of([-4, 4], [0.9, 0.1]), *real)[0] == 1


def test_two_like_forms_outvote_a_likelier_odd_one():
    assert forms.choose(plan_of([-4, 4, 3.9], [0.4, 0.3, 0.3])) != 0


def test_a_newer_damaged_or_foreign_model_file_is_named(models, tmp_path):
    path = tmp_path / "m.keras"
    saving.save(models["paper-fc"], path, {})
    whole = path.read_bytes()
    for content in (whole[:5000], whole[:9000] + bytes(5000) + whole[14000:], b"text"):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"m\.keras: damaged"):
            modelfile.inspect(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("config.json", json.dumps({"config": {"format_version": 99}}))
    with pytest.raises(InputError, match="newer glyphvae"):
        modelfile.inspect(path)


@pytest.mark.parametrize(
    "setting", ["depth=3", "width=0", "width=wide", "forms=1.5", "optimizer=sgd"]
)
def test_a_bad_setting_is_refused_by_name(setting):
    with pytest.raises(InputError, match=setting.partition("=")[0]):
        PRESETS["default"].changed(parse_changes([setting]))


@pytest.mark.parametrize("name", [*VAES, "glyphnet"])
def test_mixed_precision_gives_nearly_the_same_loss_in_float32(name, models, corpus):
    with precision("mixed_bfloat16"):
        mixed = saving.create(models[name].preset, corpus.charset)
    mixed.set_weights(models[name].get_weights())
    loss, exact = (
        model.test_step(batch_of(model, corpus))["loss"] for model in (mixed, models[name])
    )
    assert loss.dtype == "float32" and float(loss) == pytest.approx(float(exact), rel=0.02)
