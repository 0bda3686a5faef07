"""An SVG of a word: a picture for the lettering reader, and each letter's own curves."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pathops

from glyphvae.errors import InputError
from glyphvae.sources.drawings import booleans
from glyphvae.sources.drawings.rendering import View
from glyphvae.sources.drawings.svg import read_svg

_SIDE, _MARGIN = 3000, 100  # In pixels.
_WHOLE = 0.97  # The share of a blot from which it is all one letter's.
_FRINGE = np.ones((5, 5), np.uint8)


class Word(NamedTuple):
    """`picture` is RGB, black on white.

    `curves(mask, left, top)` gives the curves of the ink under a mask whose top left corner is at
    that pixel, in the picture's pixels with y negated. It is None for a file that must be traced.
    """

    picture: np.ndarray
    curves: Callable[[np.ndarray, int, int], pathops.Path] | None


def read_word(path: Path) -> Word:
    sheet = read_svg(path)
    if sheet.pixels:
        return Word(_picture(np.pad(sheet.pixels.coverage, _MARGIN)), None)
    if not sheet.drawing:
        raise InputError(f"{path}: the picture is blank")
    box = sheet.drawing.metrics
    zoom = _SIDE / max(box.width, box.height)
    ink = sheet.path.transform(
        zoom, 0, 0, -zoom, _MARGIN - zoom * box.left, _MARGIN + zoom * box.top
    )
    ink.reverse()
    columns, rows = (round(zoom * side) + 2 * _MARGIN for side in (box.width, box.height))
    return Word(_picture(View(0, 0, 1, columns, rows).coverage(ink)), _Cutter(ink))


def _picture(coverage: np.ndarray) -> np.ndarray:
    return np.dstack([255 - coverage] * 3)


class _Cutter:
    """A blot that is one letter's is kept whole, and one that letters share is cut."""

    def __init__(self, ink: pathops.Path) -> None:
        self._ink, self._blots = ink, booleans.blots(ink)

    @functools.cached_property
    def _holes(self) -> list[pathops.Path]:
        left, top, right, bottom = self._ink.bounds
        page = booleans.rectangle(left, top, right - left, bottom - top)
        return booleans.blots(booleans.painted([(page, True), (self._ink, False)]))

    def __call__(self, mask: np.ndarray, left: int, top: int) -> pathops.Path:
        mask = np.pad(mask.astype(np.uint8), 4)
        view = View(left - 4, top - 4, 1, mask.shape[1], mask.shape[0])
        window = view.left, view.top, view.left + view.columns, view.top + view.rows
        grown, parts = cv2.dilate(mask, _FRINGE), []
        # A letter that is cut out of a panel has the ink around it, along the rim of its mask.
        ink, rim = view.coverage(self._ink), mask > cv2.erode(mask, _FRINGE)
        is_ink = ink[rim].mean() <= ink[mask > 0].mean() + 1
        for blot in self._blots if is_ink else self._holes:
            if not booleans.overlap(blot.bounds, window):
                continue
            coverage = view.coverage(blot) / 255
            if (coverage * grown).sum() > _WHOLE * blot.area and (coverage * mask).any():
                parts.append(blot)
            elif (coverage * mask).sum() > (1 - _WHOLE) * min(blot.area, mask.sum()):
                parts.append(_cut(blot, coverage > 0.5, mask > 0, view))
        letter = booleans.joined(parts).transform(1, 0, 0, -1)
        letter.reverse()
        return letter


def _cut(blot: pathops.Path, ink: np.ndarray, mask: np.ndarray, view: View) -> pathops.Path:
    """The part of a blot that is nearer to the mask than to the blot's other ink."""
    near, far = (
        cv2.distanceTransform((~pixels).astype(np.uint8), cv2.DIST_L2, 3)
        for pixels in (ink & mask, ink & ~mask)
    )
    edges, _ = cv2.findContours(
        (near <= far).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE
    )
    rings = (
        cv2.approxPolyDP(edge, 1.5, True)[:, 0] + [view.left + 0.5, view.top + 0.5]
        for edge in edges
    )
    territory = booleans.joined(
        [booleans.polygon(ring.tolist()) for ring in rings if len(ring) > 2]
    )
    territory.fillType = pathops.FillType.EVEN_ODD
    return pathops.op(blot, territory, pathops.PathOp.INTERSECTION)
