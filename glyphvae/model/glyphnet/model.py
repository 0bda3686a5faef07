"""GlyphNet (Azadi et al., 2018): the paper's adversarial baseline."""

from typing import Any

import keras
import tensorflow as tf
from keras import layers, ops

from glyphvae.model.font_model import FontModel, dense_gradients, share_of_mean
from glyphvae.model.tensors import Tensor, Tensors
from glyphvae.presets import Preset

_L1_WEIGHT = 100


def _normalised(x: Tensor, leak: float = 0.0) -> Tensor:
    return layers.ReLU(negative_slope=leak)(layers.BatchNormalization(momentum=0.9)(x))


def _conv(x: Tensor, filters: int, size: int, strides: int = 1) -> Tensor:
    return layers.Conv2D(filters, size, strides, "same")(x)


def _generator(preset: Preset, characters: int) -> keras.Model:
    narrow, middle, wide = map(preset.channels, (64, 192, 576))
    glyphs = keras.Input((preset.raster_size, preset.raster_size, characters))
    x = _normalised(layers.DepthwiseConv2D(3, padding="same")(glyphs))
    x = _normalised(_conv(x, narrow, 7))
    for filters in (middle, wide):
        x = _normalised(_conv(x, filters, 3, strides=2))
    for _ in range(6):
        change = layers.Dropout(0.5)(_normalised(_conv(x, wide, 3)))
        x = x + layers.BatchNormalization(momentum=0.9)(_conv(change, wide, 3))
    for filters in (middle, narrow):
        x = _normalised(layers.Conv2DTranspose(filters, 3, 2, "same")(x))
    return keras.Model(glyphs, layers.Activation("tanh", dtype="float32")(_conv(x, characters, 7)))


def _discriminator(preset: Preset, characters: int) -> keras.Model:
    """One patch critic, applied to the pair as it is (local) and at a quarter the size (global)."""
    critic = keras.Sequential(
        [
            keras.Input((None, None, 2 * characters)),
            layers.Conv2D(preset.channels(64), 5, 2, "same"),
            layers.LeakyReLU(0.2),
            layers.Conv2D(preset.channels(128), 5, padding="same"),
            layers.BatchNormalization(momentum=0.9),
            layers.LeakyReLU(0.2),
            layers.Conv2D(1, 5, padding="same", dtype="float32"),
        ]
    )
    pair = reduced = keras.Input((preset.raster_size, preset.raster_size, 2 * characters))
    for _ in range(2):
        reduced = _normalised(_conv(reduced, 2 * characters, 3, strides=2), leak=0.2)
    return keras.Model(pair, [critic(pair), critic(reduced)])


def _least_squares(verdicts: list[Tensor], label: float) -> Tensor:
    return sum(ops.mean(ops.square(verdict - label), axis=(1, 2, 3)) for verdict in verdicts)


@keras.saving.register_keras_serializable("glyphvae")
class GlyphNet(FontModel):
    """Maps a font's glyphs, one a channel with the hidden ones blank, to all of them."""

    def __init__(self, preset: Preset, charset: str, **kwargs: Any) -> None:
        super().__init__(preset, charset, **kwargs)
        self.generator = _generator(preset, len(charset))
        self.discriminator = _discriminator(preset, len(charset))

    def call(self, inputs: Tensors) -> Tensors:
        ids = inputs["wanted"]
        drawn = self.generator(self._channels(inputs["rasters"], inputs["ids"]))
        rasters = ops.einsum("fyxc,fgc->fgyx", (1 - drawn) / 2, ops.one_hot(ids, len(self.charset)))
        unit = self.scaler.unit(
            inputs["metrics"], ops.maximum(inputs["ids"], 0), inputs["ids"] >= 0
        )
        metrics = self.scaler.restore(ops.zeros((*ops.shape(ids), 5)), ids, unit)
        return {"rasters": rasters, "metrics": metrics}

    def train_step(self, batch: Tensors) -> Tensors:
        given, real = self._pair(batch)
        self._seed_dropout(batch["noise"])
        with tf.GradientTape(persistent=True) as tape:
            made = self.generator(given, training=True)
            on_made, on_real = (
                self.discriminator(ops.concatenate([given, glyphs], axis=-1), training=True)
                for glyphs in (made, real)
            )
            l1 = ops.mean(ops.abs(made - real), axis=(1, 2, 3))
            terms = share_of_mean(
                {
                    "loss": _least_squares(on_made, 1) + _L1_WEIGHT * l1,
                    "critic_loss": (_least_squares(on_made, 0) + _least_squares(on_real, 1)) / 2,
                    "l1": l1,
                }
            )
        drawing, judging = self.generator.trainable_weights, self.discriminator.trainable_weights
        gradients = dense_gradients(tape, terms["loss"], drawing)
        gradients += dense_gradients(tape, terms["critic_loss"], judging)
        # Adam treats each weight on its own, so one optimiser serves both players.
        self.descend(self.optimizer, gradients, drawing + judging)
        return terms

    def test_step(self, batch: Tensors) -> Tensors:
        given, real = self._pair(batch)
        l1 = ops.mean(ops.abs(self.generator(given) - real), axis=(1, 2, 3))
        return share_of_mean({"loss": _L1_WEIGHT * l1})

    def _seed_dropout(self, noise: Tensor) -> None:
        """From the batch, so that replicas differ and a resumed run drops what it would have."""
        seed = ops.cast(1e6 * ops.sum(ops.abs(noise[:1])), "int64")
        dropouts = [layer for layer in self.generator.layers if isinstance(layer, layers.Dropout)]
        for number, dropout in enumerate(dropouts):
            dropout.seed_generator.state.assign(ops.stack([seed + number, 0 * seed]))

    def _pair(self, batch: Tensors) -> tuple[Tensor, Tensor]:
        given = self._channels(batch["rasters"], batch["ids"])
        return given, self._channels(batch["target_rasters"], batch["wanted"])

    def _channels(self, rasters: Tensor, ids: Tensor) -> Tensor:
        """Each glyph in its character's channel, with paper at 1 and ink at -1."""
        ink = ops.einsum("fgyx,fgc->fyxc", rasters, ops.one_hot(ids, len(self.charset)))
        return 1 - 2 * ops.minimum(ink, 1.0)
