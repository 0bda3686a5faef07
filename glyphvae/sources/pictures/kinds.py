"""Pictures of several letters: lettering, pages of a template, or a Capitals64 strip."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pathops

from glyphvae.errors import InputError
from glyphvae.glyphs.charsets import CAPITALS
from glyphvae.sources import placing
from glyphvae.sources.merging import merged, with_drawings
from glyphvae.sources.pictures import decoding
from glyphvae.sources.pictures.choices import AS_READ, Choices
from glyphvae.sources.pictures.ink import blots_of, coverage, shrunk
from glyphvae.sources.pictures.keeping import Blank, kept_from
from glyphvae.sources.pictures.lettering import Lettering, count_characters, read_lettering
from glyphvae.sources.pictures.setting import Curves
from glyphvae.sources.pictures.sightings import Proof
from glyphvae.sources.pictures.strip import CELL
from glyphvae.sources.pictures.views import View, corners_of, viewed
from glyphvae.sources.source import Source
from glyphvae.sources.template.layout import Layout
from glyphvae.sources.template.locating import located
from glyphvae.sources.template.pages import Page, Written, source_of_pages
from glyphvae.sources.template.reading import read_page

MAX_PICTURES = 20

_GLANCE_SIDE = 500
_LEAST_IN_A_WORD = 3  # A lone m may be read as rn.


class Look(NamedTuple):
    """A file's pages as they were read, before any choice of letters. It needs the file no more."""

    path: Path
    pages: tuple[Lettering | Page, ...]

    def proofs(self, choices: Choices = AS_READ) -> tuple[Proof, ...]:
        """One a page, even if the file gives no letters."""
        return tuple(
            page.overruled(choices).proof_data()
            if isinstance(page, Page)
            else kept_from(page, choices)[1]
            for page in self.pages
        )


def read_pictures(
    paths: Sequence[Path], texts: Sequence[str | None], choices: Choices = AS_READ
) -> Source:
    """One source from all the pages of these files. Each file has its text, or None."""
    if len(paths) > MAX_PICTURES:
        raise InputError(f"{paths[0]}: more than the limit of {MAX_PICTURES} pictures for one font")
    return source_from(
        (look_at(path, text, choices.crop, choices.keep), choices)
        for path, text in zip(paths, texts, strict=True)
    )


def look_at(path: Path, text: str | None, crop: Sequence[float] = (), keep: str = "") -> Look:
    """The slow half of reading a file, which is worth keeping while its user chooses letters."""
    found: list[Lettering | Page] = []
    for number, (whole, curves, is_one_of_many) in enumerate(_pages(path)):
        view, picture = viewed(path, whole, number, Choices(crop=crop))
        curves = curves and partial(_from_corner, curves, view.corner)
        if text is None and picture.shape[:2] == (CELL, CELL * len(CAPITALS)):
            found.append(_read_strip(view, picture))
        elif page := read_page(path, picture, view):
            found.append(page)
        else:
            found.append(read_lettering(view, picture, text, keep, curves, is_one_of_many))
    return Look(path, tuple(found))


def source_from(looks: Iterable[tuple[Look, Choices]]) -> Source:
    """The quick half: one source from files that were looked at, each under its own choices."""
    paths: list[Path] = []
    sources: list[Source] = []
    pages: list[Page] = []
    blanks: list[Proof] = []
    keep, drop = "", ""
    for look, choices in looks:
        paths.append(look.path)
        keep, drop = keep + choices.keep, drop + choices.drop
        pages += [page.overruled(choices) for page in look.pages if isinstance(page, Page)]
        outcomes = [kept_from(page, choices) for page in look.pages if isinstance(page, Lettering)]
        errors = [outcome for outcome, _ in outcomes if isinstance(outcome, InputError)]
        for error in errors:
            if not isinstance(error, Blank):
                raise error
        if len(errors) == len(look.pages):
            raise errors[0]
        sources += [outcome for outcome, _ in outcomes if isinstance(outcome, Source)]
        blanks += [proof for outcome, proof in outcomes if isinstance(outcome, Blank)]
    # A template's pages are sized together, since one of them may hold only commas.
    if pages:
        sources.insert(0, source_of_pages(pages[0].view.blank.path, pages))
    source = merged(sources)
    proofs = sorted([*source.proofs, *blanks], key=lambda one: (paths.index(one.path), one.page))
    source = replace(source, path=paths[0], others=tuple(paths[1:]), proofs=tuple(proofs))
    return _overruled(source, keep, drop)


def shows_lettering(path: Path) -> bool:
    """Whether a picture shows a template or words, where its name might promise one character."""
    if path.suffix.lower() not in decoding.SUFFIXES:
        return False
    picture = decoding.decode(path)
    if located(path, picture):
        return True
    left, top, width, height, _ = blots_of(coverage(shrunk(picture, _GLANCE_SIDE)))[1].T
    # Most drawings are settled here, without waiting for the text networks to load.
    if 0 < len(left) <= _LEAST_IN_A_WORD:
        across, down = (left + width).max() - left.min(), (top + height).max() - top.min()
        if across < 1.6 * down:
            return False
    return count_characters(picture) >= _LEAST_IN_A_WORD


def _from_corner(
    curves: Curves, corner: tuple[int, ...], mask: np.ndarray, left: int, top: int
) -> pathops.Path:
    x, y = corner
    return curves(mask, left + x, top + y).transform(1, 0, 0, 1, -x, y)


def _pages(path: Path) -> Iterator[tuple[np.ndarray, Curves | None, bool]]:
    """Each page's pixels, its curves if it has any, and whether the file has other pages."""
    # These readers' libraries take longer to load than a photo does.
    if path.suffix.lower() == ".svg":
        from glyphvae.sources.drawings.word import read_word

        yield *read_word(path), False
        return
    if path.suffix.lower() == ".pdf":
        from glyphvae.sources import scans

        following = scans.pages_of(path)
    else:
        following = decoding.pages_of(path)
    page, is_later = next(following, None), False
    while page is not None:
        after = next(following, None)
        yield page, None, is_later or after is not None
        page, is_later = after, True


def _overruled(source: Source, keep: str, drop: str) -> Source:
    if lacking := [char for char in dict.fromkeys(keep) if char not in source.own]:
        raise InputError(f"{source.path}: found no ink to keep for {' '.join(lacking)}")
    drawings = {
        char: [drawing, *source.alternates.get(char, ())]
        for char, drawing in source.own.items()
        if char not in drop
    }
    if not drawings:
        raise InputError(f"{source.path}: every letter was dropped")
    return with_drawings(source, drawings)


def _read_strip(view: View, picture: np.ndarray) -> Page:
    """Each letter of a strip was scaled to fill its cell, so each is sized by itself."""
    cells = np.hsplit(255 - picture.min(axis=2), len(CAPITALS))
    places = (corners_of(CELL * i, 0, CELL * (i + 1), CELL) for i in range(len(CAPITALS)))
    found = [
        Written(char, glyph, None, view.percentages(place))
        for char, glyph, place in zip(CAPITALS, map(placing.from_ink, cells), places, strict=True)
        if glyph
    ]
    if not found:
        raise InputError(f"{view.blank.path}: every cell of the strip is blank")
    return Page(view, Layout(), found, None)
