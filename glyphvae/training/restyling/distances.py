"""Exact signed distances from pixels to outlines, on whichever device TensorFlow has."""

import numpy as np
import tensorflow as tf

from glyphvae.model.tensors import Tensor
from glyphvae.training.restyling.edges import Edges

# Fixed shapes, so that XLA compiles once however many edges a glyph has.
_EDGES_A_RUN, _RUNS_A_CALL = 16, 32


def signed_distances(edges: Edges, pixels: np.ndarray) -> np.ndarray:
    """From each glyph's `pixels`, [glyphs, ...] as x + y·i, to its outline; positive in the ink."""
    counts = np.bincount(edges.owners)
    runs = -(-counts // _EDGES_A_RUN)
    firsts, total = runs.cumsum() - runs, runs.sum()
    padded = -(-total // _RUNS_A_CALL) * _RUNS_A_CALL
    # Unused places hold a point far away, which no pixel is near and no ray crosses.
    ends = np.full((padded * _EDGES_A_RUN, 2), 1e3, np.complex64)
    shifts = _EDGES_A_RUN * firsts - (counts.cumsum() - counts)
    ends[np.arange(len(edges.owners)) + shifts[edges.owners]] = edges.ends
    table = ends.view(np.float32).reshape(-1, _RUNS_A_CALL, _EDGES_A_RUN, 4)
    glyphs = np.pad(np.repeat(np.arange(len(runs)), runs), (0, padded - total))
    x, y = (part.astype("f4").reshape(len(pixels), -1) for part in (pixels.real, pixels.imag))

    signed = np.asarray(_every_call(table, glyphs.reshape(-1, _RUNS_A_CALL), x, y))
    own = np.split(signed.reshape(padded, -1)[:total], firsts[1:])
    nearest = np.sqrt([np.abs(glyph).min(axis=0) for glyph in own])
    inside = np.array([np.logical_xor.reduce(glyph > 0) for glyph in own])
    return np.where(inside, nearest, -nearest).reshape(pixels.shape)


@tf.function(
    autograph=False,
    input_signature=[
        tf.TensorSpec((None, _RUNS_A_CALL, _EDGES_A_RUN, 4)),
        tf.TensorSpec((None, _RUNS_A_CALL), tf.int64),
        *[tf.TensorSpec((None, None))] * 2,
    ],
)
def _every_call(tables: Tensor, glyphs: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """Made from Python, a call would cost nearly as much as its arithmetic."""

    def call(own: tuple[Tensor, Tensor]) -> Tensor:
        return _nearest(own[0], tf.gather(x, own[1]), tf.gather(y, own[1]))

    return tf.map_fn(call, (tables, glyphs), fn_output_signature=tf.float32)


@tf.function(jit_compile=True, autograph=False)
def _nearest(table: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """The least squared distance to a run of edges, positive where a ray crosses an odd number."""
    nearest, odd = tf.fill(tf.shape(x), np.inf), tf.zeros_like(x, tf.bool)
    for edge in tf.unstack(table[..., None], axis=1):
        x0, y0, x1, y1 = tf.unstack(edge, axis=1)
        dx, dy, across, up = x1 - x0, y1 - y0, x - x0, y - y0
        along = (across * dx + up * dy) * (1 / (dx * dx + dy * dy + 1e-12))
        along = tf.clip_by_value(along, 0.0, 1.0)
        nearest = tf.minimum(nearest, (across - along * dx) ** 2 + (up - along * dy) ** 2)
        odd ^= ((y0 > y) != (y1 > y)) & ((dx * up > across * dy) == (dy > 0))
    return tf.where(odd, nearest + 1e-20, -nearest)
