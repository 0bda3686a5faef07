"""The user's own letters, from ink or curves on some canvas to glyphs in a font's units."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
from fontTools.misc.transform import Transform
from PIL import Image

from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import MARGIN, Glyph, Metrics
from glyphvae.glyphs.outline import Outline
from glyphvae.glyphs.picture import Picture
from glyphvae.sources.pictures.ink import blots_of, resized
from glyphvae.sources.pictures.recogniser import typical_extent
from glyphvae.sources.source import Sight, Source
from glyphvae.sources.spacing import Spacing

Drawing: TypeAlias = Glyph | Outline

UNITS_PER_EM = 1000
MAX_ALTERNATES = 3
_SMALLEST_TRACED, _LARGEST_TRACED = 72, 640  # Pixels along a letter's longer side.
_MAX_EMS = 8
_ON_THE_BASELINE = set("ABCDEFGHIKLMNOPRSTUVWXYZabcdehiklmnorstuvwxz0128.:!?")


def from_ink(coverage: np.ndarray) -> Glyph | None:
    """A letter's uint8 coverage as a glyph in its pixels, with the origin at the top left corner.

    The raster keeps the picture's resolution, but for pixels that only blur would fill.
    """
    left, top, width, height = cv2.boundingRect(cv2.inRange(coverage, 128, 255))
    if not width:
        return None
    side = max(width, height)
    pad = 4 + side // 30
    ink = np.pad(coverage, pad)[top : top + height + 2 * pad, left : left + width + 2 * pad]
    ink = ink / np.float32(255)
    softness = _edge_width(ink)
    # Edges with no grey at all are staircases, which halving smooths.
    zoom = min(1.3 / softness, 1) if softness > 0.2 else 0.5
    zoom = float(np.clip(zoom, min(_SMALLEST_TRACED / side, 4), _LARGEST_TRACED / side))
    (x0, x1), (y0, y1) = _extent(ink.max(0)), _extent(ink.max(1))
    box = Metrics(x0, -y1, x1, -y0, np.nan)
    shape = [max(round(zoom * length), 1) + 2 * MARGIN for length in (y1 - y0, x1 - x0)]
    small = resized(ink, min(zoom, 1))
    to_raster = box.to_pixels(tuple(shape)).scale(
        ink.shape[1] / small.shape[1], -ink.shape[0] / small.shape[0]
    )
    # OpenCV's coordinates are those of pixels' centres.
    matrix = Transform().translate(-0.5, -0.5).transform(to_raster).translate(0.5, 0.5)
    raster = cv2.warpAffine(small, np.reshape(matrix, (3, 2)).T, shape[::-1], flags=cv2.INTER_CUBIC)
    raster = (raster - 0.5) * np.clip(softness * zoom, 1.15, 3) + 0.5
    return Glyph(raster.clip(0, 1).astype(np.float32), moved(box, left - pad, pad - top))


def without_specks(coverage: np.ndarray) -> np.ndarray:
    """One letter's coverage, less the marks that are tiny beside its largest."""
    labels, stats = blots_of(coverage)
    is_speck = np.append(False, stats[:, 4] < 0.005 * stats[:, 4].max(initial=0))
    return coverage * ~is_speck[labels]


def _edge_width(ink: np.ndarray) -> float:
    """In pixels: about a half for plain anti-aliasing."""
    firm = ((ink - 0.15) / 0.7).clip(0, 1)
    return float((4 * firm * (1 - firm)).sum() / np.hypot(*np.gradient(firm)).sum())


def _extent(profile: np.ndarray) -> tuple[float, float]:
    """Where a profile first and last crosses one half, to a fraction of a pixel."""
    first, last = np.flatnonzero(profile >= 0.5)[[0, -1]]
    before, after = (
        (profile[i] - 0.5) / (profile[i] - profile[i + way]) for i, way in ((first, -1), (last, 1))
    )
    return float(first + 0.5 - before), float(max(last + 0.5 + after, first + 1))


def moved(box: Metrics, x: float, y: float) -> Metrics:
    return Metrics(box.left + x, box.bottom + y, box.right + x, box.top + y, box.advance)


def sits_on_baseline(char: str) -> bool:
    return char in _ON_THE_BASELINE


