"""Contact sheets of rasters."""

import numpy as np

INK, GIVEN_INK = (0, 0, 0), (200, 40, 30)


def sheet(rasters: np.ndarray, given: np.ndarray) -> np.ndarray:
    """[rows, columns, h, w] of ink as one RGB picture, with the `given` cells in red."""
    colours = np.where(given[..., None], GIVEN_INK, INK)[:, :, None, None]
    cells = 255 - np.clip(rasters, 0, 1)[..., None] * (255 - colours)
    return np.vstack([np.hstack(row) for row in cells]).round().astype(np.uint8)
