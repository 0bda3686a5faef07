"""From a model file to the generator that draws with it."""

import functools
from pathlib import Path

from glyphvae import modelfile
from glyphvae.model.graphs import Runner
from glyphvae.model.vae_generator import VaeGenerator


def inspect(model: str | Path | None) -> modelfile.ModelFile:
    """Finds a model that can draw, by default the shipped one, without loading it."""
    file = modelfile.inspect(model)
    file.require_latent()
    return file


@functools.lru_cache(maxsize=1)
def load(file: modelfile.ModelFile) -> VaeGenerator:
    return VaeGenerator(_runner(file), file.preset, file.charset)


def _runner(file: modelfile.ModelFile) -> Runner:
    from glyphvae.model import saving
    from glyphvae.model.traced_runner import TracedRunner

    return TracedRunner(saving.load(file))
