"""Which of a drawing's layers are the letter, and which are its backdrop or guides."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
import pathops

from glyphvae.sources.drawings import booleans, colours, shapes
from glyphvae.sources.drawings.colours import Colour, contrast
from glyphvae.sources.drawings.layers import Layer

_ALIKE = 0.06  # The contrast under which two colours are one.
_FAINTEST = 0.25  # Of the strongest ink's contrast.
_THICKEST_GUIDE, _SHORTEST_GUIDE, _SMALLEST_CARD = 0.012, 0.85, 0.5  # Of the canvas's sides.
# Characters that can be plain bars and dots, and so look like the counter of an O.
_SOLID = set("Iil1|!.:-_'\"=/\\")

Bounds = tuple[float, float, float, float]  # Left, top, right and bottom.


class Roles(NamedTuple):
    """`marks` are ink, or erase it. `paper` is the colour behind them; `page` is behind all."""

    backdrop: list[Layer]
    guides: list[Layer]
    marks: list[Layer]
    page: Colour
    paper: Colour

    @property
    def strongest(self) -> float:
        return max((contrast(layer.colour, self.paper) for layer in self.marks), default=0)

    def ink(self) -> pathops.Path:
        """A mark that is much like the paper erases, unless it is too clear to hide anything."""
        faintest, steps = max(_FAINTEST * self.strongest, _ALIKE / 2), []
        for layer in self.marks:
            is_ink = contrast(layer.colour, self.paper) >= faintest
            if is_ink or layer.colour[3] > 1 - _FAINTEST:
                steps.append((layer.path, is_ink))
        return booleans.painted(steps)


def roles_of(layers: list[Layer], canvas: Bounds, char: str | None) -> Roles:
    """`char` is the character that the drawing shows, if that is known."""
    guides = _guides(layers, canvas)
    passed_over = set(map(id, guides))
    layers = [layer for layer in layers if id(layer) not in passed_over]
    start, paper = 0, colours.WHITE
    for index, layer in enumerate(layers):
        covers = layer.colour[3] > 1 - _FAINTEST or index == start
        if covers and _fills(layer, canvas):
            own = colours.over(layer.colour, paper)
            is_unseen = index == start and contrast(layer.colour, paper) < _ALIKE
            # With nothing on it, the rectangle is a closely cropped I.
            if is_unseen or any(contrast(top.colour, own) > _ALIKE for top in layers[index + 1 :]):
                start, paper = index + 1, own
    while start < len(layers) and _is_card(layers[start], layers[start + 1 :], canvas, paper, char):
        start, paper = start + 1, colours.over(layers[start].colour, paper)
    roles = Roles(layers[:start], guides, layers[start:], colours.WHITE, paper)
    # A logo made for dark pages has nothing that would show against white.
    if roles.marks and roles.strongest < _ALIKE and not roles.backdrop:
        return roles._replace(page=colours.BLACK, paper=colours.BLACK)
    return roles


def _fills(layer: Layer, canvas: Bounds) -> bool:
    reaches = booleans.holds(layer.path.bounds, canvas, 0.02 * min(_sides(canvas)))
    return reaches and booleans.is_rectangle(layer.path, 0.98)


def _is_card(
    layer: Layer, above: Sequence[Layer], canvas: Bounds, paper: Colour, char: str | None
) -> bool:
    """Whether a layer is a large, plain shape that the letter lies on, such as a badge."""
    bounds, own = layer.path.bounds, colours.over(layer.colour, paper)
    if layer.width or (_sides(bounds) < _SMALLEST_CARD * _sides(canvas)).any():
        return False
    above = [other for other in above if booleans.overlap(other.path.bounds, canvas)]
    shown = [other for other in above if contrast(other.colour, own) > _ALIKE]
    if not shown or _solidity(layer.path) < 0.97:
        return False
    strongest = max(contrast(other.colour, paper) for other in shown)
    if contrast(layer.colour, paper) < strongest / 2 and booleans.is_rectangle(layer.path, 0.9):
        return True
    on_it = booleans.painted([(other.path, True) for other in shown])
    if not all(
        layer.path.contains(point) for contour in on_it.contours for point in _ends(contour)
    ):
        return False
    is_pale = contrast(layer.colour, paper) < strongest / 2
    # White ovals on a black one are the counters of an O or a B.
    return is_pale or char in _SOLID or min(map(_solidity, booleans.blots(on_it)), default=1) < 0.85


def _guides(layers: list[Layer], canvas: Bounds) -> list[Layer]:
    """Straight hairlines across the canvas, or around it, that are unlike the letter's strokes."""
    widths = [_width_across(layer, canvas) for layer in layers]
    if not any(widths):
        return []
    letter = [
        layer
        for layer, width in zip(layers, widths, strict=True)
        if not width
        and booleans.overlap(layer.path.bounds, canvas)
        and not _is_broad(layer, canvas)
    ]
    if not letter:
        return []
    ink = booleans.joined([layer.path for layer in letter])
    # In a close crop, a hairline of the letter's own crosses the canvas too.
    has_room = (_sides(ink.bounds) < 0.95 * _sides(canvas)).all()
    weight = max(layer.width or _thickness(layer.path) for layer in letter)
    shades = {layer.colour for layer in letter}
    return [
        layer
        for layer, width in zip(layers, widths, strict=True)
        if width and (layer.colour not in shades or (has_room and 2.5 * width < weight))
    ]


def _is_broad(layer: Layer, canvas: Bounds) -> bool:
    """Whether a layer could be a backdrop."""
    return bool(layer.path.area > _SHORTEST_GUIDE**2 * _sides(canvas).prod())


def _width_across(layer: Layer, canvas: Bounds) -> float:
    """A layer's thickness if it is all long, straight hairlines; otherwise 0."""
    for contour in layer.line.contours:
        if (_sides(contour.bounds) < _SHORTEST_GUIDE * _sides(canvas)).all():
            return 0
    if {pathops.PathVerb.QUAD, pathops.PathVerb.CUBIC} & set(layer.line.verbs):
        return 0
    width = layer.width or _thickness(layer.path)
    return width if width < _THICKEST_GUIDE * max(_sides(canvas)) else 0


def _thickness(path: pathops.Path) -> float:
    path = booleans.painted([(path, True)])
    return 2 * path.area / (shapes.length_of(path) or 1)


def _solidity(path: pathops.Path) -> float:
    """The share of its convex hull that a shape fills."""
    points = np.array([point for contour in path.contours for point in _ends(contour)], np.float32)
    hull = cv2.contourArea(cv2.convexHull(points)) if len(points) else 0
    return booleans.painted([(path, True)]).area / hull if hull else 1


def _ends(contour: pathops.Path) -> list[tuple[float, float]]:
    """The points that a contour passes through."""
    return [points[-1] for _, points in contour if points]


def _sides(bounds: Sequence[float]) -> np.ndarray:
    return np.subtract(bounds[2:], bounds[:2])
