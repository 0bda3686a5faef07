import numpy as np
import tensorflow as tf
from hypothesis import given
from hypothesis.extra.numpy import arrays
from skimage.measure import euler_number

from glyphvae.model.small.forgiving_warp import anchor, surprise
from glyphvae.model.small.patch_critic import jitter
from glyphvae.model.small.wholeness import brokenness, pieces_less_holes


def bar(row):
    ink = np.zeros((1, 1, 64, 64), np.float32)
    ink[..., row : row + 4, 8:56] = 1
    return ink


@given(arrays(bool, (9, 7)))
def test_pieces_less_holes_is_the_euler_number(mask):
    assert pieces_less_holes(np.float32(mask)[None, None]) == euler_number(mask, connectivity=2)


def test_brokenness_pulls_on_a_gap_and_on_little_else():
    ink = bar(20)
    ink[..., 20:24, 30] = [0.3, 0.4, 0.3, 0.3]
    with tf.GradientTape() as tape:
        tape.watch(ink := tf.constant(ink))
        cost = brokenness(ink, bar(20), 1.0)
    slope = tape.gradient(cost, ink).numpy()[0, 0]
    assert cost > 0.5 and brokenness(bar(20), bar(20), 1.0) == 0
    assert slope[21, 30] == slope.min() < 0 and abs(slope[20:24, 30].sum() - slope[21, 30]) < 1e-5


def test_a_miss_surprises_and_still_costs_more():
    near, far, target = bar(21), bar(40), bar(20)
    assert surprise(near, target) == 1 and surprise(far, target) == 16
    assert anchor(far, target) > 10 * anchor(near, target)


def test_jitter_takes_sixteen_positions_and_keeps_the_ink():
    moved = jitter(np.repeat(bar(20), 16, axis=0), np.arange(16)).numpy()
    assert len(np.unique(moved, axis=0)) == 16 and (moved.sum(axis=(1, 2, 3)) == 4 * 48).all()
