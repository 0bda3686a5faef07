"""From a model file to the generator that draws with it."""

import functools
from pathlib import Path

from glyphvae import modelfile
from glyphvae.model.runners import runner_for
from glyphvae.model.vae_generator import VaeGenerator


def inspect(model: str | Path | None) -> modelfile.ModelFile:
    """Finds a model that can draw, by default the shipped one, without loading it."""
    file = modelfile.inspect(model)
    file.require_latent()
    return file


@functools.lru_cache(maxsize=1)
def load(file: modelfile.ModelFile) -> VaeGenerator:
    return VaeGenerator(runner_for(file), file.preset, file.charset)
