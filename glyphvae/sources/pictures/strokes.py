"""The ink of one line of lettering, apart from its paper and from other lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from glyphvae.sources.pictures.colours import likeness
from glyphvae.sources.pictures.ink import blots_of, resized
from glyphvae.sources.pictures.lines import Line, bent_through
from glyphvae.sources.pictures.rules import erase_rules

# Lengths are in heights of the line, unless they are said to be pixels.
_ABOVE_AND_BELOW, _BEYOND_THE_ENDS = 1.25, 4.0
_HEIGHT_PIXELS, _MOST_PIXELS, _LONGEST_PIXELS = (64, 900), 2_000_000, 16_000
_PAPER_PIXELS = 48  # The height at which the paper is estimated.
_BROADEST = 0.62
_MOST_SIGNS = 16
_LEAST_CONTRAST = 0.05
_LUMINANCE = np.array([0.33, 0.45, 0.22], np.float32)


class Inking(NamedTuple):
    """What is taken for ink.

    Attributes:
        faintest: The least contrast, as a share of the usual stroke's.
        broadest: The broadest stroke. Anything broader is a shadow, or a badge.
        is_reversed: The ink is dark where it seems to be light, or light where it seems dark.
        is_of_one_colour: The ink is known by its colour alone, whatever is behind it.
    """

    faintest: float
    broadest: float = _BROADEST
    is_reversed: bool = False
    is_of_one_colour: bool = False

    @property
    def is_fine(self) -> bool:
        return self.broadest < _BROADEST


# In the order in which they are worth trying. Pale shadows, outlines and patterns are not bold.
INKINGS = (
    Inking(0.16),
    Inking(0.55),
    Inking(0.5, is_of_one_colour=True),
    Inking(0.16, broadest=0.12),
    Inking(0.45, is_reversed=True),
)


@dataclass(frozen=True)
class Strip:
    """A line, straightened. Column i is at `u[i]` along it and row j at `v[j]` below it.

    Attributes:
        ink: uint8 coverage of the blots that may be its letters.
        contrast: How far each pixel stands out from the paper, less grain and ruled lines.
        span: The columns from its first letter to its last.
    """

    line: Line
    u: np.ndarray
    v: np.ndarray
    ink: np.ndarray
    contrast: np.ndarray
    span: tuple[int, int]
    inking: Inking

    @property
    def step(self) -> float:
        """The picture's pixels in one of the strip's."""
        return float(self.u[1] - self.u[0])

    @property
    def height(self) -> float:
        return self.line.height / self.step

    @property
    def ends(self) -> tuple[float, float]:
        """The u of `span`."""
        first, last = self.u[0] + self.step * np.array(self.span)
        return first, last


def strip_of(picture: np.ndarray, line: Line, others: Sequence[Line], inking: Inking) -> Strip:
    u, v = _grid(picture, line)
    step = u[1] - u[0]
    height = line.height / step
    paper, direction = _paper_and_direction(picture, line)
    direction *= -1 if inking.is_reversed else 1
    colours = line.sample(picture, u, v, paper)
    box = np.s_[
        v.searchsorted(-0.5 * line.height) : v.searchsorted(0.5 * line.height),
        u.searchsorted(line.start) : u.searchsorted(line.stop),
    ]
    x, y = line.to_picture(u.astype(np.float32)[None], v.astype(np.float32)[:, None])
    beyond = (x < -1) | (y < -1) | (x > picture.shape[1]) | (y > picture.shape[0])
    if inking.is_of_one_colour:
        contrast = likeness(colours, beyond, box, height)
    else:
        contrast = _contrast(colours, beyond, direction, height, inking.broadest)
    ink, contrast = _coverage(contrast, box, height, inking, 1 / step)
    ink, span = _own_blots(ink, line, others, u, v)
    return Strip(line, u, v, ink, contrast, span, inking)


def straight_strip_of(picture: np.ndarray, line: Line, others: Sequence[Line]) -> Strip:
    """The first strip to try. The detector flattens an arc, so its letters are followed instead."""
    strip = strip_of(picture, line, others, INKINGS[0])
    for _ in range(2):
        left, top, width, height, area = blots_of(strip.ink)[1].T
        if len(area) < 5:
            break
        usual = np.quantile(height, 0.5, weights=area, method="inverted_cdf")
        is_letter = (np.abs(np.log(height / usual)) < 0.35) & (width < 1.5 * usual)
        middles = (left + width / 2)[is_letter], (top + height / 2)[is_letter]
        u, v = strip.u[0] + strip.step * middles[0], strip.v[0] + strip.step * middles[1]
        bent = bent_through(strip.line, u, v)
        if bent is None:
            break
        strip = strip_of(picture, bent, others, INKINGS[0])
    return strip


def _grid(picture: np.ndarray, line: Line) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = picture.shape[:2]
    beyond = line.height * (1 if line.bend else _BEYOND_THE_ENDS)
    start, stop, reach = line.start - beyond, line.stop + beyond, _ABOVE_AND_BELOW * line.height
    if not line.bend:
        corners, _ = line.from_picture(np.array([0, columns] * 2), np.array([0, 0, rows, rows]))
        start = max(start, corners.min() - line.height / 2)
        stop = max(min(stop, corners.max() + line.height / 2), start + line.height)
    step = max(
        line.height / np.clip(line.height, *_HEIGHT_PIXELS),
        np.sqrt(2 * reach * (stop - start) / _MOST_PIXELS),
        (stop - start) / _LONGEST_PIXELS,
    )
    # A level line at its own size then falls on whole pixels, and is copied without blur.
    first_u, first_v = np.floor(np.add(line.origin, [start, -reach])) - line.origin
    return np.arange(first_u, stop, step), np.arange(first_v, reach, step)


def _paper_and_direction(picture: np.ndarray, line: Line) -> tuple[np.ndarray, np.ndarray]:
    """The colour around the line, and for each channel 1 if the ink is darker and -1 if lighter."""
    colours, paper = line.ground(picture)
    differences = colours[9:-9].reshape(-1, 3) - paper
    skews = -(differences * np.abs(differences)).mean(0)
    # A channel in which ink and paper hardly differ follows the others.
    direction = np.sign(skews + 0.1 * skews @ _LUMINANCE)
    return paper, np.where(direction == 0, 1, direction)


def _contrast(
    colours: np.ndarray, beyond: np.ndarray, direction: np.ndarray, height: float, broadest: float
) -> np.ndarray:
    """How much darker each pixel is than the paper, as a share of the paper's brightness."""
    flips = [255.0 * (way < 0) for way in direction]
    dark = cv2.absdiff(colours, (*flips, 0.0))  # type: ignore[call-overload]
    zoom = min(_PAPER_PIXELS / height, 1)
    small = cv2.GaussianBlur(resized(dark, zoom), (0, 0), 0.6)
    side = int(broadest * min(height, _PAPER_PIXELS)) | 1
    # Closing fills in strokes, and leaves the edge of a shadow or a badge where it is.
    outside = cv2.dilate(resized(beyond.astype(np.uint8), zoom), np.ones((3, 3), np.uint8)) > 0
    small[outside] = 0
    paper = cv2.dilate(small, np.ones((side, side), np.uint8))
    paper[outside] = 255
    paper = cv2.erode(paper, np.ones((side, side), np.uint8))
    paper = cv2.erode(paper, np.ones((3, 3), np.uint8))
    shade = (np.median(paper[~outside | outside.all()] @ _LUMINANCE) + 16) / (
        paper @ _LUMINANCE + 16
    )
    size = colours.shape[1::-1]
    less = cv2.subtract(cv2.resize(paper, size), dark)
    red, green, blue = cv2.split(less)
    # Yellow on white differs in one channel only, but JPEG blurs all but the brightness.
    grey, most = cv2.transform(less, _LUMINANCE[None]), cv2.max(cv2.max(red, green), blue)
    contrast = cv2.addWeighted(grey, 0.7, most, 0.3, 0)
    if direction @ _LUMINANCE > 0:
        gain = cv2.resize(shade.clip(0.5, 2).astype(np.float32), size)
        contrast = cv2.multiply(contrast, gain, dtype=cv2.CV_8U)
    contrast[beyond] = 0
    return contrast


