"""Whether a raster would be traced with the pieces and holes that its character usually has."""

import string

import numpy as np

from glyphvae.finishing.mending.bridges import count_holes
from glyphvae.tracing.trace import edges_of

# The pieces and holes that a character has in a plain font.
USUAL = (
    dict.fromkeys(string.ascii_letters + string.digits + "()*+,-./<>[\\]^_`{|}~'ı‘’", {(1, 0)})
    | dict.fromkeys("ADOPRabdeopq69#Æ", {(1, 1)})
    | dict.fromkeys('ij!?:;="“”¨', {(2, 0)})
    | dict.fromkeys("B8Øø", {(1, 2)})
    | dict.fromkeys("Qg0&", {(1, 1), (1, 2)})
    | {"4": {(1, 0), (1, 1)}, "æ": {(1, 2)}}
)
# Letters whose serifs may touch, at the bottom and at the top.
FEET, HEADS = "AHKMNRXhkmnx", "HKMNUVWXYuvwxy"
# A gap between serifs that is darker than this closes up in print.
_NEARLY_TOUCHING = 0.3
# A letter is drawn to fill its raster, so one that spans much less has lost a stroke.
_LEAST_SPAN, _NARROW = 0.6, "Iijlı1"


def is_whole(char: str, raster: np.ndarray, loops: bool = False) -> bool:
    """With `loops`, as in a script, a character may have more holes than usual."""
    contours, _ = edges_of(raster)
    if not contours:
        return False
    points = np.concatenate([contour.points for contour in contours])
    span = min(np.ptp(points.real), np.ptp(points.imag)) / len(raster)
    if char.isalnum() and char not in _NARROW and span < _LEAST_SPAN:
        return False
    pieces = sum(contour.turns.sum() > 0 for contour in contours)
    holes = len(contours) - pieces
    (usual_pieces, fewest), (_, most) = min(USUAL[char]), max(USUAL[char])
    if pieces != usual_pieces or holes < fewest:
        return False
    if char in FEET + HEADS:
        holes = max(holes, count_holes(raster, _NEARLY_TOUCHING))
    return bool(loops or holes <= most)
