"""Font reconstruction as the paper measures it (§6.1)."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

import numpy as np
from tqdm import tqdm

from glyphvae.corpus import neighbours
from glyphvae.corpus.corpus import Corpus
from glyphvae.corpus.sampling import as_ids, as_mask, draw_columns
from glyphvae.errors import InputError
from glyphvae.evaluation.systems import MOST_NEIGHBOURS, Question, System
from glyphvae.glyphs.scores import METRICS
from glyphvae.presets import OBSERVED_COUNTS

_GLYPHS_AT_ONCE = 200
_FONTS_AT_ONCE = 2000
_RESAMPLES = 1000

# subset, system, number observed, metric
Results: TypeAlias = dict[str, dict[str, dict[str, dict[str, float]]]]


class Protocol:
    """The questions that every system is asked about one split.

    Attributes:
        questions: By the number observed. A font with no more glyphs than that keeps one hidden.
        pictured: The question of Figure 4, with the first two characters observed.
        hard: The positions of the hard subset's fonts in each question.
    """

    def __init__(self, corpus: Corpus, split: str = "test", seed: int = 0) -> None:
        for name in (split, "train"):
            if not len(corpus.split(name)):
                raise InputError(f"the data has no font in its {name} split")
        self.corpus = corpus
        rows = corpus.split(split)
        present = corpus.present[rows]
        rng = np.random.default_rng(seed)
        columns = len(corpus.charset)
        counts = [count for count in OBSERVED_COUNTS if count < columns]
        spare = present.sum(axis=1, keepdims=True) - 1
        masks = [
            as_mask(np.where(np.arange(n) < spare, draw_columns(rng, present, n), -1), columns)
            for n in counts
        ]
        letters = present & [char.isalpha() for char in corpus.charset]
        masks.append(letters & (letters.cumsum(axis=1) <= spare.clip(max=2)))
        nearest, farness = _search(corpus, rows, np.stack([*masks, present]))
        *questions, self.pictured = (
            Question(rows, as_ids(mask), as_ids(present & ~mask), found)
            for mask, found in zip(masks, nearest, strict=False)
        )
        self.questions = dict(zip(counts, questions, strict=True))
        self.hard = neighbours.hardest(farness[-1], present)

    def font_scores(self, system: System, question: Question) -> dict[str, np.ndarray]:
        """Each metric's total over each font's hidden glyphs."""
        totals: dict[str, list[np.ndarray]] = {name: [] for name in METRICS}
        for part in _parts(question):
            made, real = system(self.corpus, part), self.corpus.ink(part.rows[:, None], part.hidden)
            for name, metric in METRICS.items():
                by_font = zip(made, real, part.hidden >= 0, strict=True)
                totals[name] += [metric(ours, true)[asked].sum() for ours, true, asked in by_font]
        return {name: np.array(values, float) for name, values in totals.items()}

    def run(self, systems: Mapping[str, System]) -> Results:
        subsets = {"full": np.arange(len(self.pictured.rows)), "hard": self.hard}
        results: Results = {subset: {name: {} for name in systems} for subset in subsets}
        jobs = [(name, count) for name in systems for count in self.questions]
        for name, count in tqdm(jobs, "Evaluating", disable=None):
            totals = self.font_scores(systems[name], self.questions[count])
            glyphs = (self.questions[count].hidden >= 0).sum(axis=1)
            for subset, fonts in subsets.items():
                results[subset][name][str(count)] = summarise(
                    {metric: values[fonts] for metric, values in totals.items()}, glyphs[fonts]
                )
        return results


def summarise(totals: dict[str, np.ndarray], glyphs: np.ndarray) -> dict[str, float]:
    """Each metric's mean a glyph, with its 95% interval from resampling whole fonts."""
    picks = np.random.default_rng(0).integers(len(glyphs), size=(_RESAMPLES, len(glyphs)))
    summary: dict[str, float] = {}
    for name, values in totals.items():
        low, high = np.percentile(values[picks].sum(1) / glyphs[picks].sum(1), [2.5, 97.5])
        summary |= {name: values.sum() / glyphs.sum(), f"{name}_low": low, f"{name}_high": high}
    return {name: round(float(value), 4) for name, value in summary.items()}


def _search(corpus: Corpus, rows: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest training fonts under each mask, and their distances: [masks, rows, nearest]."""
    train = corpus.split("train")
    found, distances = [], []
    for start in range(0, len(rows), _FONTS_AT_ONCE):
        chunk = slice(start, start + _FONTS_AT_ONCE)
        distance = neighbours.distances(corpus, rows[chunk], train, masks[:, chunk])
        order = np.stack([d.argsort(axis=1)[:, :MOST_NEIGHBOURS].copy() for d in distance])
        found.append(train[order])
        distances.append(np.take_along_axis(distance, order, axis=2))
    return np.hstack(found), np.hstack(distances)


def _parts(question: Question) -> Iterator[Question]:
    fonts = max(1, _GLYPHS_AT_ONCE // question.hidden.shape[1])
    for start in range(0, len(question.rows), fonts):
        yield Question(*(field[start : start + fonts] for field in question))
