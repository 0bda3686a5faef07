import subprocess
import sys
from unittest.mock import Mock

import numpy as np
import pytest
import tensorflow as tf
from flow_samples import given_arrays, reference_tensors
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from glyphvae.glyphs.glyph import Glyph, Metrics, as_glyph
from glyphvae.model import saving
from glyphvae.model.flow import losses
from glyphvae.model.flow.generator import FlowGenerator
from glyphvae.model.flow.planner import Forms
from glyphvae.model.flow.reference import Reference
from glyphvae.model.flow.unit_meter import UnitMeter
from glyphvae.model.flow.wiener_filter import WienerFilter
from glyphvae.model.styles import Change, Planned
from glyphvae.model.traced_runner import TracedRunner

CHARSET = "HOAEnoaedg.,12"
RASTERS, METRICS = given_arrays()
GIVEN = {char: Glyph(RASTERS[n], Metrics(*METRICS[n].tolist())) for n, char in enumerate("On")}
BOX = Metrics(50, -200, 500, 520, 540)


@pytest.fixture(scope="module")
def model():
    weights = Reference(reference_tensors(len(CHARSET)), CHARSET)
    model = saving.create(weights.preset(), CHARSET)
    weights.load_into(model)
    return model


@pytest.fixture(scope="module")
def runner(model):
    return TracedRunner(model)


@pytest.fixture(scope="module")
def generator(model, runner):
    return FlowGenerator(runner, model.preset, CHARSET)


def field(generator, style, choice=0, beside=""):
    plans = dict.fromkeys(beside + "g", Planned(BOX, choice))
    return dict(generator.draw(style, plans))["g"].values


def test_it_plans_and_draws_what_pytorch_does_with_the_same_weights(generator):
    style = generator.changed(generator.style_of(GIVEN), Change(0.4, 0.2))
    planned = [-72.99, -72.5, -53.84, -42.02, -80.7]
    assert_allclose(generator.plan(style, "g")["g"].box, planned, atol=0.02)
    drawn = [0.2043, 2.2144, -0.2948, -0.18, 0.1156, -0.4301, 0.0752, -2.2532, 0.2314]
    assert_allclose(field(generator, style)[5::41, 7::43].ravel(), drawn, atol=1e-3)


