"""Styles as things to compute with.

The decoder reads z and also attends to a memory of the observed glyphs, which outweighs z: moving
z alone changes weight only a little, and width hardly at all. So styles move in both.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from glyphvae.corpus.corpus import Corpus

if TYPE_CHECKING:
    from glyphvae.model.glyph_vae import GlyphVAE

Style: TypeAlias = dict[str, Any]

MOST_SHOWN = 8
_TELLING = "HEOAandgRSNM"
_REMEMBERED = ("codes", "patches", "factors")
_FONTS_AT_ONCE = 32


@dataclass(frozen=True)
class Survey:
    """Fonts of a corpus, all seen through the same characters so that they can be compared."""

    corpus: Corpus
    rows: np.ndarray
    chars: str

    @classmethod
    def of(cls, corpus: Corpus, chars: str) -> "Survey":
        """The real fonts that have all of `chars`."""
        columns = [corpus.charset.index(char) for char in chars]
        real = np.array(["restyled" not in font for font in corpus.fonts])
        usable = real & corpus.present[:, columns].all(axis=1) & bool(chars)
        return cls(corpus, np.flatnonzero(usable), chars)

    @classmethod
    def typical(cls, corpus: Corpus, charset: str) -> "Survey":
        """Through a few letters of `charset` that nearly all of the fonts have."""
        counts = dict(zip(corpus.charset, corpus.present.sum(axis=0), strict=True))
        common = [char for char in charset if counts.get(char, 0) >= 0.8 * max(counts.values())]
        common.sort(key=lambda char: (_TELLING + char).index(char) + (not char.isalpha()))
        return cls.of(corpus, "".join(common[:MOST_SHOWN]))

    @property
    def fonts(self) -> list[dict[str, str]]:
        return [self.corpus.fonts[row] for row in self.rows]

    def thinned(self, most: int, split: str | None = None) -> "Survey":
        """At most `most` of the fonts, evenly spread, and of one split if it is named."""
        rows = np.intersect1d(self.rows, self.corpus.split(split)) if split else self.rows
        picks = np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)
        return Survey(self.corpus, rows[picks], self.chars)

    def batches(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Rasters and metrics, [fonts, glyphs, ...]."""
        columns = [self.corpus.charset.index(char) for char in self.chars]
        for start in range(0, len(self.rows), _FONTS_AT_ONCE):
            rows = self.rows[start : start + _FONTS_AT_ONCE, None]
            yield self.corpus.ink(rows, columns), np.array(self.corpus.metrics[rows, columns])

    def ids(self, model: "GlyphVAE", fonts: int) -> np.ndarray:
        return np.array([[model.charset.index(char) for char in self.chars]] * fonts, np.int32)

    def styles(self, model: "GlyphVAE", spaced: bool = True) -> Iterator[Style]:
        """The encoder's output for each batch. Unless `spaced`, it is not shown side bearings."""
        for rasters, metrics in self.batches():
            if not spaced:
                metrics[..., -1] = np.nan
            ids = self.ids(model, len(rasters))
            yield model.encode({"rasters": rasters, "metrics": metrics, "ids": ids})

    def z(self, model: "GlyphVAE", spaced: bool = True) -> np.ndarray:
        return np.concatenate([style["mean"] for style in self.styles(model, spaced)])


def summary(style: Style) -> dict[str, np.ndarray]:
    """Each font's z and the means of its memory, which fit any observed characters."""
    memory = style["memory"]
    means = {name: np.mean(memory[name], axis=1) for name in _REMEMBERED if name in memory}
    return {"z": np.asarray(style["mean"])} | means


def moved(style: Style, steps: Mapping[str, np.ndarray]) -> Style:
    """The style with a step added to each part of its `summary`."""
    memory = {name: style["memory"][name] + steps[name] for name in _REMEMBERED if name in steps}
    return style | {"mean": style["mean"] + steps["z"], "memory": style["memory"] | memory}


def mixed(first: Style, second: Style, share: float) -> Style:
    """`share` of the way between two styles that were inferred from the same characters."""

    def mix(a: Style, b: Style, names: tuple[str, ...]) -> Style:
        return a | {name: (1 - share) * a[name] + share * b[name] for name in names if name in a}

    memory = mix(first["memory"], second["memory"], _REMEMBERED)
    return mix(first, second, ("mean", "log_variance", "unit")) | {"memory": memory}


def alone(z: np.ndarray, unit: float = 1) -> Style:
    """The style of one z with no glyphs to attend to, for metrics in `unit`s an em."""
    return {"mean": np.array([z], "f4"), "unit": np.array([unit], "f4"), "memory": None}
