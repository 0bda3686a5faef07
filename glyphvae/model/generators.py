"""From a model file to the generator that draws with it."""

import functools
from pathlib import Path

from glyphvae import modelfile
from glyphvae.model.flow.generator import FlowGenerator
from glyphvae.model.runners import runner_for
from glyphvae.model.vae_generator import VaeGenerator
from glyphvae.presets import FlowPreset


def inspect(model: str | Path | None) -> modelfile.ModelFile:
    """Finds a model that can draw, by default the shipped one, without loading it."""
    file = modelfile.inspect(model)
    file.require_latent()
    return file


@functools.lru_cache(maxsize=1)
def load(file: modelfile.ModelFile) -> FlowGenerator | VaeGenerator:
    if isinstance(file.preset, FlowPreset):
        return FlowGenerator(runner_for(file), file.preset, file.charset)
    return VaeGenerator(runner_for(file), file.preset, file.charset)
