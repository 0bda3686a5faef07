"""Where the user overrules the reading of a picture."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glyphvae.errors import InputError


@dataclass(frozen=True)
class Choices:
    """The default trusts the reader, and reads the whole picture.

    Attributes:
        keep: Characters to take from the picture even if they are in doubt.
        drop: Characters to draw anew even if they are sure.
        crop: The left, top, right and bottom of the part to read, as percentages of the picture.
    """

    keep: str = ""
    drop: str = ""
    crop: Sequence[float] = ()

    def __post_init__(self) -> None:
        for name in ("keep", "drop"):
            chars = unicodedata.normalize("NFC", "".join(getattr(self, name))).split()
            object.__setattr__(self, name, "".join(chars))
        if both := "".join(sorted(set(self.keep) & set(self.drop))):
            raise InputError(f"{both!r} cannot be both kept and dropped")
        object.__setattr__(self, "crop", _edges(self.crop) if self.crop else ())

    def cropped(self, picture: np.ndarray) -> tuple[np.ndarray, tuple[int, int]]:
        """The part to read, and the pixel at its top left corner."""
        if not self.crop:
            return picture, (0, 0)
        edges = np.multiply(self.crop, picture.shape[1::-1] * 2) / 100
        (left, top), (right, bottom) = edges[:2].astype(int), np.ceil(edges[2:]).astype(int)
        return np.ascontiguousarray(picture[top:bottom, left:right]), (int(left), int(top))


def _edges(crop: Sequence[float]) -> tuple[float, ...]:
    try:
        left, top, right, bottom = (float(str(edge).removesuffix("%")) for edge in crop)
        if 0 <= left < right <= 100 and 0 <= top < bottom <= 100:
            return left, top, right, bottom
    except ValueError:
        pass
    raise InputError(
        "a crop is its left, top, right and bottom as percentages of the picture, such as "
        f"0,50,100,100 for the lower half; not {','.join(map(str, crop))}"
    )


AS_READ = Choices()
