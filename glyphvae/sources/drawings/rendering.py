"""The renderer's picture of a document, and whether curves agree with it."""

from typing import NamedTuple
from xml.etree import ElementTree

import cv2
import numpy as np
import pathops
import resvg_py
from fontTools.misc.transform import Transform
from fontTools.pens.svgPathPen import SVGPathPen

from glyphvae.sources.drawings import colours
from glyphvae.sources.drawings.document import SHAPES, Document
from glyphvae.sources.drawings.paper import Bounds, Roles

# Shares of the strongest ink's contrast. Between them, a pixel may be either.
_SURELY_PAPER, _SURELY_INK = 0.08, 0.35
_MOST_WRONG_PIXELS = 3
_LONGEST_SIDE = 6000
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class View(NamedTuple):
    """Part of a sheet as a grid of square pixels."""

    left: float
    top: float
    scale: float
    columns: int
    rows: int

    @classmethod
    def of(cls, bounds: Bounds, pixels: int) -> "View":
        """About that many pixels over `bounds`."""
        left, top, right, bottom = bounds
        width, height = max(right - left, 1e-3), max(bottom - top, 1e-3)
        scale = min((pixels / width / height) ** 0.5, _LONGEST_SIDE / max(width, height))
        return cls(left, top, scale, max(round(width * scale), 1), max(round(height * scale), 1))

    @property
    def to_pixels(self) -> Transform:
        return Transform().scale(self.scale).translate(-self.left, -self.top)

    def coverage(self, path: pathops.Path) -> np.ndarray:
        """From 0 to 255, top row first."""
        # FreeType would be quicker, but gives up on long, nearly level edges in a wide picture.
        path.draw(pen := SVGPathPen(None))
        shape = f'<path fill="#fff" d="{pen.getCommands()}"/>'
        return cv2.extractChannel(self.picture(shape, Transform(), colours.BLACK), 0)

    def picture(self, contents: str, to_sheet: Transform, page: colours.Colour) -> np.ndarray:
        """SVG elements as resvg draws them, in BGR."""
        matrix = " ".join(map(str, self.to_pixels.transform(to_sheet)))
        size = f'width="{self.columns}" height="{self.rows}"'
        group = f'<g transform="matrix({matrix})">{contents}</g>'
        png = resvg_py.svg_to_bytes(
            f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{group}</svg>',
            background=colours.as_hex(page),
            skip_system_fonts=True,
            dpi=96,
        )
        return np.asarray(cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR))


class Renderer:
    """Draws a document without its guides. `to_sheet` maps the document's units to a view's."""

    def __init__(self, document: Document, roles: Roles, to_sheet: Transform) -> None:
        self._to_sheet, self._roles = to_sheet, roles
        for guide in roles.guides:
            guide.element.set(guide.paint, "none")
        self._whole = _contents(document)
        self._backdrop = _backdrop(document, roles) if roles.backdrop else None

    def contrast(self, view: View) -> np.ndarray:
        """How far each pixel is from the paper behind it, from 0 to 255."""
        picture = view.picture(self._whole, self._to_sheet, self._roles.page)
        if self._backdrop:
            paper = view.picture(self._backdrop, self._to_sheet, self._roles.page)
        else:
            paper = np.full_like(picture, round(255 * self._roles.page[0]))
        blue, green, red = cv2.split(cv2.absdiff(picture, paper))
        return cv2.max(cv2.max(blue, green), red)

    def agrees(self, ink: pathops.Path, view: View) -> bool:
        """Whether `ink` is wherever the picture surely has ink, and nowhere that it has none."""
        contrast, drawn = self.contrast(view), view.coverage(ink)
        level = self._level(contrast)
        missing = (contrast > _SURELY_INK * level) & (cv2.dilate(drawn, _NEIGHBOURS) < 16)
        # A hairline is as pale in the picture as it is thin.
        expected = _SURELY_PAPER * level / 255 * drawn.astype(np.float32)
        surplus = (drawn > 100) & (cv2.dilate(contrast, _NEIGHBOURS) <= expected)
        return int(np.count_nonzero(missing | surplus)) <= _MOST_WRONG_PIXELS

    def coverage(self, view: View) -> np.ndarray:
        """The picture's ink, from 0 to 255. An edge lies at half the strongest ink nearby."""
        contrast = self.contrast(view)
        floor = min(round(2 * 0.8 * _SURELY_INK * self._level(contrast)), 255)
        nearby = np.maximum(cv2.dilate(contrast, np.ones((5, 5), np.uint8)), floor)
        return cv2.divide(contrast, nearby, scale=255)

    def _level(self, contrast: np.ndarray) -> float:
        return max(255 * self._roles.strongest, float(contrast.max()), 16)


def _contents(document: Document) -> str:
    return "".join(ElementTree.tostring(child, "unicode") for child in document.root)


def _backdrop(document: Document, roles: Roles) -> str:
    """The document with only its backdrop left, which this changes it to."""
    kept = {(layer.element, layer.paint) for layer in roles.backdrop}
    waiting = [document.root]
    while waiting:
        element = waiting.pop()
        if element.tag in SHAPES:
            hidden = (paint for paint in ("fill", "stroke") if (element, paint) not in kept)
            markers = ("marker-start", "marker-mid", "marker-end")
            element.attrib |= dict.fromkeys((*hidden, *markers), "none")
        elif element.tag == "use" and "href" in element.attrib:
            waiting.append(document.named[element.attrib["href"]])
        elif element.tag != "defs":
            waiting += element
    return _contents(document)
