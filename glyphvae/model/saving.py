"""Creating, saving and loading models."""

import json
import math
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from glyphvae.errors import InputError
from glyphvae.files import atomic_path
from glyphvae.modelfile import RECORD_MEMBER, ModelFile
from glyphvae.presets import Preset, stored
from glyphvae.runtime import start_tensorflow

start_tensorflow()

import keras
import tensorflow as tf

from glyphvae.model import rounding
from glyphvae.model.flow.model import FlowModel
from glyphvae.model.font_model import FontModel
from glyphvae.model.glyphnet.model import GlyphNet
from glyphvae.model.paper.model import PaperVAE
from glyphvae.model.small.model import SmallVAE

_MODELS: dict[str, Callable[[Any, str], FontModel]] = {
    "convolutional": PaperVAE,
    "dense": PaperVAE,
    "attentive": SmallVAE,
    "flow": FlowModel,
    "glyphnet": GlyphNet,
}
_WEIGHTS_MEMBER = "model.weights.h5"
_MOST_COMPRESSION = 100
_ALIGNMENT = 64  # Bytes, as TensorFlow requires.


def create(preset: Preset, charset: str) -> FontModel:
    """An untrained model."""
    return _MODELS[preset.architecture](preset, charset).create_weights()


@keras.saving.register_keras_serializable("glyphvae", "GlyphVAE")
class _Format1:
    """Format 1 has one class name for the paper's networks and the small one."""

    get_config = None

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> FontModel:
        return create(stored(config["preset"]), config["charset"])


def save(model: FontModel, path: Path, record: dict[str, Any]) -> None:
    """Writes a Keras archive, with the optimiser's state if the model is compiled."""
    with atomic_path(path) as draft:
        model.save(draft)
        with zipfile.ZipFile(draft, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(RECORD_MEMBER, json.dumps(record))


def load(file: ModelFile) -> FontModel:
    """Builds the model from its preset, so the file cannot name any code to run."""
    with tf.variable_creator_scope(_left_empty):
        model = create(file.preset, file.charset)
    load_weights(model, file)
    return model


def _left_empty(create_variable: Callable[..., tf.Variable], **settings: Any) -> tf.Variable:
    """Random weights that are about to be replaced would double the time and memory of loading."""
    if settings["dtype"] == "float32":
        settings["initial_value"] = _untouched(settings["shape"])
    return create_variable(**settings)


def _untouched(shape: tuple[int, ...]) -> tf.Tensor:
    """In NumPy's memory. In TensorFlow's pool, the `paper` model would take 170 MB more to draw."""
    size = 4 * math.prod(shape)
    room = np.empty(size + _ALIGNMENT, np.uint8)
    start = -room.ctypes.data % _ALIGNMENT
    array = room[start : start + size].view(np.float32).reshape(shape)
    return tf.experimental.dlpack.from_dlpack(array.__dlpack__())


def load_weights(model: FontModel, file: ModelFile) -> None:
    if file.path.suffix != ".keras":
        raise InputError(f"{file.path}: a model file's name must end in .keras")
    misfit = InputError(f"{file.path}: its weights do not fit this network")
    with zipfile.ZipFile(file.path) as archive, tempfile.TemporaryDirectory() as scratch:
        member = archive.NameToInfo.get(_WEIGHTS_MEMBER)
        if not member or member.file_size > _MOST_COMPRESSION * member.compress_size:
            raise misfit
        # Inside the archive, each backward seek would read the weights again from their start.
        weights = archive.extract(member, scratch)
        try:
            rounding.restore(Path(weights))
            model.load_weights(weights)
        except (ValueError, KeyError, OSError) as error:
            raise misfit from error
