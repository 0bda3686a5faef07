"""Chooses what runs a model file's graphs."""

import zipfile

from glyphvae.model.graphs import Runner
from glyphvae.model.onnx_graphs.members import graphs_among
from glyphvae.modelfile import ModelFile
from glyphvae.runtime import collector_paused


def runner_for(file: ModelFile) -> Runner:
    """ONNX Runtime if the file has stored graphs. TensorFlow takes seconds longer to start."""
    with zipfile.ZipFile(file.path) as archive:
        has_graphs = bool(graphs_among(archive.namelist()))
    if has_graphs:
        from glyphvae.model.onnx_graphs.runner import OnnxRunner

        return OnnxRunner(file.path)
    with collector_paused():
        from glyphvae.model import saving

        # isort: split
        from glyphvae.model.traced_runner import TracedRunner

        return TracedRunner(saving.load(file))
