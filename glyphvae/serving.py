"""Exporting a model for TensorFlow Serving."""

from pathlib import Path

from glyphvae import modelfile
from glyphvae.errors import InputError
from glyphvae.files import atomic_path


def export(out: str | Path, model: str | Path | None = None) -> Path:
    """Writes a SavedModel as the next version under `out`, and returns that version's folder."""
    out, file = Path(out), modelfile.inspect(model)
    file.require_latent()
    if out.exists() and not out.is_dir():
        raise InputError(f"{out}: a file, where a folder of versions should be")
    versions = [int(path.name) for path in out.glob("*") if path.name.isdecimal()]
    folder = out / str(max(versions, default=0) + 1)

    from glyphvae.model import saved_model, saving

    with atomic_path(folder) as draft:
        saved_model.write(saving.load(file), draft)
    return folder