def _coverage(
    contrast: np.ndarray, box: tuple[slice, slice], height: float, inking: Inking, zoom: float
) -> tuple[np.ndarray, np.ndarray]:
    """The ink, and the contrast without grain or ruled lines.

    An edge lies at half the strongest ink nearby, so that a fading stroke keeps its width.
    """
    base, grain, level, stroke = _levels(contrast[box])
    if level < 255 * _LEAST_CONTRAST or level < 4 * grain:
        return np.zeros_like(contrast), contrast
    if grain > 0.015 * level or zoom > 1.3:
        spread = np.clip(0.18 * stroke, 0.5, max(0.012 * height, 0.5))
        contrast = cv2.GaussianBlur(contrast, (0, 0), spread)
        base, grain, level, stroke = _levels(contrast[box])
    contrast = cv2.subtract(contrast, base)  # type: ignore[call-overload]
    # On a busy ground the tops of capitals line up with something, and pass for a rule.
    if not inking.is_of_one_colour:
        contrast = erase_rules(contrast, max(3 * grain, 0.05 * level), height)
    reach = 2 * round(max(min(0.7 * stroke, 0.04 * height), 2 * zoom, 2)) + 1
    peaks = cv2.dilate(contrast, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach, reach)))
    floor = max(inking.faintest * level, min(4 * grain, level / 2))
    ink = cv2.divide(contrast, np.maximum(peaks, min(round(2 * floor), 255)), scale=255)
    # Faint ink counts only as part of a stroke that is firm somewhere.
    labels, stats = blots_of(ink)
    is_firm = np.bincount(labels[contrast > max(0.24 * level, 1.5 * floor)], None, len(stats) + 1)
    return _only(ink, labels, is_firm[1:] > 0), contrast