def test_a_padded_batch_of_fonts_is_drawn_as_each_is_alone(model, generator):
    ids = np.array([[4, -1, 1], [-1, 1, -1]], np.int32)
    rasters, metrics = (np.where(ids.T < 0, np.nan, x[ids // 4].T).T for x in (RASTERS, METRICS))
    inputs = {"rasters": rasters, "metrics": metrics, "ids": ids, "wanted": np.full((2, 1), 9)}
    together = tf.function(model, autograph=False)(inputs)
    for font, chars in enumerate(["On", "O"]):
        style = generator.style_of({char: GIVEN[char] for char in chars})
        [(_, alone)] = generator.draw(style, generator.plan(style, "g"))
        assert_allclose(together["metrics"][font, 0], alone.metrics, atol=0.01)
        assert_allclose(together["fields"][font, 0], alone.values, atol=2e-3)
        assert (
            np.mean((together["rasters"][font, 0] > 0.5) == (as_glyph(alone).raster > 0.5)) > 0.999
        )


@given(st.floats(1e-3, 1e2))
def test_boxes_come_back_in_the_unit_that_they_were_given_in(generator, factor):
    scaled = {char: Glyph(ink, box.scaled(factor)) for char, (ink, box) in GIVEN.items()}
    plain, other = (generator.plan(generator.style_of(f), "g")["g"].box for f in (GIVEN, scaled))
    assert_allclose(other.scaled(1 / factor), plain, atol=0.05)


def test_without_advances_it_ignores_where_letters_lie_and_without_boxes_it_still_draws(generator):
    def z(shift, advance):
        glyphs = {
            c: Glyph(
                ink, box._replace(left=box.left + shift, right=box.right + shift, advance=advance)
            )
            for c, (ink, box) in GIVEN.items()
        }
        return generator.style_of(glyphs)["z"]

    assert_allclose(z(300, np.nan), z(0, np.nan), atol=1e-5)
    assert not np.allclose(z(300, 700), z(0, 700), atol=1e-3)
    unmeasured = generator.style_of({"O": Glyph(RASTERS[0], Metrics(*[np.nan] * 5))})
    assert np.isfinite(generator.plan(unmeasured, "g")["g"].box).all()


def test_a_seed_or_choice_gives_one_other_design_whatever_else_is_drawn(generator):
    style = generator.style_of(GIVEN)
    seeded = generator.varied(style, 0)
    asked = [(style, 0), (style, 1), (style, 5), (seeded, 0), (seeded, 1)]
    designs = [field(generator, *design) for design in asked]
    assert len({design.tobytes() for design in designs}) == len(asked)
    assert_array_equal(field(generator, generator.varied(style, 0), beside="A"), designs[3])
    assert_allclose(
        generator.plan(seeded, "Ag")["g"].box, generator.plan(seeded, "g")["g"].box, 1e-4
    )


def test_other_designs_take_each_likely_form_in_turn_and_never_a_most_unlikely_one(model):
    forms = {
        "log_shares": np.log([[[0.2, 0.001, 0.7, 0.099]]]),
        "metrics": np.arange(4.0).repeat(5).reshape(1, 1, 4, 5),
    }
    generator = FlowGenerator(lambda graph, arrays: forms, model.preset, CHARSET)
    style = generator.style_at(np.zeros(8), 1000)
    assert [generator.plan(style, "g", n)["g"].box.left for n in range(5)] == [2, 0, 3, 2, 0]


def test_a_given_glyph_keeps_its_unusual_box(generator):
    style = generator.style_of(GIVEN)
    unusual = generator.plan(style, "g", 1)["g"].box
    assert unusual != generator.plan(style, "g")["g"].box
    keeping = generator.keeping_forms(style, {"g": Glyph(RASTERS[0], unusual)})
    assert generator.plan(keeping, "g")["g"].box == unusual


def test_a_blend_runs_from_one_style_to_the_other(generator):
    first = generator.style_of(GIVEN)
    second = generator.style_of({char: Glyph(1 - ink, box) for char, (ink, box) in GIVEN.items()})
    start, middle, end = (field(generator, generator.mixed(first, second, s)) for s in (0, 0.5, 1))
    assert_allclose([start, end], [field(generator, first), field(generator, second)], atol=1e-5)
    assert 0 < np.abs(middle - start).mean() < np.abs(end - start).mean()


def test_a_latent_alone_is_drawn_as_if_the_given_glyphs_were_hidden(generator):
    style = generator.style_of(GIVEN)
    blind = generator.style_at(style["z"][0], 1000)
    hidden = style | {name: blind[name] for name in ("seeing", "unit")}
    assert_allclose(
        field(generator, generator.varied(blind, 3)),
        field(generator, hidden | {"seed": 3}),
        atol=1e-5,
    )


def test_the_given_glyphs_keys_are_worked_out_once_a_style(model, runner):
    counted = Mock(wraps=runner)
    generator = FlowGenerator(counted, model.preset, CHARSET)
    style = generator.style_of(GIVEN)
    field(generator, style, beside="A"), field(generator, generator.changed(style, Change(0.3)))
    graphs = [call.args[0] for call in counted.call_args_list]
    assert (graphs.count("keys"), graphs.count("denoise")) == (1, 15)


def test_the_generator_imports_neither_keras_nor_tensorflow():
    code = (
        "import sys, glyphvae.model.flow.generator; print({'keras', 'tensorflow'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_drawing_loss_is_pytorchs_and_least_at_the_target():
    rng = np.random.RandomState(0)
    fields, targets = rng.randn(2, 8, 8).astype("f4"), np.tanh(3 * rng.randn(2, 8, 8)).astype("f4")
    assert_allclose(losses.drawing(fields, targets), [3.2753, 2.9968], atol=1e-3)
    assert_allclose(losses.drawing(10 * fields, np.tanh(10 * fields)), 0.002**0.5, atol=1e-3)


def test_the_planning_loss_is_that_of_a_mixture_of_students_t():
    means, log_spreads = np.random.default_rng(0).normal(0, 0.5, (2, 1, 1, 2, 5)).astype("f4")
    forms = Forms(np.log([[[0.3, 0.7]]], dtype="f4"), means, log_spreads)
    density = stats.t.pdf([0.1, 0, 0.5, 1, 0.2], 3, means, np.exp(log_spreads)) / stats.t.pdf(0, 3)
    loss = losses.planning(forms, np.array([[[0.1, 0, 0.6, 1, 0.8]]], "f4"))
    assert_allclose(loss, -np.log(density.prod(axis=-1) @ [0.3, 0.7]), rtol=1e-4)


def test_the_wiener_filter_keeps_a_clean_glyph_and_removes_most_noise():
    clean, wiener = np.pad(2 * RASTERS - 1, [(0, 0), (2, 2), (2, 2)], "edge"), WienerFilter()
    wiener.adapt(clean)
    assert_allclose(wiener(clean, np.full(2, 1e-5, "f4")), clean, atol=1e-3)
    noisy = clean + 4 * np.random.default_rng(0).standard_normal(clean.shape, np.float32)
    assert np.mean(np.square(wiener(noisy, np.full(2, 4, "f4")) - clean)) < 0.2


def test_a_new_character_is_measured_in_the_unit_of_the_known_ones():
    def fonts(*heights):
        return np.outer([1, 2, 5], heights)[..., None] * np.array([0, 0, 1, 1, 1])

    meter = UnitMeter(3)
    meter.adapt(fonts(0.7, 0.35, 9), yardstick=0)
    meter.trust.assign(meter.trust * np.array([1, 1, 0]))
    meter.adapt(fonts(np.nan, 100, 300), yardstick=2)
    assert_allclose(np.exp(meter.usual), [1, 0.5, 1.5], rtol=1e-5)
