from unittest.mock import Mock

import numpy as np
import pathops
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from glyphvae.glyphs.shapes import (
    edges,
    merged,
    polygon,
    rectangle,
    runs,
    slanted,
    together,
)

corners = st.tuples(st.integers(0, 8), st.integers(0, 8), st.integers(1, 4), st.integers(1, 4))
heaps = st.lists(corners.map(lambda c: rectangle(*c[:2], c[0] + c[2], c[1] + c[3])), min_size=1)
heights = st.permutations(np.arange(-0.5, 13).tolist()).map(np.array)


@given(heaps, heights, st.booleans())
def test_shapes_that_overlap_or_touch_measure_as_their_union_does(heap, heights, clockwise):
    path = together(*heap)
    union = slanted(merged(path), 0.25)
    path.clockwise = clockwise
    path = slanted(path, 0.25)
    assert_allclose(runs(path, heights), runs(union, heights), atol=1e-4)
    assert_allclose(edges(path, heights), edges(union, heights), atol=1e-4)


def test_runs_and_edges_follow_the_order_of_the_heights():
    steps, levels = together(rectangle(0, 0, 2, 1), rectangle(5, 0, 6, 2)), np.array([1.5, 3, 0.5])
    assert runs(steps, levels).tolist() == [[5, 6], [0, 2], [5, 6]]
    assert_allclose(edges(steps, levels), [[5, np.inf, 0], [6, -np.inf, 6]])


def test_paths_that_run_opposite_ways_still_unite():
    one, other = rectangle(0, 0, 2, 2), rectangle(1, 0, 3, 2)
    other.reverse()
    union = merged(one, other)
    assert union.area == 6 and not union.clockwise and other.clockwise


def test_overlaps_merge_even_if_skia_fails_aloud_and_then_silently(monkeypatch):
    path = together(rectangle(0, 0, 20, 20), rectangle(10, 10, 30, 30))
    results = [pathops.PathOpsError(), rectangle(0, 0, 20, 20), pathops.simplify(path)]
    monkeypatch.setattr(pathops, "simplify", Mock(side_effect=results))
    union = merged(path)
    assert (len(union), union.area, union.clockwise) == (1, 700, False)


def test_ink_that_skia_cannot_merge_is_kept(monkeypatch):
    path = together(rectangle(0, 0, 20, 20), rectangle(10, 10, 30, 30))
    monkeypatch.setattr(pathops, "simplify", Mock(side_effect=pathops.PathOpsError))
    assert merged(path) == path


def test_an_outline_without_overlaps_keeps_its_points():
    path = polygon((0, 0), (5, 0), (9, 0), (9, 9))
    assert merged(path) == path


def test_an_even_odd_fill_keeps_its_hole():
    path = together(rectangle(0, 0, 9, 9), rectangle(1, 1, 8, 8))
    path.fillType = pathops.FillType.EVEN_ODD
    assert merged(path).area == 81 - 49
