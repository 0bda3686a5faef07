"""Drawing a template's pages."""

import functools
from collections.abc import Sequence
from pathlib import Path

import cv2
import matplotlib
import numpy as np
import zxingcpp
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from glyphvae.sources.template import layout
from glyphvae.sources.template.layout import AREA, DOTS_PER_MM, MARKER, Box, Layout, dots
from glyphvae.sources.template.locating import MARKERS

_GUIDE_GREY = 215  # Paler than any pen.
# Matplotlib brings it, and it has the letters of all the alphabets that a language can ask for.
_FONT = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
_INSTRUCTIONS = (
    "Write in any of the boxes with a dark pen, on the lowest line. The first boxes help most.\n"
    "Photograph the whole page, then run:  glyphvae complete photo.jpg --out=Mine.ttf"
)


def save_pages(path: Path, paper: str, sheets: Sequence[Layout]) -> None:
    """As a PDF or, for one page, a PNG."""
    first, *others = (draw_page(paper, sheet) for sheet in sheets)
    resolution = (25.4 * DOTS_PER_MM,) * 2
    first.save(path, dpi=resolution, quality=95, save_all=bool(others), append_images=others)


def draw_page(paper: str, sheet: Layout) -> Image.Image:
    """The page, at DOTS_PER_MM."""
    area = Image.new("L", dots(*AREA), 255)
    draw = ImageDraw.Draw(area)
    numbers = layout.STANDARD_MARKERS if sheet.is_standard else layout.CODED_MARKERS
    for number, place in zip(numbers, layout.MARKER_PLACES, strict=True):
        marker = cv2.aruco.generateImageMarker(MARKERS, number, MARKER * DOTS_PER_MM)
        area.paste(Image.fromarray(marker), dots(*place))
    draw.text(dots(AREA[0] / 2, MARKER / 2), _INSTRUCTIONS, 0, _font(3), "mm", 12, "center")
    for box in sheet.boxes():
        _draw_box(draw, box)
    if not sheet.is_standard:
        left, top, side = layout.CODE
        area.paste(_code(sheet).resize(dots(side, side), Image.Resampling.NEAREST), dots(left, top))
        about = f"Page {sheet.number} of {sheet.pages}\nKeep this code clear."
        draw.text(dots(left + side + 6, top + side / 2), about, 0, _font(3), "lm", 12)
    page = Image.new("L", dots(*layout.PAPERS[paper]), 255)
    page.paste(area, ((page.width - area.width) // 2, (page.height - area.height) // 2))
    return page


def _draw_box(draw: ImageDraw.ImageDraw, box: Box) -> None:
    char, x, y = box
    draw.rectangle(dots(x, y, x + layout.WIDTH, y + layout.HEIGHT), outline=_GUIDE_GREY, width=3)
    for guide in layout.GUIDES:
        line = dots(x + 1, y + guide, x + layout.WIDTH - 1, y + guide)
        draw.line(line, _GUIDE_GREY, 4 if guide == layout.BASELINE else 2)
    if ord(char) in _printable():
        draw.text(dots(x + 1, y - 1.1), char, 0, _font(2.9), "ls")
        words, indent = box.hint, 2 + _font(2.9).getlength(char) / DOTS_PER_MM
    else:
        words, indent = f"U+{ord(char):04X}", 1
    size = min(2.4, 2.4 * (layout.WIDTH - indent) * DOTS_PER_MM / (_font(2.4).getlength(words) + 1))
    draw.text(dots(x + indent, y - 1.1), words, 0, _font(round(size, 1)), "ls")


def _code(sheet: Layout) -> Image.Image:
    code = zxingcpp.create_barcode(
        sheet.code().encode(), zxingcpp.BarcodeFormat.QRCode, ec_level="M"
    )
    return Image.fromarray(np.asarray(zxingcpp.write_barcode_to_image(code, add_quiet_zones=False)))


@functools.cache
def _font(millimetres: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONT, millimetres * DOTS_PER_MM)


@functools.cache
def _printable() -> set[int]:
    with TTFont(_FONT, lazy=True) as font:
        return set(font.getBestCmap())