def _only(ink: np.ndarray, labels: np.ndarray, is_wanted: np.ndarray) -> np.ndarray:
    """Blanks the other blots in place."""
    pixels = np.flatnonzero(ink > 127)
    ink.flat[pixels[~is_wanted[labels.ravel()[pixels] - 1]]] = 0
    return ink


def _levels(contrast: np.ndarray) -> tuple[float, float, float, float]:
    """The paper's contrast and its spread; a stroke's contrast above that, and its width."""
    if not contrast.size:
        return 0, 0, 0, 0
    split, mask = cv2.threshold(contrast, 0, 255, cv2.THRESH_OTSU)
    counts = np.bincount(contrast.ravel(), minlength=256).cumsum()
    paper = counts[int(split)]
    ranks = [0.2 * paper, 0.5 * paper, paper + 0.8 * (counts[-1] - paper)]
    low, base, level = counts.searchsorted(ranks).tolist()
    return base, max(base - low, 0.2 * base), level - base, stroke_width(mask)


def stroke_width(mask: np.ndarray) -> float:
    """Twice the area over the perimeter."""
    outlines, _ = cv2.findContours(mask.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    perimeter = sum(cv2.arcLength(outline, True) + 3 for outline in outlines)
    return 2 * np.count_nonzero(mask) / max(perimeter, 1)


def _own_blots(
    ink: np.ndarray, line: Line, others: Sequence[Line], u: np.ndarray, v: np.ndarray
) -> tuple[np.ndarray, tuple[int, int]]:
    labels, stats = blots_of(ink)
    left, top = u[stats[:, 0]], v[stats[:, 1]]
    right, bottom = u[stats[:, 0] + stats[:, 2] - 1], v[stats[:, 1] + stats[:, 3] - 1]
    height, middle = line.height, ((left + right) / 2, (top + bottom) / 2)
    is_enclosed = (left > u[0]) & (right < u[-1]) & (top > v[0]) & (bottom < v[-1])
    own = is_enclosed & (top < 0.6 * height) & (bottom > -0.75 * height)
    crosses = (top < 0.1 * height) & (bottom > -0.1 * height)
    # Whatever lies wholly above or below the middle is an accent or a comma, and so is small.
    own &= ((top < 0.25 * height) & (bottom > -0.25 * height)) | (right - left < 0.8 * height)
    own &= (bottom - top < 2.1 * height) | (right > line.start) & (left < line.stop)
    for other in others:
        (along, over), (_, under) = (
            other.from_picture(*line.to_picture(middle[0], edge)) for edge in (top, bottom)
        )
        is_beside = (along > other.start - other.height) & (along < other.stop + other.height)
        is_nearer = np.abs(over + under) / 2 / other.height < np.abs(middle[1]) / height
        if abs(line.from_picture(*np.array(other.origin))[1]) > 0.5 * height:
            # A blot that runs through both lines is two letters that touch.
            is_shared = (over < -0.1 * other.height) & (under > 0.1 * other.height)
            own &= ~(is_beside & (is_shared | (is_nearer & ~crosses)))
    start, stop = _ends(line, left, right, own & crosses, bottom - top)
    is_small = (bottom - top < 0.6 * height) & (right - left < height)
    is_near = (right > start - height / 2) & (left < stop + height / 2)
    # Punctuation may stand well beyond the ends, but a crowd of specks there is a desk's grain.
    own &= is_near | (is_small & ((own & is_small & ~is_near).sum() <= _MOST_SIGNS))
    span = int(u.searchsorted(start)), int(u.searchsorted(stop))
    return _only(ink, labels, own), span


def _ends(
    line: Line, left: np.ndarray, right: np.ndarray, level: np.ndarray, heights: np.ndarray
) -> tuple[float, float]:
    """The line's ends, moved out over letters that the detector missed for standing apart."""
    start, stop = line.start, line.stop
    inside = level & (right > start) & (left < stop)
    if not inside.any():
        return start, stop
    tall = np.quantile(heights[inside], 0.8)
    gaps = np.sort(left[inside])[1:] - np.sort(right[inside])[:-1]
    reach = max(1.5 * gaps.max(initial=0), 0.8 * tall)
    alike = level & (heights > 0.4 * tall) & (heights < 1.6 * tall)
    for index in np.argsort(np.abs(left + right - start - stop)):
        if alike[index] and right[index] > start - reach and left[index] < stop + reach:
            start, stop = min(start, left[index]), max(stop, right[index])
    return start, stop
