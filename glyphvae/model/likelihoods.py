"""Negative log-likelihoods of a glyph, and the KL term, all in nats (§3.2, §4)."""

import functools
import math

import numpy as np
import tensorflow as tf
from keras import ops

from glyphvae.model.tensors import Tensor


@functools.cache
def _dct_basis(size: int) -> np.ndarray:
    with tf.init_scope():
        return tf.signal.dct(tf.eye(size), type=2, norm="ortho").numpy()


def dct(images: Tensor) -> Tensor:
    """The paper's f: the orthonormal 2-D DCT-II of square images, over the last two axes.

    Two products with the transform of the identity are several times as fast as transforming the
    images themselves.
    """
    size = images.shape[-1]
    basis = _dct_basis(size)
    rows = ops.reshape(ops.matmul(ops.reshape(images, (-1, size)), basis), (-1, size, size))
    return ops.reshape(ops.matmul(basis.T, rows), ops.shape(images))


def font_cauchy(observed: Tensor, location: Tensor, counted: Tensor, scale: float) -> Tensor:
    """-log g(x; x̂, γ) less its constant, with one logarithm for a font's `counted` glyphs.

    Shapes:
        Two of [fonts, glyphs, side, side] and [fonts, glyphs] give [fonts].
    """
    squares = ops.sum(ops.square(dct(observed - location)), axis=(-2, -1))
    return ops.log1p(0.5 * font_total(squares, counted) / scale**2)


def font_total(costs: Tensor, counted: Tensor) -> Tensor:
    return ops.sum(ops.where(counted, costs, 0.0), axis=1)


def coefficient_cauchy(observed: Tensor, location: Tensor, scale: float) -> Tensor:
    """A Cauchy for each DCT coefficient, summed over an image's."""
    residual = dct(observed - location) * (1 / scale)
    constant = math.prod(observed.shape[-2:]) * math.log(math.pi * scale)
    return ops.sum(ops.log(1 + ops.square(residual)), axis=(-2, -1)) + constant


def squared_error(observed: Tensor, location: Tensor) -> Tensor:
    """A Gaussian of variance 1/2 on each pixel, less its constant. It is the paper's L2."""
    return ops.sum(ops.square(observed - location), axis=(-2, -1))


def bernoulli(observed: Tensor, logits: Tensor) -> Tensor:
    """The cross-entropy of each value of ink coverage. The caller sums."""
    return ops.softplus(logits) - logits * observed


def kl_from_prior(mean: Tensor, log_variance: Tensor) -> Tensor:
    """KL(q(z) || N(0, I)) for a diagonal Gaussian q, summed over the last axis."""
    return 0.5 * ops.sum(ops.square(mean) + ops.exp(log_variance) - 1 - log_variance, axis=-1)
