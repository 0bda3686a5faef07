"""The points that must keep to the baseline, the x-height and the like in every weight."""

import unicodedata

import numpy as np

from glyphvae.finishing.reshaping.reshaping import Reshaping
from glyphvae.glyphs.points import Points

_OVERSHOOT = 0.02  # In ems.


def held_heights(glyph: Points, char: str | None, reshaping: Reshaping) -> np.ndarray:
    """The new height of each such point of a letter or digit, and NaN for the others."""
    x, y = glyph.xy.T
    if not (char and char.isalnum()):
        return np.full(len(y), np.nan)
    after = np.arange(1, len(y) + 1)
    after[glyph.ends] = np.append(0, glyph.ends[:-1] + 1)
    run = x[after] - x
    # Above 0 where a level edge has its ink above it.
    facing = np.sign(run) * (y[after] == y) * np.sign((x * y[after] - y * x[after]).sum())
    line = reshaping.before.x_height if char.islower() else reshaping.before.cap_height
    zone = _OVERSHOOT * reshaping.em
    bottoms, tops = abs(y) <= zone, abs(y - line) <= zone
    if not unicodedata.decomposition(char):
        bottoms, tops = bottoms | (y == y.min()), tops | (y == y.max())
    held = (facing > 0) & bottoms | (facing < 0) & tops
    held[after[held]] = True
    return np.where(held, reshaping.at_new_heights(y), np.nan)
