"""What is fitted on a corpus after training, and kept inside the model's archive."""

import functools
import io
import shutil
import zipfile
from dataclasses import dataclass

import numpy as np

from glyphvae.errors import InputError
from glyphvae.files import atomic_path
from glyphvae.model.precedents import Precedents
from glyphvae.model.styles import Change
from glyphvae.modelfile import ModelFile

MEMBER = "manifold.npz"
_MEASURES = 3  # Stroke, width and lean.


@dataclass(frozen=True)
class Manifold:
    """Directions for models that never saw pairs of styles, and a mixture of the fonts' z.

    Attributes:
        directions: For each part of a style's summary, [measures, size]. A measure that the
            training fonts did not vary in has zeros.
        weights, means, covariances: The mixture's.
        precedents: The training fonts' metrics. Files fitted by version 0.2 have none.
    """

    directions: dict[str, np.ndarray]
    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray
    precedents: Precedents | None = None

    def steps(self, change: Change) -> dict[str, np.ndarray]:
        sizes = np.array([change.stroke, 0, change.lean], np.float32)
        return {part: sizes @ ways for part, ways in self.directions.items()}

    def draw_z(self, rng: np.random.Generator, spread: float) -> np.ndarray:
        """One z. `spread` scales its distance from the middle of its kind of font."""
        kind = rng.choice(len(self.weights), p=self.weights)
        noise = np.linalg.cholesky(self.covariances[kind]) @ rng.normal(size=self.means.shape[1])
        return self.means[kind] + spread * noise


def read(file: ModelFile) -> Manifold:
    if manifold := read_if_fitted(file):
        return manifold
    raise InputError(
        f"{file.path}: has no fitted styles; add them with "
        "`glyphvae fit CORPUS --model=THIS --force`"
    )


@functools.lru_cache(maxsize=1)
def read_if_fitted(file: ModelFile) -> Manifold | None:
    with zipfile.ZipFile(file.path) as archive:
        if MEMBER not in archive.namelist():
            return None
        data = io.BytesIO(archive.read(MEMBER))
    try:
        arrays = dict(np.load(data, allow_pickle=False))
        weights, means, covariances = (arrays.pop(n) for n in ("weights", "means", "covariances"))
        precedents = None
        if "metrics" in arrays:
            charset, metrics, odds = (arrays.pop(name) for name in ("charset", "metrics", "odds"))
            precedents = Precedents(str(charset), metrics, odds)
            if metrics.shape != (len(odds), len(precedents.charset), 5):
                raise ValueError("precedents of another shape")
        if arrays["z"].shape != (_MEASURES, file.preset.latent_size):
            raise ValueError("fitted for another model")
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{file.path}: damaged styles; run `glyphvae fit` again") from error
    return Manifold(arrays, weights, means, covariances, precedents)


def write(file: ModelFile, manifold: Manifold) -> None:
    """Replaces the archive's manifold. Saving new weights makes a new archive, without one."""
    arrays = dict(vars(manifold))
    arrays |= arrays.pop("directions")
    if precedents := arrays.pop("precedents"):
        arrays |= vars(precedents)
    with atomic_path(file.path) as draft:
        with zipfile.ZipFile(file.path) as old, zipfile.ZipFile(draft, "w") as new:
            for member in old.infolist():
                if member.filename != MEMBER:
                    new.writestr(member, old.read(member))
            with new.open(MEMBER, "w") as stream:
                np.savez_compressed(stream, **arrays)
        shutil.copymode(file.path, draft)
