"""The PyTorch flow model's weights as a model file: ready for use, and small enough to ship."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import safetensors

from glyphvae import modelfile
from glyphvae.corpus import loading
from glyphvae.errors import InputError, brief
from glyphvae.explore import fitting
from glyphvae.files import at_home, require_file
from glyphvae.fontfile.destination import check_writable, writing
from glyphvae.glyphs import charsets
from glyphvae.model.flow.reference import Reference

MAX_MEGABYTES = 2000
_SCALE = ":scale"


def import_weights(
    parts: Sequence[str | Path], out: str | Path, data: str | Path | None = None, int8: bool = True
) -> None:
    """Writes the .keras file `out`, whole or not at all.

    Args:
        parts: A safetensors file, or its pieces in order, as `split` cuts them.
        data: A corpus or a folder of fonts to fit styles on, for sampling.
        int8: Whether large kernels are stored as bytes, in a quarter of the space.
    """
    paths, out = [at_home(part) for part in parts], at_home(out)
    if out.suffix != ".keras":
        raise InputError(f"{out}: a model file's name must end in .keras")
    check_writable(out, paths)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch) / modelfile.MODEL_FILE
        weights = _read(paths, Path(scratch) / "joined")
        corpus = loading.load(at_home(data), weights.charset) if data else None

        from glyphvae.model import packing, saving

        try:
            model = saving.create(weights.preset(), weights.charset)
            weights.load_into(model)
        except InputError as error:
            raise InputError(f"{paths[0]}: {error}") from error
        saving.save(model, draft, {})
        packing.pack(draft, int8=int8)
        if corpus:
            try:
                fitting.fit(corpus, draft)
            except InputError as error:
                raise InputError(str(error).replace(str(draft), str(data))) from error
        with writing(out) as place:
            shutil.copyfile(draft, place)


def _read(parts: list[Path], joined: Path) -> Reference:
    """A tensor of bytes is multiplied by the one of its name that ends in `:scale`."""
    with joined.open("wb") as whole:
        for part in parts:
            require_file(part, "a file of weights", MAX_MEGABYTES)
            with part.open("rb") as piece:
                shutil.copyfileobj(piece, whole)
    try:
        with safetensors.safe_open(joined, "numpy") as file:
            charset = (file.metadata() or {}).get("charset", "")
            stored = {name: file.get_tensor(name) for name in list(file.keys())}
        tensors = {
            name: tensor.astype(np.float32)
            * (stored[name + _SCALE] if tensor.dtype == np.int8 else 1)
            for name, tensor in stored.items()
            if not name.endswith(_SCALE)
        }
    except (safetensors.SafetensorError, TypeError, ValueError, KeyError) as error:
        raise InputError(
            f"{parts[0]}: not whole safetensors weights; if they were split, name every piece in "
            f"order ({brief(error)})"
        ) from error
    if not 2 <= len(set(charset)) == len(charset) <= charsets.MAX_CHARACTERS:
        raise InputError(f"{parts[0]}: its metadata has no `charset` of distinct characters")
    for name, tensor in tensors.items():
        if not np.isfinite(tensor).all():
            raise InputError(f"{parts[0]}: its tensor {name!r} is not finite; training diverged")
    return Reference(tensors, charset)
