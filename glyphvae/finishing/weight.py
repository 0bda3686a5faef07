"""Gives made glyphs the weight of the given ones, which a model misses by a few percent."""

import math
from collections.abc import Mapping
from statistics import fmean

import numpy as np

from glyphvae.finishing.reshaping.strokes import moves
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.points import Points
from glyphvae.glyphs.shapes import chords, has_ink, merged

# How much thicker than its font's average a character's stroke measures, in percent: the medians
# over a quarter of the shipped model's training fonts.
_USUAL = {
    -14: "з",
    -12: "ε",
    -10: "ixzйэєғΞ",
    -8: "sж",
    -6: "cjrvwгклмтқұνξ",
    -4: "2357eftyЗґүγζικτχω",
    -2: "EFZaknЙУЄҰинчъыљңΣλπςυψ",
    0: "14CLTVXYglmuЖЭҒбвдпцшщьяђћњџΛαδη",
    2: "69AGIJKMSWhГДКЛҐЂЋҚөΓΩβμσφ",
    4: "8HNUbdopqИЉюΘΨθρ",
    6: "БПЦЧЪЫҢҺфΔ",
    8: "0BPQRФШЩЬЯЊЏӨΠΦ",
    10: "DOЮ",
}
_USUAL_LOG = {char: percent / 100 for percent, chars in _USUAL.items() for char in chars}
# One given letter is weak evidence, since letters differ by about as much as the model errs.
_TRUST, _DOUBT = 0.9, 0.3
# A larger gap comes from a texture or an inline, which thinner strokes would not imitate.
_MOST_CHANGE, _LEAST_CHANGE = 0.12, 0.004


def matched(
    given: Mapping[str, Outline], made: Mapping[str, Outline], bolder: float = 0
) -> dict[str, Outline]:
    """`made` in its own boxes, with strokes that are e to the `bolder` times those of `given`.

    Capitals and small letters are matched apart, since designers weight them apart.
    """
    strokes = {char: _half_stroke(outline) for char, outline in made.items()}
    theirs = {char: _half_stroke(outline) for char, outline in given.items()}
    changes = {}
    for capital in (False, True):
        wanted, found = (_log_weights(font, capital) for font in (theirs, strokes))
        if wanted and found:
            trust = _TRUST * len(wanted) / (len(wanted) + _DOUBT)
            changes[capital] = trust * (fmean(wanted) + bolder - fmean(found))
    either = fmean(changes.values() or [0])

    def changed(char: str, outline: Outline) -> Outline:
        change = changes.get(not char.islower(), either) if char.isalnum() else either
        if abs(change) < _LEAST_CHANGE or not strokes[char]:
            return outline
        growth = math.expm1(np.clip(change, -_MOST_CHANGE, _MOST_CHANGE))
        return _thickened(outline, growth, strokes[char])

    return {char: changed(char, outline) for char, outline in made.items()}


def _half_stroke(outline: Outline) -> float:
    """Area over perimeter."""
    if not has_ink(outline.path):
        return 0
    return outline.path.area / float(np.abs(np.diff(chords(outline.path) @ [1, 1j])).sum())


def _log_weights(strokes: Mapping[str, float], capital: bool) -> list[float]:
    return [
        math.log(stroke) - _USUAL_LOG[char]
        for char, stroke in strokes.items()
        if stroke and char in _USUAL_LOG and char.isalpha() and char.isupper() == capital
    ]


def _thickened(outline: Outline, growth: float, half_stroke: float) -> Outline:
    """Heights stay aligned. A bare stem's box is its stroke, so the sides are left to move."""
    points, pen = Points.of(outline), growth * half_stroke
    shifts = moves(points.xy, points.ends, (pen, pen), 0.6 * abs(growth))
    path = points._replace(xy=points.xy + shifts).outline.path
    # A hairline's sides may cross, or a narrow gap close.
    if len(merged(path)) != len(outline.path):
        return outline
    before, after = outline.metrics, Outline(path, 0).metrics
    scale = before.height / after.height
    return outline._replace(
        path=path.transform(1, 0, 0, scale, 0, before.bottom - scale * after.bottom)
    )
