"""The paper's model."""

from typing import Any

import keras
from keras import ops

from glyphvae.model.graphs import Graph
from glyphvae.model.paper import cpu_path
from glyphvae.model.paper.networks import ConvolutionalDecoder, DenseDecoder, PaperEncoder
from glyphvae.model.tensors import Tensor, Tensors
from glyphvae.model.vae import IDS, GlyphVAE
from glyphvae.presets import ConvolutionalPreset, VaePreset


@keras.saving.register_keras_serializable("glyphvae")
class PaperVAE(GlyphVAE):
    """It sees and draws shapes alone, so every character gets its typical metrics."""

    def __init__(self, preset: VaePreset, charset: str, **kwargs: Any) -> None:
        super().__init__(preset, charset, **kwargs)
        fast = cpu_path.suits(preset, keras.config.dtype_policy().compute_dtype)
        self.encoder = (cpu_path.Encoder if fast else PaperEncoder)(preset)
        self.decoder = (
            (cpu_path.Decoder if fast else ConvolutionalDecoder)(preset)
            if isinstance(preset, ConvolutionalPreset)
            else DenseDecoder(preset)
        )

    def graphs(self) -> dict[str, Graph]:
        def plan(inputs: Tensors) -> Tensors:
            typical = ops.zeros((*ops.shape(inputs["ids"]), 5))
            metrics = self.scaler.restore(typical, inputs["ids"], inputs["unit"])
            return {"metrics": metrics, "code": self.embedding(inputs["ids"])}

        def draw(inputs: Tensors) -> Tensors:
            return {"rasters": self._reconstruct(inputs["z"], inputs["ids"], None)[0]}

        inputs = self._style_inputs | {"ids": IDS}
        return super().graphs() | {"plan": Graph(plan, inputs), "draw": Graph(draw, inputs)}

    def _observe(self, rasters: Tensor, offsets: Tensor, ids: Tensor, observed: Tensor) -> Tensors:
        return self.encoder(rasters, self.embedding(ids), observed)

    def _reconstruct(self, z: Tensor, ids: Tensor, memory: Tensors | None) -> tuple[Tensor, Tensor]:
        ink = self.decoder(self.embedding(ids), z)
        return ops.clip(ink, 0, 1), ops.zeros((*ops.shape(ids), 5))

    def _cost(
        self, batch: Tensors, ids: Tensor, z: Tensor, style: Tensors
    ) -> tuple[Tensor, Tensors]:
        ink = self.decoder(self.embedding(ids), z, training=True)
        return self._ink_cost(ink, batch), {"output": ink}
