"""Taking the printed lines out of a page's darkness.

They are printed pale, but a scanner's document mode can make them as black as the pen. So each is
found where it lies, and what they all look like on this page is measured and taken away.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from scipy import ndimage

from glyphvae.sources.template import layout
from glyphvae.sources.template.layout import AREA, DOTS_PER_MM, HEIGHT, WIDTH, Box, dots

# In dots.
_BEND = 4 * DOTS_PER_MM  # How far a page that is not flat can put a box from its place.
_PLAY = 8  # How far a line can still be from its place once the page is flattened.
_HALF = 7  # Half the width of a blurred line.
_END = 2 * DOTS_PER_MM  # At each end of a guide, where letters seldom reach.
_LONGEST_DIP = 3 * DOTS_PER_MM
_SLOPES = np.array([0, -1, 1, -2, 2, -3, 3]) * 0.006
_HIDES = 0.45  # Of the pen's darkness. Ink cannot be seen through a darker line.


class Stroke(NamedTuple):
    """The darkness along the middle of a pen's stroke or a printed line, and its width in dots."""

    darkness: float
    width: float


def flattened(dark: np.ndarray, boxes: Sequence[Box]) -> np.ndarray:
    """The page with each box moved back to its place, as far as the lines show where it is."""
    thin = [_thin(dark, across).clip(0, 0.12) for across in (True, False)]
    places = np.array([(x + WIDTH / 2, y + HEIGHT / 2) for _, x, y in boxes])
    shifts = np.array([_shift(thin, box) for box in boxes])
    grid = np.dstack(np.meshgrid(*((np.arange(24) + 0.5) / 24 * side for side in AREA)))
    across, down = (_terms(grid) @ _fitted(places, shifts[:, axis]) for axis in (0, 1))
    if max(np.abs(across).max(), np.abs(down).max()) < _PLAY / 2:
        return dark
    size = dark.shape[::-1]
    columns = cv2.resize(across.astype(np.float32), size) + np.arange(size[0], dtype=np.float32)
    rows = cv2.resize(down.astype(np.float32), size) + np.arange(size[1], dtype=np.float32)[:, None]
    return cv2.remap(dark, columns, rows, cv2.INTER_LINEAR)


def _thin(dark: np.ndarray, across: bool) -> np.ndarray:
    """What is thinner than a millimetre, measured through lines that run across, or else down."""
    shape = (DOTS_PER_MM + 1, 1) if across else (1, DOTS_PER_MM + 1)
    return cv2.morphologyEx(dark, cv2.MORPH_TOPHAT, np.ones(shape, np.uint8))


def _shift(thin: Sequence[np.ndarray], box: Box) -> tuple[float, float]:
    left, top, right, bottom = dots(box.x, box.y, box.x + WIDTH, box.y + HEIGHT)
    padded = np.pad(thin[1][top:bottom].mean(0), _BEND + 8)
    across = _best_shift(padded[left : right + 2 * _BEND + 16], dots(0, WIDTH))
    rows = thin[0][top - _BEND - 8 : bottom + _BEND + 8, left:right].mean(1)
    return across, _best_shift(rows, dots(0, *layout.GUIDES, HEIGHT))


def _best_shift(profile: np.ndarray, lines: Sequence[int]) -> float:
    """Where all the lines show, or NaN if they do nowhere."""
    profile = cv2.blur(profile[:, None], (1, 5))[:, 0]
    seen = np.array([profile[line + 8 : line + 9 + 2 * _BEND] for line in lines])
    scores = np.sqrt(seen.clip(0)).mean(0) ** 2
    best = int(scores.argmax())
    return best - _BEND if seen[:, best].min() > np.median(profile) + 0.008 else np.nan


def _terms(places: np.ndarray) -> np.ndarray:
    x, y = np.moveaxis(places / AREA * 2 - 1, -1, 0)
    return np.stack([x**i * y**j for i in range(5) for j in range(5 - i)], -1)


