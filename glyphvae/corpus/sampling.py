"""Choices of glyphs, as masks over the characters or as rows of ids padded with -1."""

import numpy as np


def draw_columns(rng: np.random.Generator, odds: np.ndarray, count: int) -> np.ndarray:
    """`count` ids a row, without replacement, padded where the odds run out."""
    return _leading(odds / rng.exponential(size=odds.shape), count)


def as_ids(mask: np.ndarray) -> np.ndarray:
    return _leading(mask.astype(float), max(1, mask.sum(axis=1).max()))


def as_mask(ids: np.ndarray, columns: int) -> np.ndarray:
    return (ids[..., None] == np.arange(columns)).any(axis=1)


def _leading(scores: np.ndarray, count: int) -> np.ndarray:
    ids = np.argsort(-scores, axis=1, kind="stable")[:, :count]
    return np.where(np.take_along_axis(scores, ids, axis=1) > 0, ids, -1).astype(np.int32)
