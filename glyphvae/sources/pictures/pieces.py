"""Cutting ink into pieces, in reading order, so that each letter is a run of them."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import signal

from glyphvae.sources.pictures.ink import Search, blots_of, resized

HEIGHT = 64  # Pixels to which the letters' usual height is scaled.
MAX_PIECES = 2500

_LEAST_HEIGHT = 8
_CUT_SPACING = 5
_MAX_PIXELS = 12 * 10**6
_TILTS = np.radians(np.arange(-10, 10.1, 0.5))
_SLANTS = np.arange(-0.2, 0.61, 0.04)


class Unreadable(Exception):
    """The ink is not lettering that can be read. The message says why."""


@dataclass(frozen=True)
class Pieces:
    """The ink, levelled and stood upright.

    Attributes:
        labels: Each pixel's piece, counted from 1; 0 for paper.
        from_picture: The 2 × 3 matrix from the picture's pixels to those of `labels`.
        boxes: Each piece's left, top, right and bottom.
        areas: Each piece's pixels.
        blots: The connected blot that each piece was cut from.
        lines: Each piece's line of text.
        cuts: The thickness of the ink between each piece and the next; 0 if they are apart.
    """

    labels: np.ndarray
    from_picture: np.ndarray
    boxes: np.ndarray
    areas: np.ndarray
    blots: np.ndarray
    lines: np.ndarray
    cuts: np.ndarray


def views(ink: np.ndarray, search: Search, characters: int) -> list[Pieces]:
    """The pieces as they stand and, if the letters seem to lean, with the lean taken out."""
    if search is Search.BOLD_INK:
        ink = _knitted(ink, 2 * characters)
    ink, height = _without_clutter(ink, search)
    left, top, width, depth = cv2.boundingRect(cv2.inRange(ink, 128, 255))
    scale = HEIGHT / height
    if width * depth * scale**2 > _MAX_PIXELS:
        raise Unreadable("found marks all over the picture; crop it to the lettering")
    small = resized(ink[top : top + depth, left : left + width], scale)
    across, down = small.shape[1] / width, small.shape[0] / depth
    to_small = np.array(
        [[across, 0, across * (0.5 - left) - 0.5], [0, down, down * (0.5 - top) - 0.5], [0, 0, 1]]
    )
    # Shrinking makes hairlines faint.
    threshold = 127 if scale > 0.8 else 90
    y, x = np.nonzero(small > threshold)
    if not len(x):
        raise Unreadable("found only faint marks")
    x, y = x[:: len(x) // 8000 + 1], y[:: len(y) // 8000 + 1]
    # A short word's ascenders and descenders would pass for a tilt.
    tilt = _sharpest(y, x, _TILTS, 1.0) if width > 3 * height else 0.0
    turn = np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]])
    x, y = turn @ [x, y]
    slant = _sharpest(x, y, _SLANTS, 0.1)
    leans = [slant, 0.0] if abs(slant) > 0.06 else [0.0]
    return [
        _cut(*_warped(small, np.array([[1, lean], [0, 1]]) @ turn, to_small, threshold))
        for lean in leans
    ]


def _knitted(ink: np.ndarray, most_blots: int) -> np.ndarray:
    """Closes the gaps in letters made of stripes or dots, if that brings the blots down enough."""
    stats = blots_of(ink)[1]
    if len(stats) > 1.5 * most_blots:
        grain = np.median(stats[:, 2:4].min(1))
        for side in sorted({int(share * grain) | 1 for share in (0.4, 0.8, 1.5, 2.5)} - {1}):
            closed = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((side, side), np.uint8))
            if len(blots_of(closed)[1]) <= most_blots:
                return closed
    return ink


def _usual_height(stats: np.ndarray) -> float:
    """The height of the blot that holds the median pixel."""
    return float(np.quantile(stats[:, 3], 0.5, weights=stats[:, 4], method="inverted_cdf"))


def _without_clutter(ink: np.ndarray, search: Search) -> tuple[np.ndarray, float]:
    """Drops far specks, frames and surroundings. Also returns the letters' usual height."""
    labels, stats = blots_of(ink)
    kept = np.ones(len(stats), bool)
    if search is Search.ON_PANEL:
        kept &= (stats[:, :2] > 0).all(1) & (stats[:, :2] + stats[:, 2:4] < ink.shape[::-1]).all(1)
    elif search is Search.BOLD_INK and len(stats):
        kept[stats[:, 2].argmax()] = not _is_frame(stats[stats[:, 2].argmax()], stats)
    if not kept.any():
        raise Unreadable("the picture is blank")
    height = _usual_height(stats[kept])
    if height < _LEAST_HEIGHT:
        raise Unreadable(f"found only marks under {_LEAST_HEIGHT} pixels high")
    # Dots, accents and punctuation are never far from a letter.
    sides, reach = stats[:, 2:4].max(1), np.zeros(ink.shape, bool)
    for left, top, width, depth, _ in stats[kept & (sides > 0.45 * height)][:MAX_PIECES]:
        rows = slice(max(round(top - 0.7 * height), 0), round(top + depth + 0.7 * height))
        reach[rows, max(round(left - 1.5 * height), 0) : round(left + width + 1.5 * height)] = True
    kept &= reach[stats[:, 1] + stats[:, 3] // 2, stats[:, 0]] & (sides > 0.02 * height)
    return np.append(255, 255 * kept).astype(np.uint8)[labels] & ink, height


def _is_frame(blot: np.ndarray, stats: np.ndarray) -> bool:
    inside = (stats[:, :2] > blot[:2]) & (stats[:, :2] + stats[:, 2:4] < blot[:2] + blot[2:4])
    return (inside.all(1) & (stats[:, 3] > 0.1 * blot[3])).sum() > 1


def _sharpest(along: np.ndarray, across: np.ndarray, slopes: np.ndarray, doubt: float) -> float:
    """The slope that piles the points up most. `doubt` is the preference for no slope."""

    def piling(slope: float) -> float:
        # The dither stops the pixel grid itself from favouring a slope of zero.
        places = along + slope * across + np.arange(len(along)) * 0.618 % 1
        counts = np.bincount(((places - places.min()) / 1.5).astype(int))
        return np.log(counts @ counts) - doubt * slope**2

    return float(max(slopes, key=piling))


def _warped(
    small: np.ndarray, linear: np.ndarray, to_small: np.ndarray, threshold: int
) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = small.shape
    corners = linear @ [[0, columns, 0, columns], [0, 0, rows, rows]]
    matrix = np.column_stack([linear, 4 - corners.min(1)])
    size = (np.ptp(corners, axis=1) + 8).astype(int).tolist()
    return cv2.inRange(cv2.warpAffine(small, matrix, size), threshold + 1, 255), matrix @ to_small


def _without_dust_and_underlines(mask: np.ndarray) -> np.ndarray:
    blots, stats = blots_of(mask)
    edge = cv2.countNonZero(mask - cv2.erode(mask, np.ones((3, 3), np.uint8)))
    stroke = 2 * stats[:, 4].sum() / max(edge, 1)
    width, height = stats[:, 2:4].T
    # The dot of an i is about as wide as a stroke.
    is_dust = np.maximum(width, height) < min(0.65 * stroke, 0.12 * HEIGHT)
    is_underline = (width > 2.4 * HEIGHT) & (height < 0.35 * HEIGHT)
    return mask * np.append(False, ~(is_dust | is_underline))[blots]


def _cut(mask: np.ndarray, from_picture: np.ndarray) -> Pieces:
    blots, stats = blots_of(_without_dust_and_underlines(mask))
    if not 0 < len(stats) <= MAX_PIECES:
        raise Unreadable(f"found {len(stats)} separate marks; crop the picture to the lettering")
    labels, found = np.zeros_like(blots), []
    for blot, (left, top, width, height, _) in enumerate(stats.tolist(), 1):
        window = np.s_[top : top + height, left : left + width]
        shape = blots[window] == blot
        thickness = shape.sum(0)
        places = _waists(shape, thickness) if max(height, width / 2) > 0.45 * HEIGHT else []
        for start, stop in zip([0, *places], [*places, width], strict=True):
            rows = np.flatnonzero(shape[:, start:stop].any(1))
            box = left + start, top + rows[0], left + stop, top + rows[-1] + 1
            cut = min(thickness[stop - 1 : stop + 1]) if stop < width else 0
            found.append((*box, thickness[start:stop].sum(), blot - 1, cut))
            labels[window][:, start:stop][shape[:, start:stop]] = len(found)
    if len(found) > MAX_PIECES:
        raise Unreadable("found too much ink to read; crop the picture to a few lines")
    table = np.array(found)
    order, lines = _reading_order(table[:, :4], table[:, 5], stats)
    table, renumbered = table[order], np.append(0, order.argsort() + 1).astype(np.uint16)
    return Pieces(
        renumbered[labels],
        from_picture,
        table[:, :4],
        table[:, 4],
        table[:, 5],
        lines[order],
        table[:, 6],
    )


def _waists(shape: np.ndarray, thickness: np.ndarray) -> list[int]:
    """The columns at which a blot might be two letters that touch."""
    extent = len(shape) - shape[::-1].argmax(0) - shape.argmax(0)
    places: list[int] = []
    for bulk in (thickness + 0.3 * extent, thickness):
        narrowness = -np.convolve(bulk, [0.25, 0.5, 0.25], "same")
        peaks, _ = signal.find_peaks(narrowness, distance=_CUT_SPACING, prominence=0.04 * HEIGHT)
        places += [x for x in peaks.tolist() if all(abs(x - y) >= _CUT_SPACING for y in places)]
    return sorted(places)


def _reading_order(
    boxes: np.ndarray, blots: np.ndarray, stats: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The order of the pieces, and each one's line. A dot goes with the piece that it is over."""
    left, top, width, height = stats[:, :4].T
    tall = height >= min(0.5 * HEIGHT, height.max())
    # A comma or an accent can be as tall as that, but it is slight, and beside taller blots.
    beside = (top[:, None] < top + height) & ((top + height)[:, None] > top)
    beside &= height[:, None] < 0.8 * height
    large = tall & ~(beside.any(1) & (stats[:, 4] < 0.5 * np.median(stats[tall, 4])))
    # A line is a run of rows that cross the middles of large blots.
    crossed = np.zeros((top + height).max() + HEIGHT, bool)
    for start, size in zip(top[large], height[large], strict=True):
        crossed[start + size // 5 : start + size - size // 5] = True
    line_of_row = np.diff(crossed.astype(int), prepend=0).clip(0).cumsum()
    x = (boxes[:, 0] + boxes[:, 2]) / 2
    hosts, solid = blots.copy(), np.flatnonzero(large[blots])
    place = (left + width / 2)[blots]
    for piece in np.flatnonzero(~large[blots]):
        own, others = boxes[piece], boxes[solid]
        gaps = np.maximum(others[:, :2] - own[2:], own[:2] - others[:, 2:]).clip(0)
        distances = np.abs(x[solid] - x[piece]) + gaps.sum(1)
        # An accent is over its letter, though the ascender beside it may be nearer.
        is_under = (others[:, 1] >= own[3] - 2) & (gaps[:, 0] == 0) & (gaps[:, 1] < 0.4 * HEIGHT)
        host = hosts[piece] = blots[solid[(distances - 0.4 * HEIGHT * is_under).argmin()]]
        if not tall[blots[piece]] and 0 <= place[piece] - left[host] <= width[host]:
            place[piece] = left[host] + width[host] / 2
    lines = line_of_row[top + height // 2][hosts]
    return np.lexsort((x, place, lines)), lines
