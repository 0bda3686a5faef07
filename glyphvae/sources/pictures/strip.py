"""Capitals64 strips: A to Z side by side, black on white."""

from pathlib import Path

import numpy as np
from PIL import Image

from glyphvae.errors import InputError
from glyphvae.glyphs.charsets import CAPITALS

CELL = 64


def read_strip(path: Path) -> np.ndarray:
    """[26, 64, 64] uint8, 255 for ink."""
    expected = (CELL * len(CAPITALS), CELL)
    try:
        with Image.open(path) as image:
            if image.size != expected:
                raise InputError(
                    f"{path}: {image.width} × {image.height} pixels, where a Capitals64 strip "
                    f"has {expected[0]} × {expected[1]}"
                )
            grey = np.asarray(image.convert("L"))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(f"{path}: not a readable picture") from error
    return 255 - grey.reshape(CELL, -1, CELL).swapaxes(0, 1)
