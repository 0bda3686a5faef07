"""The checkpoints of a run."""

import logging
from pathlib import Path
from typing import Any

from glyphvae import modelfile
from glyphvae.errors import InputError
from glyphvae.model import saving
from glyphvae.model.font_model import FontModel

KEPT = 2
_log = logging.getLogger(__name__)


class Checkpoints:
    """Model files that also hold the optimiser's state, named by step."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def latest(self) -> modelfile.ModelFile | None:
        """The newest one that is whole, or None in a new run."""
        paths = self._newest_first()
        for path in paths:
            try:
                return modelfile.inspect(path)
            except InputError as error:
                if path == paths[-1]:
                    raise
                _log.warning("%s; trying the checkpoint before it", error)
        return None

    def save(self, model: FontModel, step: int, record: dict[str, Any]) -> None:
        newest = self.folder / f"step-{step:09}.keras"
        saving.save(model, newest, record)
        # Later ones, if any, are damaged, and must not push whole ones out.
        kept = [path for path in self._newest_first() if path <= newest][:KEPT]
        for path in set(self._newest_first()) - set(kept):
            path.unlink()

    def _newest_first(self) -> list[Path]:
        return sorted(self.folder.glob("step-*.keras"), reverse=True)
