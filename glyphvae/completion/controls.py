"""The style controls, and the limits of what may be asked. Nothing heavy is imported."""

import math
from dataclasses import dataclass

from glyphvae.errors import InputError

RANGES = {"bolder": (-50, 100), "wider": (-30, 40), "slant": (-15, 20)}
MOST_FONTS, MOST_MAPPED = 64, 5000


@dataclass(frozen=True)
class Controls:
    """Strokes thicker and letters wider by a percentage, and degrees of lean to the right."""

    bolder: float = 0
    wider: float = 0
    slant: float = 0

    def __post_init__(self) -> None:
        for name, (least, most) in RANGES.items():
            require_within(name, getattr(self, name), least, most)

    def __add__(self, other: "Controls") -> "Controls":
        """Both changes, as far as the ranges allow."""
        sums = {name: getattr(self, name) + getattr(other, name) for name in RANGES}
        return Controls(**{name: sorted((*RANGES[name], sums[name]))[1] for name in RANGES})

    @property
    def change(self) -> tuple[float, float]:
        """What a generator is asked for: the log of the strokes' factor, and the added lean."""
        return math.log1p(self.bolder / 100), max(self.lean, 0)

    @property
    def lean(self) -> float:
        """Run over rise. Models see almost no font that leans left, so that is done by shearing."""
        return math.tan(math.radians(self.slant))


def require_within(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise InputError(f"{name} runs from {least} to {most}, not {value}")


UNCHANGED = Controls()
FAMILY = {
    "Regular": UNCHANGED,
    "Bold": Controls(bolder=55),
    "Italic": Controls(slant=11),
    "Bold Italic": Controls(bolder=55, slant=11),
}
