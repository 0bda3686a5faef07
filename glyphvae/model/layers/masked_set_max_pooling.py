"""Pooling over a font's observed glyphs (§4.1)."""

import keras
from keras import ops

from glyphvae.model.tensors import Shape, Tensor


@keras.saving.register_keras_serializable("glyphvae")
class MaskedSetMaxPooling(keras.layers.Layer):
    """Appendix A's M: the elementwise maximum over the observed members of a set.

    Order, repeats and the content of unobserved members make no difference. An empty set gives
    zeros.

    Shapes:
        [fonts, glyphs, features] and booleans [fonts, glyphs] give [fonts, features].

    Example:
        >>> MaskedSetMaxPooling()(ops.array([[[1.0], [5.0]]]), ops.array([[True, False]])).numpy()
        array([[1.]], dtype=float32)
    """

    def call(self, features: Tensor, observed: Tensor) -> Tensor:
        lowest = ops.cast(float("-inf"), features.dtype)
        pooled = ops.max(ops.where(observed[..., None], features, lowest), axis=1)
        return ops.where(ops.any(observed, axis=1, keepdims=True), pooled, ops.zeros_like(pooled))

    def compute_output_shape(self, features_shape: Shape, observed_shape: Shape) -> Shape:
        return (features_shape[0], features_shape[2])
