"""CSS colours as numbers."""

import functools
from typing import TypeAlias

import numpy as np
from tinycss2 import color4

Colour: TypeAlias = tuple[float, float, float, float]  # Red, green, blue and alpha, from 0 to 1.

BLACK, WHITE = (0.0, 0.0, 0.0, 1.0), (1.0, 1.0, 1.0, 1.0)
_XYZ_TO_LINEAR = np.array(
    [[3.2410, -1.5374, -0.4986], [-0.9692, 1.8760, 0.0416], [0.0556, -0.2040, 1.0570]]
)
_THROUGH = {"hsl": "srgb", "hwb": "srgb", "lab": "xyz-d50", "lch": "xyz-d50"}
_THROUGH |= {"oklab": "xyz-d65", "oklch": "xyz-d65"}


@functools.lru_cache(maxsize=1024)
def parsed(text: str) -> Colour | None:
    """None if `text` is no colour. Wide gamuts count as sRGB, since only contrast matters."""
    colour = color4.parse_color(text)
    if not isinstance(colour, color4.Color):
        return None
    colour = colour.to(_THROUGH.get(colour.space, colour.space))
    channels = np.array(colour.coordinates)
    if colour.space == "xyz-d50":
        channels *= np.divide(color4.D65, color4.D50)
    if colour.space.startswith("xyz"):
        channels = _XYZ_TO_LINEAR @ channels
    if colour.space.startswith("xyz") or colour.space == "srgb-linear":
        channels = channels.clip(0) ** (1 / 2.2)
    red, green, blue = channels.clip(0, 1).tolist()
    return red, green, blue, colour.alpha


def as_hex(colour: Colour) -> str:
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in colour)


def over(colour: Colour, paper: Colour) -> Colour:
    red, green, blue = (p + colour[3] * (c - p) for c, p in zip(colour[:3], paper, strict=False))
    return red, green, blue, 1.0


def contrast(colour: Colour, paper: Colour) -> float:
    """The largest change to a channel, so that red shows on a blue that is just as dark."""
    return colour[3] * max(abs(c - p) for c, p in zip(colour[:3], paper, strict=False))
