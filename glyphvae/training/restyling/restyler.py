"""Chooses what happens to a training font: nothing, a new look, or a pair of styles."""

import functools
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from glyphvae.corpus.corpus import Corpus
from glyphvae.training.restyling.edges import Edges
from glyphvae.training.restyling.look import Look, random_growth, random_width
from glyphvae.training.restyling.painter import Painted, Painter

# Of the fonts that may be restyled, the share that become a pair.
_WITH_A_SIBLING, _WITH_A_WIDER_PEN = 0.27, 0.08
_MOST_WIDENING = 1.25


class Proportions(NamedTuple):
    """`cap_height` is in ems, and the others are in cap heights."""

    cap_height: float
    half_stroke: float
    lean: float


class Plan(NamedTuple):
    """The given glyphs' row and the targets', and how much wider a pen each is drawn with.

    `change` is 1 for a pair of styles, the log of their strokes' ratio, and the added slant.
    """

    rows: tuple[int, int]
    look: Look | None = None
    heavier: tuple[float, float] = (0, 0)
    change: tuple[float, float, float] = (0, 0, 0)


class Restyler:
    """Restyles about `share` of the fonts in some rows of a corpus that has outlines."""

    def __init__(self, corpus: Corpus, rows: np.ndarray, share: float, painter: Painter) -> None:
        self.corpus, self.share, self.painter = corpus, share, painter
        self._families = defaultdict(list)
        for row in rows.tolist():
            self._families[corpus.fonts[row]["family"]].append(row)
        self.proportions = functools.cache(self._proportions)
        self.siblings = functools.cache(self._siblings)

    def plan(self, rng: np.random.Generator, row: int) -> Plan:
        if rng.random() >= self.share:
            return Plan((row, row))
        own, siblings = self.proportions(row), self.siblings(row)
        if rng.random() >= (_WITH_A_SIBLING if siblings else _WITH_A_WIDER_PEN):
            return Plan((row, row), Look.random(rng, own.half_stroke))
        other, before, after = int(rng.choice(siblings or [row])), 0.0, 0.0
        if not siblings:
            growth = random_growth(rng, own.half_stroke)
            before, after = (growth, 0) if rng.random() < 0.35 else (0, growth)
        theirs = self.proportions(other)
        ratio = (theirs.half_stroke + after) / (own.half_stroke + before)
        change = 1.0, float(np.log(ratio)), theirs.lean - own.lean
        return Plan((row, other), Look(wider=random_width(rng)), (before, after), change)

    def paint(
        self, rng: np.random.Generator, plan: Plan, given: np.ndarray, wanted: np.ndarray
    ) -> Painted:
        """The given characters and then the wanted ones, in the ems of the given ones' font."""
        counts, columns = [len(given), len(wanted)], np.concatenate([given, wanted])
        rows = np.repeat(plan.rows, counts)
        sizes = np.repeat([self.proportions(row).cap_height for row in plan.rows], counts)
        cubics, owners = self.corpus.cubics(rows, columns)
        edges = Edges.of(cubics / sizes[owners, None, None], owners)
        advances = self.corpus.metrics[rows, columns, -1] / sizes
        heavier = np.repeat(plan.heavier, counts)
        painted = self.painter.paint(rng, edges, advances, plan.look or Look(), heavier)
        painted.metrics[:] *= sizes[0]
        return painted

    def _proportions(self, row: int) -> Proportions:
        present = self.corpus.present[row]

        def columns(chars: str) -> np.ndarray:
            found = present & np.isin(list(self.corpus.charset), list(chars))
            return np.flatnonzero(found) if found.any() else np.flatnonzero(present)[:8]

        boxes = self.corpus.metrics[row, columns("HПΠ")]
        size = max(float(np.median(boxes[:, 3] - boxes[:, 1])), 0.05)

        def edges(chars: str) -> Edges:
            cubics, owners = self.corpus.cubics(np.array(row), columns(chars))
            return Edges.of(cubics / size, owners)

        stroke, lean = edges("nsEH").half_stroke(), edges("H").lean()
        return Proportions(size, np.clip(stroke, 0.004, 0.2), np.clip(lean, -0.6, 0.6))

    def _siblings(self, row: int) -> list[int]:
        """The other styles of its family that are about as wide."""

        def is_as_wide(other: int) -> bool:
            shared = self.corpus.present[row] & self.corpus.present[other]
            own, theirs = (
                self.corpus.metrics[font, shared, -1].sum() / self.proportions(font).cap_height
                for font in (row, other)
            )
            return bool(own / _MOST_WIDENING < theirs < own * _MOST_WIDENING)

        family = self._families[self.corpus.fonts[row]["family"]]
        return [other for other in family if other != row and is_as_wide(other)]
