"""Where the user overrules the reading of a picture."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from glyphvae.errors import InputError
from glyphvae.sources.pictures.sightings import Corners


@dataclass(frozen=True)
class Ruling:
    """What is to become of the one letter at a point.

    Attributes:
        x, y: In percent of the whole picture, whatever its crop.
        keep: Whether to take it, ahead of its character's other instances, or leave it out.
        char: What it is, if not what it was taken for.
        page: Counted from 0.
    """

    x: float
    y: float
    keep: bool = True
    char: str = ""
    page: int = 0

    def __post_init__(self) -> None:
        char = unicodedata.normalize("NFC", self.char)
        if len(char) > 1 or (char and unicodedata.category(char)[0] in "CMZ"):
            raise InputError(f"a letter's label is one visible character, not {char[:20]!r}")
        if not np.isfinite([self.x, self.y]).all():
            raise InputError(f"a letter's place is two percentages, not {self.x},{self.y}")
        object.__setattr__(self, "char", char)


@dataclass(frozen=True)
class Choices:
    """The default trusts the reader, and reads the whole picture.

    Attributes:
        keep: Characters to take from the picture even if they are in doubt.
        drop: Characters to draw anew even if they are sure.
        crop: The left, top, right and bottom of the part to read, as percentages of the picture.
        rulings: On single letters. The last on a letter counts, and one that hits none is ignored.
    """

    keep: str = ""
    drop: str = ""
    crop: Sequence[float] = ()
    rulings: Sequence[Ruling] = ()

    def __post_init__(self) -> None:
        for name in ("keep", "drop"):
            chars = unicodedata.normalize("NFC", "".join(getattr(self, name))).split()
            object.__setattr__(self, name, "".join(chars))
        if both := "".join(sorted(set(self.keep) & set(self.drop))):
            raise InputError(f"{both!r} cannot be both kept and dropped")
        object.__setattr__(self, "crop", _edges(self.crop) if self.crop else ())
        object.__setattr__(self, "rulings", tuple(self.rulings))

    def rulings_on(self, page: int, letters: Sequence[Corners]) -> dict[int, Ruling]:
        """By place in `letters`. Where they overlap, a point means the one centred nearest."""
        quads, found = np.array(letters, np.float32), {}
        for ruling in (ruling for ruling in self.rulings if ruling.page == page):
            point = float(ruling.x), float(ruling.y)
            hits = [i for i, q in enumerate(quads) if cv2.pointPolygonTest(q, point, False) >= 0]
            if hits:
                found[hits[np.hypot(*(quads[hits].mean(1) - point).T).argmin()]] = ruling
        return found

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
