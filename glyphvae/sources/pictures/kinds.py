"""One picture of several letters: lettering with its text, a template, or a Capitals64 strip."""

from pathlib import Path

import numpy as np

from glyphvae.errors import InputError
from glyphvae.glyphs.charsets import CAPITALS
from glyphvae.sources import placing
from glyphvae.sources.drawings.word import read_word
from glyphvae.sources.pictures.ink import coverage, shrunk
from glyphvae.sources.pictures.lettering import read_lettering
from glyphvae.sources.pictures.strip import CELL
from glyphvae.sources.source import Source
from glyphvae.sources.template.reading import read_page, source_of_pages


def read_picture(path: Path, pixels: np.ndarray | None, text: str | None) -> Source:
    """`pixels` are the decoded file's, or None for an SVG."""
    picture = read_word(path).picture if pixels is None else pixels
    if text is not None:
        return read_lettering(path, picture, text)
    if picture.shape[:2] == (CELL, CELL * len(CAPITALS)):
        return _read_strip(path, picture)
    if page := read_page(path, picture):
        return source_of_pages(path, [page])
    if not coverage(shrunk(picture, 1000)).any():
        raise InputError(f"{path}: the picture is blank")
    raise InputError(
        f"{path}: say what the picture reads with --text; "
        "it is not a whole template page or a Capitals64 strip"
    )


def _read_strip(path: Path, picture: np.ndarray) -> Source:
    """Each letter of a strip was scaled to fill its cell, so each is sized by itself."""
    cells = np.hsplit(255 - picture.min(axis=2), len(CAPITALS))
    glyphs = zip(CAPITALS, map(placing.from_ink, cells), strict=True)
    own = {char: placing.placed_alone(char, glyph) for char, glyph in glyphs if glyph}
    if not own:
        raise InputError(f"{path}: every cell of the strip is blank")
    return placing.source_of(path, own)
