"""Give it a few letters and it returns the whole font."""

import importlib
from typing import TYPE_CHECKING, Any

from glyphvae.errors import InputError

if TYPE_CHECKING:
    from glyphvae.api import Completion, complete
    from glyphvae.serving import export

__all__ = ["Completion", "InputError", "complete", "export"]
_MODULES = {"Completion": "api", "complete": "api", "export": "serving"}


def __getattr__(name: str) -> Any:
    """Imports on first use, which keeps `--help` quick."""
    if name not in _MODULES:
        raise AttributeError(f"module 'glyphvae' has no attribute {name!r}")
    return getattr(importlib.import_module(f"glyphvae.{_MODULES[name]}"), name)
