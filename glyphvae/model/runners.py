"""Chooses what runs a model file's graphs."""

from glyphvae.model.graphs import Runner
from glyphvae.modelfile import ModelFile


def runner_for(file: ModelFile) -> Runner:
    from glyphvae.model import saving

    # isort: split
    from glyphvae.model.traced_runner import TracedRunner

    return TracedRunner(saving.load(file))
