"""The networks of the default preset. docs/architecture.md gives the reasons for their shape."""

from typing import Any

import keras
from keras import ops

from glyphvae.model.layers.hyper_conv_transpose import HyperConvTranspose
from glyphvae.model.layers.masked_set_max_pooling import MaskedSetMaxPooling
from glyphvae.model.small.metric_prior import MetricPrior
from glyphvae.model.small.residual import Residual, conv
from glyphvae.model.small.set_attention import SetAttention
from glyphvae.model.small.style_change import StyleChange
from glyphvae.model.tensors import (
    Tensor,
    Tensors,
    depth_to_space,
    each_glyph,
    merge_fonts,
    space_to_depth,
    split_fonts,
)
from glyphvae.presets import SmallPreset

SIZE, GRID = SmallPreset.raster_size, 8
SKETCH_SIZE = 16
_CODE, _PATCH = 256, 96
# Metrics matter to a percent, which is finer than the optimiser's steps would otherwise move them.
_CORRECTION_SIZE = 0.2


class AttentiveEncoder(keras.layers.Layer):
    """q(z | observed glyphs), and what the decoder may attend to: each glyph's code and patches."""

    def __init__(self, preset: SmallPreset, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        code, patch = preset.channels(_CODE), preset.channels(_PATCH)
        self.fine = conv(preset.channels(64), activation="relu")
        self.coarse = conv(patch, strides=2)
        self.label = keras.layers.Dense(patch)
        self.position = keras.layers.Embedding(GRID * GRID, patch)
        self.mix = Residual(patch, (3, 1))
        self.patch_norm = keras.layers.RMSNormalization()
        self.summary = keras.Sequential(
            [
                conv(patch, 2, 2, activation="relu"),
                keras.layers.Flatten(),
                keras.layers.Dense(code),
            ]
        )
        self.summary_label = keras.layers.Dense(code)
        self.per_glyph = keras.Sequential([Residual(2 * code), keras.layers.RMSNormalization()])
        self.features = keras.layers.Dense(2 * code)
        self.pool = MaskedSetMaxPooling()
        self.per_font = keras.Sequential(
            [
                keras.layers.Dense(code),
                Residual(code),
                keras.layers.RMSNormalization(),
                keras.layers.Dense(2 * preset.latent_size),
            ]
        )

    def call(self, rasters: Tensor, labels: Tensor, observed: Tensor) -> Tensors:
        labels = merge_fonts(labels)
        grid = self.coarse(self.fine(space_to_depth(merge_fonts(rasters)[..., None], 4)))
        position = ops.reshape(self.position(ops.arange(GRID * GRID)), (GRID, GRID, -1))
        grid = self.patch_norm(self.mix(grid + position + self.label(labels)[:, None, None]))
        codes = split_fonts(
            self.per_glyph(self.summary(grid) + self.summary_label(labels)), rasters
        )
        posterior = self.per_font(self.pool(self.features(codes), observed))
        return {
            "posterior": posterior,
            "codes": codes,
            "patches": ops.reshape(grid, (ops.shape(rasters)[0], -1, grid.shape[-1])),
        }


def nothing_observed(preset: SmallPreset, fonts: Tensor) -> Tensors:
    """What the decoder attends to when it has z alone."""
    return {
        "codes": ops.zeros((fonts, 1, preset.channels(_CODE))),
        "patches": ops.zeros((fonts, GRID * GRID, preset.channels(_PATCH))),
        "visible": ops.zeros((fonts, 1), "bool"),
        "change": ops.zeros((fonts, 3)),
    }


class FormPlanner(keras.layers.Layer):
    """Proposes a few forms for each glyph, such as the one- and two-storey g.

    Each form has a prior logit, metric offsets, the logits of a coarse sketch, and a code from
    which the decoder draws it: all [fonts, glyphs, forms, ...].
    """

    def __init__(self, preset: SmallPreset, characters: int, **kwargs: Any) -> None:
        super().__init__(**kwargs | {"autocast": False})
        code = preset.channels(_CODE)
        self.forms = preset.forms
        self.join = keras.layers.Dense(code)
        self.before = Residual(2 * code)
        self.attention = SetAttention(4, max(2, code // 8))
        self.after = Residual(2 * code)
        self.form = keras.layers.Embedding(
            characters * preset.forms, code, keras.initializers.RandomNormal(stddev=0.5)
        )
        self.per_form = Residual(2 * code)
        self.norm = keras.layers.RMSNormalization()
        self.prior = keras.layers.Dense(1, kernel_initializer="zeros")
        self.offsets = keras.layers.Dense(5, kernel_initializer="zeros")
        self.metric_prior = MetricPrior(characters)
        self.correction = keras.layers.Dense(10, kernel_initializer="zeros")
        self.sketch = keras.layers.Dense(SKETCH_SIZE**2)
        self.change_code = self.change_metrics = None
        if preset.restyled:
            self.change_code, self.change_metrics = StyleChange(code), StyleChange(5)

    def call(self, ids: Tensor, embedded: Tensor, z: Tensor, memory: Tensors) -> Tensors:
        z = ops.cast(each_glyph(z, ids), embedded.dtype)
        code = self.before(self.join(ops.concatenate([embedded, z], axis=-1)))
        if self.change_code:
            code += self.change_code(code, memory["change"])
        code = self.after(self.attention(code, memory["codes"], memory["visible"]))
        forms = self.form(ids[..., None] * self.forms + ops.arange(self.forms, dtype=ids.dtype))
        codes = self.norm(self.per_form(code[:, :, None] + forms))
        prior, offsets, sketch, correction = (
            ops.cast(head(codes), "float32")
            for head in (self.prior, self.offsets, self.sketch, self.correction)
        )
        if "factors" in memory:
            # The measured metrics set each glyph's average, and the forms vary around it.
            average = ops.sum(offsets * ops.stop_gradient(ops.exp(ops.log_softmax(prior, 2))), 2)
            expected = self.metric_prior.expected(memory["factors"][:, 0], ids)[:, :, None]
            gain, shift = ops.split(_CORRECTION_SIZE * correction, 2, axis=-1)
            change = (1 + gain) * expected + shift - average[:, :, None]
            offsets += ops.where(
                ops.any(memory["visible"], axis=1)[:, None, None, None], change, 0.0
            )
        if self.change_metrics:
            offsets += ops.cast(self.change_metrics(codes, memory["change"]), "float32")
        return {"code": codes, "prior": prior, "offsets": offsets, "sketch": sketch}


class AttentiveDecoder(keras.layers.Layer):
    """Draws a planned form in a given box, as logits of ink.

    The form seeds an 8 × 8 grid, which reads the observed glyphs' patches. As in the paper, the
    font's own transposed convolutions then enlarge it.
    """

    def __init__(self, preset: SmallPreset, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        code, coarse, middle, fine = map(preset.channels, (_CODE, 128, 64, 32))
        self.box = keras.layers.Dense(code)
        self.fit_to_box = keras.Sequential([Residual(2 * code), keras.layers.RMSNormalization()])
        self.seed = keras.Sequential(
            [
                keras.layers.Dense(GRID * GRID * fine),
                keras.layers.Reshape((GRID, GRID, fine)),
                conv(coarse),
            ]
        )
        self.shifts = [keras.layers.Dense(size, use_bias=False) for size in (coarse, middle)]
        self.attentions = [SetAttention(2, max(2, fine)) for _ in range(2)]
        self.coarse = [Residual(coarse, (3, 1)), Residual(coarse, (3, 3))]
        self.enlarge = [HyperConvTranspose(size, 2, 2, hidden_units=8) for size in (middle, fine)]
        self.middle = Residual(middle, (3, 3))
        self.fine = conv(fine, activation="relu")
        self.pixels = conv(4, kernel_initializer="zeros")
        self.change_patches = StyleChange(preset.channels(_PATCH)) if preset.restyled else None

    def call(self, code: Tensor, box: Tensor, z: Tensor, memory: Tensors) -> Tensor:
        glyphs = code
        code = self.fit_to_box(merge_fonts(code + self.box(box)))
        grid = self.seed(code) + self.shifts[0](code)[:, None, None]
        patches, visible = memory["patches"], ops.repeat(memory["visible"], GRID * GRID, axis=1)
        if self.change_patches:
            patches += self.change_patches(patches, memory["change"])
        for attention, block in zip(self.attentions, self.coarse, strict=True):
            queries = ops.reshape(grid, (ops.shape(z)[0], -1, grid.shape[-1]))
            read = attention(queries, patches, visible)
            grid = block(ops.reshape(read, (-1, *grid.shape[1:])))
        grid = merge_fonts(self.enlarge[0](split_fonts(grid, glyphs), z))
        grid = self.middle(grid + self.shifts[1](code)[:, None, None])
        grid = merge_fonts(self.enlarge[1](split_fonts(grid, glyphs), z))
        logits = depth_to_space(self.pixels(self.fine(ops.relu(grid))), 2)
        return split_fonts(ops.squeeze(logits, -1), glyphs)
