"""A picture of what was read as which character."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont
from scipy import ndimage

_COLOURS = ("#d2452b", "#1f6fb5", "#2e8b47", "#8a46b0")
_UNUSED = "#b8b8b8"
_MARGIN, _LABEL_SIZE = 40, 18


def draw_proof(ink: np.ndarray, owners: np.ndarray, chars: Sequence[str]) -> Image.Image:
    """Each letter's `ink` in a colour, over its label; ink that was not used is grey.

    `owners` holds each pixel's place in `chars`, counted from 1, or 0.
    """
    colours = [_UNUSED, *(_COLOURS[index % len(_COLOURS)] for index in range(len(chars)))]
    palette = np.array([ImageColor.getrgb(colour) for colour in colours], np.uint8)
    page = Image.new("RGB", [side + 2 * _MARGIN for side in ink.shape[::-1]], "white")
    page.paste(Image.fromarray(palette[owners]), (_MARGIN, _MARGIN), Image.fromarray(ink))
    draw, font = ImageDraw.Draw(page), ImageFont.load_default(_LABEL_SIZE)
    for char, colour, box in zip(chars, colours[1:], ndimage.find_objects(owners), strict=False):
        if box:
            # The bundled font has little but ASCII.
            label = char if char.isascii() else f"U+{ord(char):04X}"
            at = _MARGIN + (box[1].start + box[1].stop) / 2, _MARGIN + box[0].stop + 2
            draw.text(at, label, colour, font, "ma", stroke_width=2, stroke_fill="white")
    return page
