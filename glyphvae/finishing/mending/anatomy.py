"""Whether a raster would be traced with the pieces and holes that its character usually has."""

import unicodedata

import numpy as np
from scipy import ndimage

from glyphvae.finishing.mending.bridges import count_holes
from glyphvae.glyphs.scripts import TWINS
from glyphvae.tracing.raster_edges import edges_of

# The pieces and holes that a character has in a plain font. benchmarks/anatomy.py counts them.
_FORMS = {
    ((1, 0),): "CEFGHIJKLMNSTUVWXYZcfhklmnrstuvwxyz12357ŁẞƯŊłıħŋư()*+,-./<>[\\]^_`{|}~'‘’"
    + "ГЖЗИКЛПУЦЧШЩЭЄҐЂЋЏҒҚҢҰҺгжзиклмнптцчшщэєґђћғқңүұ"
    + "ΓΛΠΣΨΩεηικλμνξπςτυχψω",
    ((1, 1),): "ADOPRabdeopq69#ÆŒÐÞƠƏðþđơ" + "БДЪЬЮЯЉЊбдъьюяљњ" + "Δαδρσ",
    ((1, 2),): "B8Øøæœ" + "ФӨвфө" + "Φ",
    ((2, 0),): 'ij!?:;="“”¨¡¿«»˝' + "Йй",
    ((2, 1),): "Ыы",
    ((3, 0),): "Ξ",
    ((1, 0), (1, 1)): "4ßγζ",
    ((1, 0), (2, 0)): "џ",
    ((1, 1), (1, 2)): "Qg0&βθφ",
    ((1, 2), (2, 1)): "Θ",
}
USUAL = {char: forms for forms, chars in _FORMS.items() for char in chars}
USUAL |= {char: USUAL[twin] for char, twin in TWINS.items() if twin in USUAL and char not in USUAL}
# Letters whose serifs may touch, at the bottom and at the top.
FEET = "AHKMNRXhkmnxħ" + "ЖИКЛПЯЋҚҢҺЉЊжиклмнптяћқңљњ" + "ΛΠ"
HEADS = "HKMNUVWXYuvwxy" + "ЖИКУЦЧШЩЊЏҚҢҰжикмнцчшщњџқңүұ" + "Ψ"
# Letters with a loose part, which may touch the rest.
DOTTED = "ijЙй"
# A gap between serifs that is darker than this closes up in print.
_NEARLY_TOUCHING = 0.3
_STROKE = 0.4
# A letter is drawn to fill its raster, so one that spans much less has lost a stroke.
_LEAST_SPAN, _NARROW = 0.6, "Iijlıłι1"


def haze(raster: np.ndarray) -> float:
    """The share of ink too faint to trace. A model that is unsure of a shape leaves much."""
    beside_a_stroke = ndimage.maximum_filter(raster > _STROKE, 3)
    return float(raster[~beside_a_stroke].sum() / max(raster.sum(), 1))


def is_whole(char: str, raster: np.ndarray, loops: bool = False, gaps: bool = False) -> bool:
    """With `loops` a character may have more holes than usual, and with `gaps` fewer."""
    contours, _ = edges_of(raster)
    if not contours:
        return False
    points = np.concatenate([contour.points for contour in contours])
    span = min(np.ptp(points.real), np.ptp(points.imag)) / len(raster)
    is_wide = (
        unicodedata.category(char) in ("Lu", "Ll", "Nd") and TWINS.get(char, char) not in _NARROW
    )
    if is_wide and span < _LEAST_SPAN:
        return False
    pieces = sum(contour.turns.sum() > 0 for contour in contours)
    holes = len(contours) - pieces
    usual = [count for usual_pieces, count in USUAL[char] if usual_pieces == pieces]
    if not usual or (holes < min(usual) and not gaps):
        return False
    if char in FEET + HEADS:
        holes = max(holes, count_holes(raster, _NEARLY_TOUCHING))
    return bool(loops or holes <= max(usual))
