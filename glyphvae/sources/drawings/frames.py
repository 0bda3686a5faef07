"""The frame that is left around a letter that was cut from a sheet of cells."""

import cv2
import numpy as np

_LEAST_CONTRAST = 20
# Shares of the picture's sides.
_SHORTEST, _THICKEST, _BORDER, _WAVER = 0.6, 0.04, 0.2, 0.01


def without_frame(picture: np.ndarray) -> np.ndarray:
    """An RGB picture with the frame, or any of a cell's ruled sides, painted over with paper."""
    paper = np.median(picture[::4, ::4], axis=(0, 1)).astype(np.uint8)
    marked = (cv2.absdiff(picture, np.full_like(picture, paper)).max(2) > _LEAST_CONTRAST).view(
        "u1"
    )
    if not marked.any() or (paper.mean() < 128 and marked.mean() > 0.2):
        return picture  # The usual colour is the ink of a bold letter, closely cropped.
    across, down = _lines(marked), _lines(marked.T.copy()).T
    rows, columns = marked.shape
    halves = (
        across[: rows // 2],
        across[rows // 2 :],
        down.T[: columns // 2],
        down.T[columns // 2 :],
    )
    reaches = [half.any(0).mean() for half in halves]
    # The bar of a T is long and thin too, but neither part of a ring nor as long as the picture.
    if not all(reaches):
        for half, reach in zip(halves, reaches, strict=True):
            half *= reach > 0.97
    lines = across | down
    if not lines.any():
        return picture
    width = round(lines.sum() / (across.any(0).sum() + down.any(1).sum()) / (1 + all(reaches)))
    thick = cv2.morphologyEx(marked, cv2.MORPH_OPEN, _square(2 * width + 3))
    frame = cv2.dilate(lines, _square(5)) > cv2.dilate(thick, _square(3))
    _, _, stats, _ = cv2.connectedComponentsWithStats(marked & ~frame)
    left = stats[1:][stats[1:, 4] > (width + 2) ** 2]
    # In a close crop of a hairline H or E, the rest of the letter reaches across the picture.
    if not len(left) or (left[:, 2:4] > 0.85 * np.array([columns, rows])).any():
        return picture
    return np.where(frame[..., None], paper, picture)


def _lines(marked: np.ndarray) -> np.ndarray:
    """Long, thin lines near the top and the bottom, which may waver a little."""
    rows, columns = marked.shape
    tall = np.ones((2 * round(_THICKEST * max(rows, columns) / 2) + 3, 1), np.uint8)
    solid = cv2.morphologyEx(
        marked, cv2.MORPH_OPEN, tall, borderType=cv2.BORDER_CONSTANT, borderValue=0
    )
    spread = cv2.dilate(marked, np.ones((2 * round(_WAVER * rows) + 1, 1), np.uint8))
    long = np.ones((1, 2 * round(_SHORTEST * columns / 2) + 1), np.uint8)
    runs = cv2.morphologyEx(
        spread, cv2.MORPH_OPEN, long, borderType=cv2.BORDER_CONSTANT, borderValue=0
    )
    runs[round(_BORDER * rows) : rows - round(_BORDER * rows)] = 0
    count, labels = cv2.connectedComponents(runs)
    is_thin = np.bincount(labels[solid > 0], minlength=count) < 0.4 * np.bincount(labels.ravel())
    return (is_thin[labels.astype(int)] & (labels > 0) & (marked > 0)).view("u1")


def _square(side: int) -> np.ndarray:
    return np.ones((side, side), np.uint8)