def em_size(heights: list[tuple[str, float]]) -> float:
    """The em at which these characters would usually have these heights. Tall ones count most."""
    usual = np.array([np.ptp(typical_extent(char)) for char, _ in heights])
    ratios = np.array([height for _, height in heights]) / usual
    return float(np.exp(np.average(np.log(ratios), weights=usual**4)))


def baseline_under(char: str, bottom: float, em: float) -> float:
    """Where the baseline is if a character's bottom is as far from it as usual; y is upwards."""
    return bottom - em * typical_extent(char)[0]


def placed(drawing: Drawing, em: float, baseline: float) -> Drawing:
    """The drawing in font units, given the em and the baseline in its own."""
    box, scale = drawing.metrics, UNITS_PER_EM / em
    if isinstance(drawing, Glyph):
        return Glyph(drawing.raster, moved(box, -box.left, -baseline).scaled(scale))
    origin = box.left if np.isnan(box.advance) else 0
    path = drawing.path.transform(scale, 0, 0, scale, -scale * origin, -scale * baseline)
    return Outline(path, scale * box.advance)


def in_cell(drawing: Drawing, pitch: float | None) -> Drawing:
    """A placed drawing in the middle of a fixed advance, if there is one."""
    if pitch is None:
        return drawing
    box = drawing.metrics
    shift = (pitch - box.left - box.right) / 2
    if isinstance(drawing, Glyph):
        return Glyph(drawing.raster, moved(box, shift, 0)._replace(advance=pitch))
    return Outline(drawing.path.transform(1, 0, 0, 1, shift, 0), pitch)


def placed_alone(char: str, drawing: Drawing) -> Drawing:
    """The drawing at its character's usual height and bottom, with its own proportions."""
    box = drawing.metrics
    em = em_size([(char, box.height)])
    return placed(drawing, em, baseline_under(char, box.bottom, em))


def as_model_sees(drawing: Drawing, size: int) -> Glyph:
    if isinstance(drawing, Outline):
        return Glyph(drawing.rasterised((size, size)), drawing.metrics)
    glyph = Picture(drawing.raster, 0, 0, np.nan).to_glyph(size)
    return Glyph(glyph.raster if glyph else np.zeros((size, size), np.float32), drawing.metrics)


def seen(own: Mapping[str, Drawing], sight: Sight) -> dict[str, Glyph]:
    return {char: as_model_sees(own[char], sight.size) for char in sight.charset if char in own}


def first_and_alternates(
    drawings: Mapping[str, Sequence[Drawing]],
) -> tuple[dict[str, Drawing], dict[str, tuple[Drawing, ...]]]:
    """Each character's first drawing, and as many of the others as a font takes."""
    rest = {char: tuple(each[1 : 1 + MAX_ALTERNATES]) for char, each in drawings.items()}
    return {c: each[0] for c, each in drawings.items()}, {c: r for c, r in rest.items() if r}


def family_of(path: Path) -> str:
    words = "".join(c if c.isalnum() else " " for c in path.resolve().stem).split()
    return " ".join(word[0].upper() + word[1:] for word in words)[:31].strip() or "Untitled"


def source_of(
    path: Path,
    own: Mapping[str, Drawing],
    proof: Image.Image | None = None,
    alternates: Mapping[str, Sequence[Drawing]] | None = None,
    spacing: Spacing | None = None,
    notes: Sequence[str] = (),
) -> Source:
    """A source of drawings that are already `placed`, named after its file. No model saw it yet."""
    each = {char: [drawing, *(alternates or {}).get(char, ())] for char, drawing in own.items()}
    for char, box in ((c, drawing.metrics) for c in each for drawing in each[c]):
        if not np.abs([*box[:4], np.nan_to_num(box.advance)]).max() < _MAX_EMS * UNITS_PER_EM:
            raise InputError(f"{path}: {char!r} is out of all proportion to a letter")
    first, others = first_and_alternates(each)
    return Source(
        path,
        UNITS_PER_EM,
        {},
        first,
        family_of(path),
        proof,
        alternates=others,
        spacing=spacing or Spacing(),
        notes=tuple(notes),
    )
