"""The part of a page that is read, and where its points lie on the whole page."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from glyphvae.sources.pictures.choices import AS_READ, Choices
from glyphvae.sources.pictures.ink import shrunk
from glyphvae.sources.pictures.sightings import Corners, Proof

_PREVIEW_SIDE = 2000


@dataclass(frozen=True)
class View:
    """Sizes and places are columns and rows of the whole page's pixels.

    Attributes:
        blank: The page's proof, with no letters yet.
        corner, size: Of the part.
    """

    blank: Proof
    whole: tuple[int, ...]
    corner: tuple[int, ...]
    size: tuple[int, ...]

    def percentages(self, points: np.ndarray, turns: int = 0) -> Corners:
        """Where pixels of the part lie on the page, if it was given `turns` by `np.rot90`."""
        x, y = ((points + 0.5) / (self.size[::-1] if turns % 2 else self.size)).T
        for _ in range(turns):
            x, y = 1 - y, x
        places = 100 * (np.column_stack([x, y]) * self.size + self.corner) / self.whole
        return tuple((x, y) for x, y in places.round(3).tolist())


def viewed(
    path: Path, whole: np.ndarray, page: int = 0, choices: Choices = AS_READ
) -> tuple[View, np.ndarray]:
    """The view of a page under the choices' crop, and its pixels."""
    part, corner = choices.cropped(whole)
    preview = cv2.cvtColor(shrunk(whole, _PREVIEW_SIDE), cv2.COLOR_RGB2BGR)
    jpeg = cv2.imencode(".jpg", preview, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].tobytes()
    return View(Proof(path, page, jpeg), whole.shape[1::-1], corner, part.shape[1::-1]), part


def corners_of(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    """Those of a box of whole pixels, in coordinates that are 0 at the first pixel's centre."""
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) - 0.5
