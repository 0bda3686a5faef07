"""A glyph as curves."""

from typing import NamedTuple

import pathops


class Outline(NamedTuple):
    """Closed contours and an advance width, in font units. `path.draw(pen)` replays them."""

    path: pathops.Path
    advance: float
