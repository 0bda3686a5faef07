"""An SVG file's ink: as its own curves where they match a renderer's picture, or else as that."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pathops
from fontTools.misc.transform import Transform
from svgelements import Matrix

from glyphvae.errors import InputError, brief
from glyphvae.files import require_file
from glyphvae.glyphs.glyph import Glyph, Metrics
from glyphvae.glyphs.outline import Outline
from glyphvae.sources import placing
from glyphvae.sources.drawings import booleans
from glyphvae.sources.drawings.css import Unsupported
from glyphvae.sources.drawings.document import Box, Document, parse
from glyphvae.sources.drawings.layers import layers_of
from glyphvae.sources.drawings.paper import Bounds, roles_of
from glyphvae.sources.drawings.rendering import Renderer, View

MAX_MEGABYTES = 20

_WORKING_SIZE = 2000  # Skia's tolerances are absolute, so a canvas is brought to this height.
_CHECKED_PIXELS, _TRACED_PIXELS = 400**2, 1500**2
_LEAST_SHOWN = 0.2  # A blot with less of itself on the canvas is a neighbour's.
_SLIVER = 0.5  # In square working units.
_log = logging.getLogger(__name__)


class Sheet(NamedTuple):
    """An SVG's ink and the height of its canvas, in its viewBox's units but with y upwards.

    The ink is `path`, unless no curves match the file's picture: then `path` is empty, and the ink
    is `pixels`. The sheet `states_baseline`, as the line y = 0, if at least half of its viewBox is
    above that line and it is not merely centred on the origin. `right` is the canvas's right edge.
    """

    path: pathops.Path
    height: float
    states_baseline: bool
    right: float
    title: str
    pixels: "Pixels | None" = None

    @property
    def drawing(self) -> placing.Drawing | None:
        """None if the sheet is blank."""
        if self.pixels:
            return self.pixels.glyph()
        return Outline(self.path, np.nan) if self.path.area > 0 else None


class Pixels(NamedTuple):
    """Ink from 0 to 255, with its top left corner and a pixel's side in the sheet's units."""

    coverage: np.ndarray
    left: float
    top: float
    side: float

    def glyph(self) -> Glyph | None:
        if not (glyph := placing.from_ink(self.coverage)):
            return None
        left, bottom, right, top, _ = glyph.metrics.scaled(self.side)
        box = Metrics(
            left + self.left, bottom + self.top, right + self.left, top + self.top, np.nan
        )
        return Glyph(glyph.raster, box)


def read_svg(path: Path, char: str | None = None) -> Sheet:
    """`char` is the character that the file shows, if that is known."""
    require_file(path, "an SVG", MAX_MEGABYTES)
    data = path.read_bytes()
    try:
        with np.errstate(all="raise", under="ignore"):
            sheet = _read(parse(data), char)
    except Unsupported as error:
        raise InputError(f"{path}: {error}") from error
    except Exception as error:  # The libraries have no exception of their own.
        raise InputError(f"{path}: damaged or unsupported SVG ({brief(error)})") from error
    if sheet.pixels:
        _log.warning("%s: traced from its picture, which its curves alone do not give", path)
    return sheet


def _read(document: Document, char: str | None) -> Sheet:
    x, y, width, height = document.canvas or _extent(document)
    zoom = _WORKING_SIZE / height
    to_sheet = Transform().scale(zoom).translate(-x, -y)
    canvas = 0.0, 0.0, zoom * width, float(_WORKING_SIZE)
    roles = roles_of(layers_of(document, Matrix(*to_sheet)), canvas, char)
    renderer = Renderer(document, roles, to_sheet)
    is_centred = np.allclose([width, height], [-2 * x, -2 * y], rtol=0.02)
    states_baseline = bool(document.canvas) and height / 2 <= -y <= height and not is_centred
    sheet = Sheet(pathops.Path(), height, states_baseline, x + width, document.title)
    to_user = Transform().scale(1, -1).transform(to_sheet.inverse())

    window = _around([canvas], 0)
    with suppress(pathops.PathOpsError):
        ink = roles.ink()
        kept = booleans.joined([blot for blot in booleans.blots(ink) if _is_shown(blot, canvas)])
        window = _around([canvas, kept.bounds], 0) if len(kept) else window
        # A small letter on a large page is looked at closely too.
        is_small = len(kept) and 3 * _span(kept.bounds) < _span(window)
        windows = [window, _around([kept.bounds], 0.05)] if is_small else [window]
        if all(renderer.agrees(ink, View.of(each, _CHECKED_PIXELS)) for each in windows):
            kept = kept.transform(*to_user)
            kept.reverse()
            return sheet._replace(path=kept)
    return sheet._replace(pixels=_traced(renderer, window, to_user))


def _traced(renderer: Renderer, window: Bounds, to_user: Transform) -> Pixels | None:
    view = View.of(window, 4 * _CHECKED_PIXELS)
    x, y, width, height = cv2.boundingRect(cv2.inRange(renderer.coverage(view), 64, 255))
    if not width:
        return None
    corners = view.to_pixels.inverse().transformPoints([(x, y), (x + width, y + height)])
    left, top, right, bottom = _around([(*corners[0], *corners[1])], 0.02)
    inside = (
        max(left, window[0]),
        max(top, window[1]),
        min(right, window[2]),
        min(bottom, window[3]),
    )
    view = View.of(inside, _TRACED_PIXELS)
    corner = to_user.transformPoint((view.left, view.top))
    return Pixels(renderer.coverage(view), corner[0], corner[1], to_user.xx / view.scale)


def _extent(document: Document) -> Box:
    """A canvas for a file that states none: what is drawn, cropped closely."""
    boxes = [layer.path.bounds for layer in layers_of(document, Matrix())]
    left, top, right, bottom = _around(boxes or [(0, 0, 1, 1)], 0)
    return left, top, right - left, (bottom - top) or 1


def _is_shown(blot: pathops.Path, canvas: Bounds) -> bool:
    """A letter may reach past its canvas, and is then kept whole."""
    if not booleans.overlap(blot.bounds, canvas) or blot.area < _SLIVER:
        return False
    return booleans.intersection(blot, booleans.rectangle(*canvas)).area > _LEAST_SHOWN * blot.area


def _around(boxes: Sequence[Sequence[float]], margin: float) -> Bounds:
    """The box that holds them all, with a margin that is a share of its longer side."""
    corners = np.reshape(boxes, (-1, 2))
    pad = margin * np.ptp(corners, axis=0).max()
    (left, top), (right, bottom) = (corners.min(0) - pad).tolist(), (corners.max(0) + pad).tolist()
    return left, top, right, bottom


def _span(bounds: Sequence[float]) -> float:
    return max(bounds[2] - bounds[0], bounds[3] - bounds[1])
