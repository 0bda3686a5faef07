"""Give it a few letters and it returns the whole font."""

import importlib
from typing import TYPE_CHECKING, Any

from glyphvae.errors import InputError

if TYPE_CHECKING:
    from glyphvae.api import complete, complete_family, complete_variable
    from glyphvae.completion.controls import Controls
    from glyphvae.completion.result import Completion
    from glyphvae.explore.fitting import fit
    from glyphvae.explore.mapping import map_fonts
    from glyphvae.explore.series import Series, interpolate, sample
    from glyphvae.explore.similarity import similar
    from glyphvae.serving import export
    from glyphvae.sources.fonts.catalogue import fonts_in

__all__ = ["Completion", "InputError", "complete", "complete_family", "export", "fonts_in"]
__all__ += ["complete_variable"]
__all__ += ["Controls", "Series", "fit", "interpolate", "map_fonts", "sample", "similar"]
_MODULES = {
    "Completion": "completion.result",
    "complete": "api",
    "complete_family": "api",
    "complete_variable": "api",
    "export": "serving",
    "fonts_in": "sources.fonts.catalogue",
    "Controls": "completion.controls",
    "Series": "explore.series",
    "fit": "explore.fitting",
    "interpolate": "explore.series",
    "map_fonts": "explore.mapping",
    "sample": "explore.series",
    "similar": "explore.similarity",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, which keeps `--help` quick."""
    if name not in _MODULES:
        raise AttributeError(f"module 'glyphvae' has no attribute {name!r}")
    return getattr(importlib.import_module(f"glyphvae.{_MODULES[name]}"), name)
