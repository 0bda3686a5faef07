"""What a model file says of itself. Reading it needs no TensorFlow, so bad files fail fast."""

import json
import textwrap
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glyphvae.errors import InputError
from glyphvae.files import require_file
from glyphvae.glyphs.scripts import with_twins
from glyphvae.presets import Preset, stored
from glyphvae.sources.source import Sight

FORMAT_VERSION = 3
RECORD_MEMBER = "training.json"
MODEL_FILE = "model.keras"
SHIPPED = Path(__file__).parent / "weights" / "default.keras"


@dataclass(frozen=True)
class ModelFile:
    """A Keras archive. `record` says how it was trained, and is empty if that is unknown.

    Two are equal when they hold the same model at the same path, so one can key a cache.
    """

    path: Path
    preset: Preset
    charset: str
    record: dict[str, Any] = field(compare=False)
    checksums: tuple[int, ...]

    @property
    def sight(self) -> Sight:
        return Sight(with_twins(self.charset), self.preset.raster_size)

    def require_latent(self) -> None:
        if self.preset.architecture == "glyphnet":
            raise InputError(f"{self.path}: GlyphNet is a baseline for evaluation, with no latent")

    def require_charset(self, charset: str) -> None:
        if charset != self.charset:
            raise InputError(
                f"{self.path}: the model and the data have different character sets: "
                f"{_describe(self.charset)} against {_describe(charset)}"
            )


def _describe(charset: str) -> str:
    return (
        f"{len(charset)} characters ({textwrap.shorten(' '.join(charset), 24, placeholder=' …')})"
    )


def inspect(path: str | Path | None = None) -> ModelFile:
    """Checks a model, a checkpoint or a training folder's model; by default the shipped one."""
    path = Path(path or SHIPPED)
    if (path / MODEL_FILE).exists():
        path /= MODEL_FILE
    require_file(path, "a model file")
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.testzip():
                raise zipfile.BadZipFile
            config = json.loads(archive.read("config.json"))["config"]
            recorded = RECORD_MEMBER in archive.namelist()
            record = json.loads(archive.read(RECORD_MEMBER)) if recorded else {}
            checksums = tuple(member.CRC for member in archive.infolist())
        if (version := config["format_version"]) not in range(1, FORMAT_VERSION + 1):
            raise InputError(f"model format {version} needs a newer glyphvae")
        preset, charset = stored(config["preset"]), str(config["charset"])
        return ModelFile(path, preset, charset, record, checksums)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError) as error:
        raise InputError(f"{path}: damaged, or not a glyphvae model") from error
