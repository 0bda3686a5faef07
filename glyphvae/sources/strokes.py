"""The strokes of a round pen and an eraser, as ink."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
import svgelements

from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import Glyph
from glyphvae.sources import placing

MAX_POINTS = 500_000

_FARTHEST = 2 * placing.UNITS_PER_EM
_SIDE, _SUBPIXELS = 400, 4  # Pixels along a drawing's longer side, and samples across each.
_FRACTION_BITS = 4
_CURVE_STEPS = np.linspace(0, 1, 33)[1:]


class Stroke(NamedTuple):
    """`points` is [n, 3]: x, y downwards from the baseline, and the pen's diameter there."""

    points: np.ndarray
    erases: bool = False


def pressed(points: Sequence[Sequence[float]], width: float) -> np.ndarray:
    """From x, y and perhaps a pressure. At 0.5, which a mouse reports, the pen has its `width`."""
    places = np.array([(*point, 0.5)[:3] for point in points], float)
    # A pointer may be dragged far off the pad.
    places[:, :2] = places[:, :2].clip(-_FARTHEST, _FARTHEST)
    places[:, 2] = width * (0.3 + 1.4 * places[:, 2].clip(0, 1))
    return places


def along(path_data: str, width: float) -> list[np.ndarray]:
    """The points of each line in SVG path data."""
    lines: list[list[Sequence[float]]] = []
    try:
        for segment in svgelements.Path(path_data):
            if isinstance(segment, svgelements.Move):
                lines.append([])
            if isinstance(segment, svgelements.Curve):
                lines[-1].extend(segment.npoint(_CURVE_STEPS))
            else:
                lines[-1].append((segment.end.x, segment.end.y))
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError("has a path that is not SVG path data") from error
    return [pressed(line, width) for line in lines if len(line) > 1]


def inked(strokes: Sequence[Stroke]) -> Glyph | None:
    """What is left after all the strokes, with y upwards. None if that is nothing."""
    if sum(len(stroke.points) for stroke in strokes) > MAX_POINTS:
        raise InputError(f"has more than the limit of {MAX_POINTS:,} points")
    pens = [stroke.points for stroke in strokes if not stroke.erases]
    if not pens:
        return None
    points = np.concatenate(pens)
    places, radii = points[:, :2], points[:, 2:] / 2
    corner, extent = (places - radii).min(0), (places + radii).max(0) - (places - radii).min(0)
    zoom = _SIDE / extent.max()
    columns, rows = np.ceil(zoom * extent).astype(int) + 1
    canvas = np.zeros((_SUBPIXELS * rows, _SUBPIXELS * columns), np.uint8)
    for line, erases in strokes:
        # OpenCV's coordinates are those of pixels' centres, and it inks a shape's whole edge.
        discs = (line - [*corner, 0]) * [1, 1, 0.5] * zoom * _SUBPIXELS - 0.5
        _sweep(canvas, discs, 0 if erases else 255)
    coverage = cv2.resize(canvas, (columns, rows), interpolation=cv2.INTER_AREA)
    if any(stroke.erases for stroke in strokes):
        coverage = placing.without_specks(coverage)
    if not (glyph := placing.from_ink(coverage)):
        return None
    box = placing.moved(glyph.metrics.scaled(1 / zoom), float(corner[0]), -float(corner[1]))
    return Glyph(glyph.raster, box)


def _sweep(canvas: np.ndarray, discs: np.ndarray, shade: int) -> None:
    """Paints each disc, given as x, y and radius, and the band that joins it to the next."""
    # A slow hand leaves many discs on one spot.
    is_new = np.diff((discs / 2).round(), axis=0, prepend=np.nan).any(axis=1)
    is_new[-1] = True
    centres, radii = discs[is_new, :2] @ [1, 1j], discs[is_new, 2].clip(0)
    for (x, y), radius in zip(_fixed(centres).tolist(), _fixed(radii)[:, 0].tolist(), strict=True):
        cv2.circle(canvas, (x, y), radius, shade, cv2.FILLED, shift=_FRACTION_BITS)
    for (start, first), (end, last) in pairwise(zip(centres.tolist(), radii.tolist(), strict=True)):
        if (length := abs(end - start)) > abs(first - last):
            # The band's sides touch both discs, so they close in as the pen narrows.
            taper, way = (first - last) / length, (end - start) / length
            left, right = (way * complex(taper, side * (1 - taper**2) ** 0.5) for side in (1, -1))
            band = (
                start + first * left,
                end + last * left,
                end + last * right,
                start + first * right,
            )
            cv2.fillConvexPoly(canvas, _fixed(np.array(band)), shade, shift=_FRACTION_BITS)


def _fixed(values: np.ndarray) -> np.ndarray:
    return (np.column_stack([values.real, values.imag]) * 2**_FRACTION_BITS).round().astype("i4")
