"""Pictures of several letters: lettering, pages of a template, or a Capitals64 strip."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pathops

from glyphvae.errors import InputError
from glyphvae.glyphs.charsets import CAPITALS
from glyphvae.sources import placing
from glyphvae.sources.merging import merged
from glyphvae.sources.pictures import decoding
from glyphvae.sources.pictures.choices import AS_READ, Choices
from glyphvae.sources.pictures.lettering import Blank, read_lettering
from glyphvae.sources.pictures.setting import Curves
from glyphvae.sources.pictures.strip import CELL
from glyphvae.sources.source import Source
from glyphvae.sources.template.reading import Page, read_page, source_of_pages

MAX_PICTURES = 20


def read_pictures(
    paths: Sequence[Path], texts: Sequence[str | None], choices: Choices = AS_READ
) -> Source:
    """One source from all the pages of these files. Each file has its text, or None."""
    if len(paths) > MAX_PICTURES:
        raise InputError(f"{paths[0]}: more than the limit of {MAX_PICTURES} pictures for one font")
    found = [
        (path, part)
        for path, text in zip(paths, texts, strict=True)
        for part in _read_file(path, text, choices)
    ]
    sources = [part for _, part in found if isinstance(part, Source)]
    # A template's pages are sized together, since one of them may hold only commas.
    if pages := [(path, part) for path, part in found if isinstance(part, Page)]:
        sources.insert(0, source_of_pages(pages[0][0], [page for _, page in pages]))
    return _overruled(replace(merged(sources), path=paths[0], others=tuple(paths[1:])), choices)


def _read_file(path: Path, text: str | None, choices: Choices) -> list[Source | Page]:
    found: list[Source | Page] = []
    blanks = []
    for whole, curves, is_one_of_many in _pages(path):
        picture, corner = choices.cropped(whole)
        curves = curves and partial(_from_corner, curves, corner)
        if text is None and picture.shape[:2] == (CELL, CELL * len(CAPITALS)):
            found.append(_read_strip(path, picture))
        elif page := read_page(path, picture):
            found.append(page)
        else:
            try:
                found.append(read_lettering(path, picture, text, choices, curves, is_one_of_many))
            except Blank as blank:
                blanks.append(blank)
    if not found:
        raise blanks[0]
    return found


def _from_corner(
    curves: Curves, corner: tuple[int, int], mask: np.ndarray, left: int, top: int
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


def _overruled(source: Source, choices: Choices) -> Source:
    if lacking := [char for char in choices.keep if char not in source.own]:
        raise InputError(f"{source.path}: found no ink to keep for {' '.join(lacking)}")
    own = {char: drawing for char, drawing in source.own.items() if char not in choices.drop}
    if not own:
        raise InputError(f"{source.path}: every letter was dropped")
    alternates = {char: others for char, others in source.alternates.items() if char in own}
    return replace(source, own=own, alternates=alternates)


def _read_strip(path: Path, picture: np.ndarray) -> Source:
    """Each letter of a strip was scaled to fill its cell, so each is sized by itself."""
    cells = np.hsplit(255 - picture.min(axis=2), len(CAPITALS))
    glyphs = zip(CAPITALS, map(placing.from_ink, cells), strict=True)
    own = {char: placing.placed_alone(char, glyph) for char, glyph in glyphs if glyph}
    if not own:
        raise InputError(f"{path}: every cell of the strip is blank")
    return placing.source_of(path, own)
