"""Letters that were each written in a box of their own, as a source."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import Glyph
from glyphvae.glyphs.scripts import TWINS
from glyphvae.sources import placing
from glyphvae.sources.merging import merged, with_drawings
from glyphvae.sources.pictures.choices import Choices
from glyphvae.sources.pictures.hairlines import FINEST_PEN, broadened
from glyphvae.sources.pictures.sightings import DROPPED, Corners, Proof, Sighting
from glyphvae.sources.pictures.views import View
from glyphvae.sources.placing import Drawing
from glyphvae.sources.source import Source
from glyphvae.sources.template import layout
from glyphvae.sources.template.layout import DOTS_PER_MM, Layout

SPOILT = "runs into the next box, or cannot be told from its box"

_PRINTED_EM = (layout.BASELINE - layout.CAP_LINE) / 0.7 * DOTS_PER_MM


class Written(NamedTuple):
    """What a box holds.

    Attributes:
        glyph: In a page's dots; None if all its ink went to a neighbour.
        baseline: The height of its box's, in the same; None if it was scaled to fill its box.
        doubt: Why it is left out, if it is.
    """

    char: str
    glyph: Glyph | None
    baseline: float | None
    corners: Corners
    doubt: str = ""
    is_insisted: bool = False


class Page(NamedTuple):
    """`found` has the boxes that are not empty."""

    view: View
    layout: Layout
    found: list[Written]
    proof: Image.Image | None

    @property
    def letters(self) -> list[tuple[str, Glyph]]:
        return [(one.char, one.glyph) for one in self.found if one.glyph and not one.doubt]

    @property
    def spoilt(self) -> str:
        return "".join(one.char for one in self.found if one.doubt == SPOILT)

    def overruled(self, choices: Choices) -> "Page":
        rulings = choices.rulings_on(self.view.blank.page, [one.corners for one in self.found])
        found = list(self.found)
        for index, ruling in rulings.items():
            if (one := found[index]).glyph:
                char, doubt = ruling.char or one.char, "" if ruling.keep else DROPPED
                found[index] = one._replace(char=char, doubt=doubt, is_insisted=ruling.keep)
        found = [one._replace(doubt=DROPPED) if one.char in choices.drop else one for one in found]
        return self._replace(found=found)

    def proof_data(self, em: float = _PRINTED_EM) -> Proof:
        sightings = (
            Sighting(one.char, one.corners, one.doubt, _placed(one, em), one.is_insisted)
            for one in self.found
        )
        return self.view.blank._replace(letters=tuple(sightings))


def source_of_pages(path: Path, pages: Sequence[Page]) -> Source:
    """Pages in any order, as letters of one size. A character's later boxes are its alternates."""
    pages = sorted(pages, key=lambda page: (page.layout.number, page.layout))
    letters = [letter for page in pages for letter in page.letters]
    spoilt = " ".join(dict.fromkeys("".join(page.spoilt for page in pages)))
    why = f"the ink for {spoilt} {SPOILT}"
    if not letters and not any(one.doubt == DROPPED for page in pages for one in page.found):
        cause = why if spoilt else "a template with nothing written in it, or only in faint pencil"
        raise InputError(f"{path}: {cause}")
    # Accents and signs are written at any size, so plain letters and digits set the scale.
    plain = [(TWINS.get(char, char), glyph.metrics.height) for char, glyph in letters]
    plain = [pair for pair in plain if pair[0].isascii() and pair[0].isalnum()]
    em = placing.em_size(plain) if plain else _PRINTED_EM
    source = merged([_source_of(path, page, em) for page in pages])
    left_out = [f"Left out: {why}."] if spoilt else []
    source = replace(source, notes=(*left_out, *_missing(pages)))
    is_written = any(one.baseline is not None for page in pages for one in page.found)
    return broadened(source, FINEST_PEN) if is_written else source


def _source_of(path: Path, page: Page, em: float) -> Source:
    proof, drawings = page.proof_data(em), defaultdict(list)
    for letter in proof.letters:
        if letter.drawing is not None:
            drawings[letter.char].append(letter.drawing)
    own, alternates = placing.first_and_alternates(drawings)
    source = placing.source_of(path, own, page.proof, alternates)
    return with_drawings(replace(source, proofs=(proof,)), drawings)


def _placed(letter: Written, em: float) -> Drawing | None:
    if letter.glyph is None or letter.doubt:
        return None
    if (baseline := letter.baseline) is None:
        return placing.placed_alone(letter.char, letter.glyph)
    # Letters written one at a time miss the line by more than letters in a word do.
    if sitter := _sitting_letter(letter.char):
        baseline = placing.baseline_under(sitter, letter.glyph.metrics.bottom, em)
    return placing.placed(letter.glyph, em, baseline)


def _sitting_letter(char: str) -> str | None:
    """The Latin character whose foot this one has, if that stands on the baseline."""
    base, *marks = list(unicodedata.normalize("NFD", char))
    base = TWINS.get(base, base)
    is_above = all(unicodedata.combining(mark) == 230 for mark in marks)
    return base if is_above and placing.sits_on_baseline(base) else None


def _missing(pages: Sequence[Page]) -> list[str]:
    count = max(page.layout.pages for page in pages)
    absent = sorted(set(range(1, count + 1)) - {page.layout.number for page in pages})
    numbers = ", ".join(map(str, absent))
    return [f"Not given, of the template's {count} pages: {numbers}."] if absent else []
