"""What a shell may have left unexpanded: `~` after `=`, and on Windows `*.ttf` too."""

import glob
import os
from collections.abc import Sequence

from absl import flags

from glyphvae.files import at_home

_PATH_FLAGS = (
    "out",
    "specimen",
    "proof",
    "json",
    "figure",
    "data",
    "model",
    "model_dir",
    "start_from",
)


def expand_flags(values: flags.FlagValues) -> None:
    for flag in (values[name] for name in _PATH_FLAGS if name in values):
        if isinstance(flag.value, str):
            flag.value = _expanded(flag.value)


def expand_operands(operands: Sequence[str]) -> list[str]:
    """A pattern that matches nothing stays, to be refused by name."""
    return [path for name in map(_expanded, operands) for path in _matches(name) or [name]]


def _expanded(name: str) -> str:
    return str(at_home(name)) if name.startswith("~") else name


def _matches(pattern: str) -> list[str]:
    if os.path.lexists(pattern):
        return []
    # Brackets are common in the names of variable fonts, as in Lora[wght].ttf.
    return sorted(glob.glob(pattern.replace("[", "[[]")))  # noqa: PTH207
