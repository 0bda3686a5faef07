"""Creating, saving and loading models."""

import json
import zipfile
from pathlib import Path
from typing import Any

from glyphvae.errors import InputError
from glyphvae.files import atomic_path
from glyphvae.model.font_model import FontModel
from glyphvae.model.glyph_vae import GlyphVAE
from glyphvae.model.glyphnet import GlyphNet
from glyphvae.modelfile import RECORD_MEMBER, ModelFile
from glyphvae.presets import Preset


def create(preset: Preset, charset: str) -> FontModel:
    """An untrained model."""
    kind = GlyphNet if preset.architecture == "glyphnet" else GlyphVAE
    return kind(preset, charset).create_weights()


def save(model: FontModel, path: Path, record: dict[str, Any]) -> None:
    """Writes a Keras archive, with the optimiser's state if the model is compiled."""
    with atomic_path(path) as draft:
        model.save(draft)
        with zipfile.ZipFile(draft, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(RECORD_MEMBER, json.dumps(record))


def load(file: ModelFile) -> FontModel:
    """Builds the model from its preset, so the file cannot name any code to run."""
    model = create(file.preset, file.charset)
    load_weights(model, file)
    return model


def load_weights(model: FontModel, file: ModelFile) -> None:
    if file.path.suffix != ".keras":
        raise InputError(f"{file.path}: a model file's name must end in .keras")
    try:
        model.load_weights(file.path)
    except (ValueError, KeyError, OSError) as error:
        raise InputError(f"{file.path}: its weights do not fit this network") from error
