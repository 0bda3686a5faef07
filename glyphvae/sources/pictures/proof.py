"""A picture of what was read as which character."""

from collections.abc import Container, Sequence
from functools import cache
from importlib.metadata import distribution

import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont
from scipy import ndimage

_COLOURS = ("#1f6fb5", "#2e8b47", "#8a46b0", "#0f8f95")
_UNUSED, _SPARE, _DOUBTFUL, _STRUCK = "#c4c4c4", "#333333", "#f2a49b", "#d2321e"
_MARGIN, _LABEL_SIZE = 30, 18


def draw_proof(
    ink: np.ndarray,
    owners: np.ndarray,
    chars: Sequence[str],
    doubtful: Container[int] = (),
    spare: Container[int] = (),
) -> Image.Image:
    """Each letter's `ink` in a colour, over its label; ink that is no letter's is grey.

    Args:
        owners: Each pixel's place in `chars`, counted from 1, or 0.
        doubtful: The indices in `chars` of letters that were left out, and are shown crossed.
        spare: Those of sound letters that the font does not need.
    """
    colours = [
        _DOUBTFUL if i in doubtful else _SPARE if i in spare else _COLOURS[i % len(_COLOURS)]
        for i in range(len(chars))
    ]
    palette = np.array([ImageColor.getrgb(colour) for colour in (_UNUSED, *colours)], np.uint8)
    page = Image.new("RGB", [side + 2 * _MARGIN for side in ink.shape[::-1]], "white")
    page.paste(Image.fromarray(palette[owners]), (_MARGIN, _MARGIN), Image.fromarray(ink))
    draw = ImageDraw.Draw(page)
    for index, box in enumerate(ndimage.find_objects(owners, len(chars))):
        if box:
            label, colour = chars[index], colours[index]
            if index in doubtful:
                label, colour = f"{label}✗", _STRUCK
            at = _MARGIN + (box[1].start + box[1].stop) / 2, _MARGIN + box[0].stop + 2
            draw.text(at, label, colour, label_font(), "ma", stroke_width=2, stroke_fill="white")
    return page


def stacked(proofs: Sequence[Image.Image]) -> Image.Image:
    size = max(proof.width for proof in proofs), sum(proof.height for proof in proofs)
    page, top = Image.new("RGB", size, "white"), 0
    for proof in proofs:
        page.paste(proof, (0, top))
        top += proof.height
    return page


@cache
def label_font() -> ImageFont.FreeTypeFont:
    """Pillow's own has little but ASCII, and importing Matplotlib is slow."""
    path = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
    return ImageFont.truetype(str(path), _LABEL_SIZE)
