"""What a map of fonts holds."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Chart:
    """Where each font lies.

    Attributes:
        fonts: Each font's metadata. `z`, `points`, `clusters` and `thumbnails` are in this order.
        points: The t-SNE projection of z.
        centroids: The "A" that each k-means centre decodes to, or the first letter if it has none.
        scores: How well z and pixels predict weight and category; empty without those labels.
    """

    fonts: list[dict[str, str]]
    z: np.ndarray
    points: np.ndarray
    clusters: np.ndarray
    thumbnails: np.ndarray
    centroids: np.ndarray
    scores: dict[str, dict[str, float]]
