"""Readies a model file for setting fonts, by adding graphs that run without TensorFlow."""

import shutil
import tempfile
import zipfile
from pathlib import Path

from glyphvae import modelfile
from glyphvae.files import atomic_path
from glyphvae.model import rounding, saving

# isort: split
from glyphvae.model.font_model import FontModel
from glyphvae.model.onnx_graphs import members
from glyphvae.model.onnx_graphs.export import export
from glyphvae.runtime import collector_paused


@collector_paused()
def pack(path: Path, out: Path | None = None, int8: bool = False) -> None:
    """Writes the model with new graphs to `out`, by default in its place.

    `int8` also stores its large kernels as bytes. A model that can have no graphs stays as it is.
    """
    file = modelfile.inspect(path)
    if file.preset.architecture in members.WITHOUT_GRAPHS:
        if out:
            with atomic_path(out) as draft:
                shutil.copyfile(file.path, draft)
        return
    model = saving.load(file)
    with (
        atomic_path(out or file.path) as draft,
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(file.path) as old,
        zipfile.ZipFile(draft, "w") as new,
    ):
        weights = _written(model, Path(scratch), int8)
        for member in old.infolist():
            if member.filename != members.WEIGHTS and not members.is_for_graphs(member.filename):
                new.writestr(member, old.read(member))
        new.write(weights, members.WEIGHTS)
        for name, data in export(model, weights).items():
            new.writestr(name, data)


def _written(model: FontModel, folder: Path, int8: bool) -> Path:
    """A file of its weights, without any optimiser's. With `int8`, the model's own are rounded."""
    whole, rounded = folder / members.WEIGHTS, folder / "rounded.h5"
    model.save_weights(whole)
    if not int8:
        return whole
    kernels = [w for w in model.weights if rounding.is_roundable(w.name, w.numpy())]
    rounding.write_rounded(whole, rounded, {kernel.numpy().tobytes() for kernel in kernels})
    for kernel in kernels:
        kernel.assign(rounding.Rounded.of(kernel.numpy()).restored())
    return rounded
