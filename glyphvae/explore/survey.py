"""A corpus's fonts, as a generator sees them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from glyphvae.completion.generator import Generator
from glyphvae.corpus.corpus import Corpus
from glyphvae.glyphs.glyph import Glyph

MOST_SHOWN = 8
_TELLING = "HEOAandgRSNM"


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

    def glyphs(self, size: int | None = None) -> Iterator[dict[str, Glyph]]:
        for row in self.rows:
            yield self.corpus.glyphs(row, self.chars, size or self.corpus.raster_size)

    def summaries(self, generator: Generator, spaced: bool = True) -> dict[str, np.ndarray]:
        """Each part of the styles' summaries, [fonts, n]. Unless `spaced`, bearings are hidden."""
        summaries = []
        for font in self.glyphs(generator.raster_size):
            if not spaced:
                font = {
                    c: Glyph(ink, box._replace(advance=np.nan)) for c, (ink, box) in font.items()
                }
            summaries.append(generator.summary(generator.style_of(font)))
        return {part: np.array([summary[part] for summary in summaries]) for part in summaries[0]}
