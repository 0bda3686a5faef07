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
# Shares of the canvas's sides.
_THICKEST_GUIDE, _THICKEST_FRAME, _SHORTEST_GUIDE = 0.012, 0.03, 0.6
_ACROSS, _SMALLEST_CARD = 0.85, 0.5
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
    """Whether a layer is a plain shape that the letter lies on, such as a badge."""
    own = colours.over(layer.colour, paper)
    above = [other for other in above if booleans.overlap(other.path.bounds, canvas)]
    shown = [other for other in above if contrast(other.colour, own) > _ALIKE]
    if layer.width or not shown or _solidity(layer.path) < 0.97:
        return False
    is_large = (_sides(layer.path.bounds) >= _SMALLEST_CARD * _sides(canvas)).all()
    is_pale = 2 * contrast(layer.colour, paper) < max(contrast(top.colour, paper) for top in shown)
    if is_large and is_pale and booleans.is_rectangle(layer.path, 0.9):
        return True
    if not all(layer.path.contains(point) for other in above for point in _ends(other.path)):
        return False
    if is_pale or (is_large and char in _SOLID):
        return True
    # White ovals on a black one are the counters of an O or a B.
    on_it = booleans.blots(booleans.painted([(other.path, True) for other in shown]))
    return min(map(_solidity, on_it), default=1) < 0.85


def _guides(layers: list[Layer], canvas: Bounds) -> list[Layer]:
    """Straight hairlines across the canvas, or around it, that are unlike the letter's strokes."""
    measured = [(layer, *_as_rule(layer, canvas)) for layer in layers]
    rules = [(layer, width, span) for layer, width, span in measured if width]
    rest = [
        (layer, width)
        for layer, width, span in measured
        if span < _ACROSS
        and booleans.overlap(layer.path.bounds, canvas)
        and layer.path.area < _ACROSS**2 * _sides(canvas).prod()
    ]
    letter = [layer for layer, width in rest if not width] or [layer for layer, _ in rest]
    if not rules or not letter:
        return []
    # In a close crop, a hairline of the letter's own crosses the canvas too.
    ink = booleans.joined([layer.path for layer, _ in rest])
    has_room = (_sides(ink.bounds) < 0.95 * _sides(canvas)).all()
    weight = max(layer.width or _thickness(layer.path) for layer in letter)
    shades, guides = {layer.colour for layer in letter}, []
    for layer, width, span in rules:
        # Any two of these mark a guide.
        signs = span >= _ACROSS, layer.colour not in shades, has_room and 2.5 * width < weight
        if sum(signs) >= 2:
            guides.append(layer)
    return guides


def _as_rule(layer: Layer, canvas: Bounds) -> tuple[float, float]:
    """If a layer is all long, straight hairlines or a frame, its width and its share of the canvas.

    Otherwise both are 0.
    """
    spans = [(_sides(contour.bounds) / _sides(canvas)).max() for contour in layer.line.contours]
    if min(spans, default=0) < _SHORTEST_GUIDE:
        return 0, 0
    is_frame = all(
        booleans.is_rectangle(contour, 0.95)
        and min(_sides(contour.bounds) / _sides(canvas)) > _ACROSS
        for contour in layer.line.contours
    )
    if not is_frame and {pathops.PathVerb.QUAD, pathops.PathVerb.CUBIC} & set(layer.line.verbs):
        return 0, 0
    width = layer.width or _thickness(layer.path)
    is_thin = width < (_THICKEST_FRAME if is_frame else _THICKEST_GUIDE) * max(_sides(canvas))
    return (width, min(spans)) if is_thin else (0, 0)


def _thickness(path: pathops.Path) -> float:
    path = booleans.painted([(path, True)])
    return 2 * path.area / (shapes.length_of(path) or 1)


def _solidity(path: pathops.Path) -> float:
    """The share of its convex hull that a shape fills."""
    points = np.array(_ends(path), np.float32)
    hull = cv2.contourArea(cv2.convexHull(points)) if len(points) else 0
    return booleans.painted([(path, True)]).area / hull if hull else 1


def _ends(path: pathops.Path) -> list[tuple[float, float]]:
    """The points that a path passes through."""
    return [points[-1] for _, points in path if points]


def _sides(bounds: Sequence[float]) -> np.ndarray:
    return np.subtract(bounds[2:], bounds[:2])
