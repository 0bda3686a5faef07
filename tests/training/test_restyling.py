import dataclasses

import numpy as np
import pathops
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from tiny_models import tiny_preset

from glyphvae.corpus.curves import UNITS_PER_EM, cubics_of
from glyphvae.glyphs.glyph import Metrics
from glyphvae.training.batches import Batches
from glyphvae.training.restyling.distances import signed_distances
from glyphvae.training.restyling.edges import Edges
from glyphvae.training.restyling.effects import EFFECTS
from glyphvae.training.restyling.look import Look
from glyphvae.training.restyling.painter import Painter
from glyphvae.training.restyling.restyler import Restyler

PAINTER = Painter(64, 2)


def bar(width=0.2, lean=0.0):
    """One unit tall, with a left bearing of 0.1."""
    path = pathops.Path()
    path.moveTo(0.1, 0)
    for point in (0.1 + width, 0), (0.1 + width + lean, 1), (0.1 + lean, 1):
        path.lineTo(*point)
    path.close()
    return Edges.of(cubics_of(path) / UNITS_PER_EM, np.zeros(4, int))


def painted(look, heavier=0.0):
    rng = np.random.default_rng(0)
    return PAINTER.paint(rng, bar(0.5), np.array([0.7]), look, np.array([heavier]))


@given(st.integers(60, 400), st.integers(0, 2**16))
def test_distances_to_a_ring_and_a_disc_are_exact_however_many_edges_they_have(sides, seed):
    corners = np.exp(2j * np.pi * np.arange(sides) / sides)
    circle = np.column_stack([corners, np.roll(corners, -1)])
    edges = Edges(np.vstack([circle, circle / 2, circle]), np.repeat([0, 0, 1], sides))
    pixels = np.random.default_rng(seed).uniform(-1.2, 1.2, (2, 50, 2)) @ [1, 1j]
    ring, disc = np.abs(pixels)
    expected = [np.minimum(1 - ring, ring - 0.5), 1 - disc]
    assert_allclose(signed_distances(edges, pixels), expected, atol=5 / sides**2 + 1e-5)


def test_a_bars_stroke_and_lean_are_measured():
    assert bar().half_stroke() == pytest.approx(0.2 / 2.4, abs=1e-3)
    assert bar(lean=0.25).lean() == pytest.approx(0.25, abs=1e-3)


@pytest.mark.parametrize(
    ("look", "heavier", "metrics"),
    [
        (Look(), 0, [0.1, 0, 0.6, 1, 0.7]),
        (Look(wider=1.5), 0, [0.15, 0, 0.9, 1, 1.05]),
        (Look(lean=0.2), 0, [0.03, 0, 0.73, 1, 0.7]),
        (Look(grown=0.05), 0, [0.09, 0, 0.69, 1.1, 0.78]),
        (Look(), 0.05, [0.09, 0, 0.69, 1, 0.78]),
    ],
)
def test_a_look_moves_the_box_and_the_advance(look, heavier, metrics):
    assert_allclose(painted(look, heavier).metrics[0], metrics, atol=1e-3)


def test_coverage_has_the_outlines_area_and_the_field_is_in_pixels():
    glyph = painted(Look(lean=0.2))
    pixel_area = 1 / abs(np.prod(Metrics(*glyph.metrics[0]).to_pixels((64, 64))[:4:3]))
    assert glyph.coverage().sum() * pixel_area == pytest.approx(0.5, rel=0.005)
    assert np.abs(np.diff(glyph.field()[0, :10, 40])).mean() == pytest.approx(1, abs=0.25)


@pytest.mark.parametrize("make", [make for make, _ in EFFECTS])
def test_an_effect_changes_the_ink_and_keeps_it_about_in_its_box(make):
    ink = painted(Look(effect=make(np.random.default_rng(1), 0.1))).coverage()[0]
    assert np.abs(ink - painted(Look()).coverage()[0]).sum() > 5
    assert ink[1:-1, 1:-1].sum() > 0.995 * ink.sum() > 50


def test_a_pairs_change_is_what_its_glyphs_show(corpus):
    """Fonts 0 and 2 are made siblings, the second slanted by 0.2. Font 4 can only be emboldened."""
    fonts = [font | {"family": "A" if n in (0, 2) else "B"} for n, font in enumerate(corpus.fonts)]
    restyler = Restyler(dataclasses.replace(corpus, fonts=fonts), np.array([0, 2, 4]), 1, PAINTER)
    rng = np.random.default_rng(0)

    def pair(row):
        return next(p for p in (restyler.plan(rng, row) for _ in range(500)) if p.change[0])

    italic, upright, bold = map(pair, (0, 2, 4))
    assert (italic.rows, upright.rows, bold.rows) == ((0, 2), (2, 0), (4, 4))
    assert (italic.change[2], upright.change[2], bold.change[2]) == pytest.approx(
        (0.2, -0.2, 0), abs=0.01
    )
    glyphs = restyler.paint(rng, bold._replace(look=Look()), np.array([0]), np.array([0]))
    before, after = glyphs.coverage()[:, 12].sum(axis=1) * glyphs.pixels[:, 0]
    assert np.log(after / before) == pytest.approx(bold.change[1], rel=0.3)


def test_restyling_repeats_with_the_step_and_needs_outlines_only_when_asked_for(corpus):
    preset, rows = tiny_preset("default", augment=False, restyled=0.99), corpus.split("train")
    first, again = (Batches(corpus, rows, preset, seed=0)[0] for _ in range(2))
    assert_array_equal(first["target_rasters"], again["target_rasters"])
    pictures = dataclasses.replace(corpus, curves=None, curve_counts=None)
    plain = Batches(pictures, rows, preset.changed({"restyled": 0.0}), seed=0)[0]
    advances = np.nan_to_num(corpus.metrics[..., -1])
    assert np.isin(plain["metrics"][:, 0, -1], advances).all()
    assert not np.isin(first["metrics"][:, 0, -1], advances).all()
