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


def dct_cauchy(observed: Tensor, location: Tensor, scale: float) -> Tensor:
    """-log g(x; x̂, γ), summed over an image's coefficients."""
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
