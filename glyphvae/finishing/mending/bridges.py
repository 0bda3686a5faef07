"""Bridges between a raster's strokes, along the way where the model left most ink.

A bridge costs 1 for each pixel of blank paper that it crosses, and less where the paper is grey.
In an inverted raster, it is a cut.
"""

import functools
from collections.abc import Iterator
from itertools import islice

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage, sparse
from scipy.sparse import csgraph

_EIGHT = np.ones((3, 3), bool)
_BLANK, _LEAST_PRICE = 0.02, 0.05
_ZOOM = 4
_LARGEST_SPECK, _SMALLEST_HOLE = 12, 16  # In pixels.
_MOST_TRIES = 20


def count_holes(ink: np.ndarray, level: float) -> int:
    """In what is darker than `level`, not counting pinholes."""
    paper, _ = ndimage.label(np.pad(ink, 1) <= level)
    return int((np.bincount(paper.ravel())[2:] >= _SMALLEST_HOLE).sum())


class Bridger:
    """Pixels darker than `level` are solid, and a bridge is `width` pixels wide.

    `toll` multiplies the cost of crossing each pixel.
    """

    def __init__(self, level: float, width: float, toll: np.ndarray | float = 1) -> None:
        self.level, self.width, self.toll = level, width, toll

    def joined(self, ink: np.ndarray, pieces: int, budget: float) -> np.ndarray:
        """With no more than `pieces` pieces, if the budget allows. Far-off specks are erased."""
        for _ in range(_MOST_TRIES):
            labels, count = ndimage.label(ink > self.level, _EIGHT)
            if count <= pieces:
                break
            sizes = np.bincount(labels.ravel())
            stray = sizes <= np.sort(sizes[1:])[-pieces - 1]
            cost, path = next(self._ways(ink, labels, stray))
            smaller = min(labels.flat[path[[0, -1]]], key=sizes.__getitem__)
            if sizes[smaller] <= min(3 * cost, _LARGEST_SPECK):
                halo = ndimage.binary_dilation(labels == smaller, _EIGHT, 2)
                ink = np.where(halo & np.isin(labels, (0, smaller)), 0, ink)
            elif cost <= budget:
                ink, budget = self._drawn(ink, path), budget - cost
            else:
                break
        return ink

    def closed(self, ink: np.ndarray, budget: float) -> np.ndarray:
        """With one more hole, if a bridge within the budget can close one."""
        solid, before = ink > self.level, count_holes(ink, self.level)
        for cost, path in islice(self._ways(ink, solid), _MOST_TRIES if solid.any() else 0):
            if cost > budget:
                break
            if count_holes(bridged := self._drawn(ink, path), self.level) > before:
                return bridged
        return ink

    def _ways(
        self, ink: np.ndarray, labels: np.ndarray, stray: np.ndarray | None = None
    ) -> Iterator[tuple[float, np.ndarray]]:
        """Paths of pixels, cheapest first, through where floods from two shores meet.

        They lead from a `stray` label to another or, without any, between shores that face.
        """
        one, other, length, starts = _neighbours(ink.shape)
        blankness = np.log(self.level / ink.clip(_BLANK, self.level)) / np.log(self.level / _BLANK)
        price = (self.toll * blankness**2 + _LEAST_PRICE).ravel()
        steps = length * (price[one] + price[other]) / 2
        graph = sparse.csr_array((steps, other, starts), (ink.size, ink.size))
        spent, previous, shore = csgraph.dijkstra(
            graph, False, np.flatnonzero(labels), return_predecessors=True, min_only=True
        )
        region = shore if stray is None else labels.ravel()[shore]
        between = np.flatnonzero(region[one] != region[other])
        one, other, steps = one[between], other[between], steps[between]
        costs = spent[one] + spent[other] + steps
        if stray is None:
            rows, columns = np.indices(ink.shape).reshape(2, -1)
            place = columns + 1j * rows
            out, back = place[shore[one]] - place[other], place[shore[other]] - place[one]
            meets = ((out * back.conj()).real < -0.7 * np.abs(out * back)) & (costs > steps)
            meets &= np.abs(place[shore[one]] - place[shore[other]]) >= 2
        else:
            meets = stray[region[one]] | stray[region[other]]

        def to_shore(pixel: int) -> list[int]:
            return [pixel] if previous[pixel] < 0 else [pixel, *to_shore(previous[pixel])]

        edges = np.flatnonzero(meets)[np.argsort(costs[meets], kind="stable")]
        while len(edges):
            best = edges[0]
            path = np.array(to_shore(one[best])[::-1] + to_shore(other[best]))
            edges = edges[1:]
            if stray is not None or _spans_a_gap(path, labels):
                yield costs[best], path
                edges = edges[np.abs(place[one[edges]] - place[one[best]]) > 3]

    def _drawn(self, ink: np.ndarray, path: np.ndarray) -> np.ndarray:
        points = np.column_stack(np.divmod(path, ink.shape[1])[::-1]) + 0.5
        for _ in range(len(path) // 2):
            points[1:-1] = (points[:-2] + 2 * points[1:-1] + points[2:]) / 4
        canvas = Image.new("L", (_ZOOM * ink.shape[1], _ZOOM * ink.shape[0]))
        line = (_ZOOM * points - 0.5).ravel().tolist()
        ImageDraw.Draw(canvas).line(line, 255, round(_ZOOM * self.width), "curve")
        return np.maximum(ink, np.asarray(canvas.reduce(_ZOOM), np.float32) / 255)


def _spans_a_gap(path: np.ndarray, solid: np.ndarray) -> bool:
    """False for a path whose ends the ink beside it already joins."""
    rows, columns = np.divmod(path, solid.shape[1])
    top, left = max(rows.min() - 2, 0), max(columns.min() - 2, 0)
    nearby, _ = ndimage.label(solid[top : rows.max() + 3, left : columns.max() + 3], _EIGHT)
    return bool(
        nearby[rows[0] - top, columns[0] - left] != nearby[rows[-1] - top, columns[-1] - left]
    )


@functools.lru_cache(maxsize=2)
def _neighbours(shape: tuple[int, ...]) -> tuple[np.ndarray, ...]:
    """Each pair of touching pixels, in order, their distance, and where each pixel's begin."""
    at = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
    pairs = [(at[1:], at[:-1]), (at[:, 1:], at[:, :-1])]
    pairs += [(at[1:, 1:], at[:-1, :-1]), (at[1:, :-1], at[:-1, 1:])]
    one, other = (np.concatenate(side, axis=None) for side in zip(*pairs, strict=True))
    length = np.repeat(np.sqrt([1, 1, 2, 2]), [a.size for a, _ in pairs])
    order = np.lexsort((other, one))
    starts = one[order].searchsorted(np.arange(at.size + 1)).astype(np.int32)
    return one[order], other[order], length[order], starts
