"""The fonts of a collection that are nearest in style to a few letters."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from glyphvae.completion.controls import require_within
from glyphvae.completion.repertoire import as_known
from glyphvae.corpus import loading
from glyphvae.errors import InputError
from glyphvae.explore.survey import MOST_SHOWN, Survey
from glyphvae.glyphs.charsets import most_telling
from glyphvae.model import generators
from glyphvae.sources import reading

MOST_MATCHES = 1000


class Match(NamedTuple):
    """`distance` is in z, and `file` is relative to the folder that the fonts came from."""

    distance: float
    family: str
    style: str
    file: str


def similar(
    source: str | Path,
    data: str | Path,
    count: int = 10,
    *,
    text: str | None = None,
    model: str | Path | None = None,
) -> list[Match]:
    """The `count` nearest fonts of a corpus or folder, nearest first.

    `source` is anything that `complete` takes. Every font is seen through the same few of its
    characters, and one that lacks any of them is passed over.
    """
    require_within("count", count, 1, MOST_MATCHES)
    file = generators.inspect(model)
    given = as_known(reading.read(Path(source), file.sight, text).glyphs, file.charset)
    corpus = loading.load(Path(data), file.charset)
    had = {c for c, column in zip(corpus.charset, corpus.present.T, strict=True) if column.any()}

    chars = most_telling("".join(char for char in given if char in had), MOST_SHOWN)
    survey = Survey.of(corpus, chars)
    if not len(survey.rows):
        raise InputError(f"{data}: no font here has the characters of {source}")

    generator = generators.load(file)
    z = generator.summary(generator.style_of({char: given[char] for char in chars}))["z"]
    spaced = not np.isnan([given[char].metrics.advance for char in chars]).any()
    distances = np.linalg.norm(survey.summaries(generator, spaced)["z"] - z, axis=1)
    matches = (
        Match(distance, font["family"], font.get("style", ""), font["file"])
        for distance, font in zip(distances.tolist(), survey.fonts, strict=True)
    )
    return sorted(matches)[:count]