def _fitted(places: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """A smooth bend through the shifts, less any that are astray, that leaves the markers be."""
    known = ~np.isnan(shifts)
    corners = np.add(layout.MARKER_PLACES, layout.MARKER / 2)
    terms = _terms(np.concatenate([places[known], corners]))
    targets = np.append(shifts[known], np.zeros(4))
    weights = np.ones(len(targets))
    for _ in range(8):
        weighted = terms.T * weights
        factors = np.linalg.solve(
            weighted @ terms + 0.02 * np.eye(len(weighted)), weighted @ targets
        )
        weights = 1 / (1 + ((terms @ factors - targets) / 4) ** 2)
        weights[-4:] = 1
    return factors


def erase(dark: np.ndarray, boxes: Sequence[Box], pen: Stroke) -> Stroke:
    """Changes `dark`, and returns what the baselines, which are the heaviest lines, were like."""
    kinds: dict[str, list[tuple[np.ndarray, tuple[np.ndarray, np.ndarray]]]] = defaultdict(list)
    for kind, is_across, at, start, stop in _lines(boxes):
        page = dark if is_across else dark.T
        kinds[kind].append((page, _found(page, *dots(at, start, stop))))
    bare = {
        kind: _bare([page[at] for page, at in lines], pen.darkness) for kind, lines in kinds.items()
    }
    for kind, lines in kinds.items():
        # Lines differ with the light, and a scan may have only pieces of them.
        profile = np.percentile(bare[kind], 98, axis=1)
        for page, place in lines:
            page[place] = _without_line(page[place], profile, pen)
    if max(np.percentile(ends, 98, axis=1).max() for ends in bare.values()) > _HIDES * pen.darkness:
        _erase_pieces(dark, boxes, pen)
    usual = np.median(bare["baseline"], axis=1)
    return Stroke(float(usual.max()), float(usual.sum() / max(usual.max(), 0.01)))


def _bare(strips: Sequence[np.ndarray], pen: float) -> np.ndarray:
    """Cross-sections of lines, side by side, from where no writing is near."""
    ends = np.hstack([part for strip in strips for part in (strip[:, 6:_END], strip[:, -_END:-6])])
    beside = np.maximum(ends[0], ends[-1])
    is_written = ndimage.maximum_filter1d(beside > max(0.4 * pen, np.median(beside)), 9)
    return ends if is_written.all() else ends[:, ~is_written]


def _erase_pieces(dark: np.ndarray, boxes: Sequence[Box], pen: Stroke) -> None:
    """Too little may be left of a line to find it by. Its pieces are flatter than any stroke."""
    for kind, _, at, start, stop in _lines(boxes):
        if kind in ("guide", "baseline"):
            band = dark[slice(*dots(at - 1.2, at + 1.2)), slice(*dots(start, stop))]
            pieces, _ = ndimage.label(band > 0.25 * pen.darkness, np.ones((3, 3)))
            for number, (rows, columns) in enumerate(ndimage.find_objects(pieces), 1):
                piece = pieces[rows, columns] == number
                weight = (band[rows, columns] * piece).sum(0).max() / pen.darkness
                if rows.start > 0 and rows.stop < len(band) and weight < 0.65 * pen.width:
                    band[rows, columns][piece] = 0


def _lines(boxes: Sequence[Box]) -> Iterator[tuple[str, bool, float, float, float]]:
    """Each line's kind, whether it runs across, its place, and where it starts and stops."""
    for _, x, y in boxes:
        for guide in layout.GUIDES:
            kind = "baseline" if guide == layout.BASELINE else "guide"
            yield kind, True, y + guide, x + 0.4, x + WIDTH - 0.4
        for edge in (y + 0.1, y + HEIGHT):
            yield "edge", True, edge, x - 0.4, x + WIDTH + 0.4
    for x, y in sorted({(x + side, y) for _, x, y in boxes for side in (0, WIDTH)}):
        yield "side", False, x, y - 0.4, y + HEIGHT + 0.4


def _found(page: np.ndarray, row: int, start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
    """The indices of a strip that has the line along its middle."""
    columns = np.arange(start, min(stop, page.shape[1]))
    tilts = np.rint(_SLOPES[:, None] * (columns - columns.mean())).astype(int)
    offsets = np.arange(-_PLAY - 4, _PLAY + 5)[:, None]
    rows = (row + offsets + tilts[:, None, ::3]).clip(0, len(page) - 1)
    samples = page[rows, columns[::3]]
    # A stroke may be darker than the line, but does not run its whole length.
    runs = np.minimum(samples, np.percentile(samples, 35, axis=2, keepdims=True) + 0.03).mean(2)
    scores = runs[:, 3:-5] + 2 * runs[:, 4:-4] + runs[:, 5:-3] - runs[:, :-8] - runs[:, 8:]
    slope, offset = np.unravel_index(scores.argmax(), scores.shape)
    middle = row + offset - _PLAY + tilts[slope]
    return (middle + np.arange(-_HALF, _HALF + 1)[:, None]).clip(0, len(page) - 1), columns


def _without_line(strip: np.ndarray, profile: np.ndarray, pen: Stroke) -> np.ndarray:
    """Where the line hides what is under it, ink that lies beside it reaches halfway across."""
    clear = ((strip - profile[:, None]) / (1 - profile[:, None]).clip(0.25)).clip(0)
    hidden = np.flatnonzero(profile[1:-1] > _HIDES * pen.darkness) + 1
    if not len(hidden):
        return clear
    first, last = hidden[0], hidden[-1]
    above, below = (clear[row] > 0.5 * pen.darkness for row in (first - 1, last + 1))
    # A slanting stroke comes out on the other side a little further along.
    near_above, near_below = (ndimage.maximum_filter1d(side, 11) for side in (above, below))
    crosses = near_above & near_below & ndimage.binary_closing(above | below, np.ones(7))
    if pen.width < 2 * (last - first + 1):
        # The curve of a fine pen sinks into the line, and rises out of it again.
        for side in (above, below):
            grazes = ndimage.binary_opening(side, np.ones(round(1.3 * pen.width) + 1))
            side |= ndimage.binary_closing(grazes, np.ones(_LONGEST_DIP))
    depth = np.linspace(0, 1, last - first + 1)[:, None]
    is_inked = crosses | (above & (depth <= 0.6)) | (below & (depth >= 0.4))
    rows = slice(first, last + 1)
    faint = clear[rows] * (profile.max() < 0.7 * pen.darkness)
    clear[rows] = np.maximum(np.minimum(strip[rows], pen.darkness) * is_inked, faint)
    return clear
