"""Finds a PDF's fonts, and joins the subsets that were cut from one."""

import functools
import io
import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pathops
from fontTools import agl
from pdfminer.pdfdocument import PDFDocument, PDFPasswordIncorrect
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import resolve1

from glyphvae.errors import InputError, brief
from glyphvae.glyphs.outline import NOTDEF, Outline
from glyphvae.sources.fonts.found import FoundFont
from glyphvae.sources.fonts.pdf.dictionaries import FontDictionary, entries
from glyphvae.sources.fonts.pdf.subsets import (
    ABSENT,
    Subset,
    Unusable,
    pieces,
    read_subset,
)
from glyphvae.sources.fonts.wrapping import dumped, plain_name, wrapped

MAX_SUBSETS = 5000
# The ways from a page to fonts: through its forms, its patterns and its annotations.
_ONWARD = ("Resources", "Annots")
_NAMED_ONWARD = ("XObject", "Pattern", "AP", "N")


def fonts_in(path: Path, data: bytes) -> list[FoundFont]:
    """Those with the most characters come first."""
    # It remarks on every departure from the standard, and real files have many.
    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    try:
        document = PDFDocument(PDFParser(io.BytesIO(data)))
    except PDFPasswordIncorrect as error:
        raise InputError(f"{path}: needs a password; save a copy without one") from error
    specs = [FontDictionary(spec) for spec in _font_dictionaries(document)]
    if len(specs) > MAX_SUBSETS:
        raise InputError(f"{path}: more than the limit of {MAX_SUBSETS} fonts; save fewer pages")
    joined: dict[str, list[Subset]] = defaultdict(list)
    problems = {}
    for group in pieces(specs):
        name = group[0].name
        try:
            subset = read_subset(group)
            _join(joined[plain_name(subset.about.postscript_name)], subset)
        except Unusable as reason:
            problems[name] = str(reason)
        except Exception as error:  # One font's damage must not hide the others.
            problems[name] = f"is damaged ({brief(error)})"
    found = [_found(name, font) for name, fonts in joined.items() for font in fonts]
    found += [FoundFont(name, why) for name, why in problems.items() if not joined[name]]
    return sorted(found, key=lambda font: (-len(font.characters), font.problem == ABSENT))


def _font_dictionaries(document: PDFDocument) -> Iterator[dict[str, Any]]:
    waiting: list[Any] = [page.attrs for page in PDFPage.create_pages(document)][::-1]
    seen: dict[int, object] = {}

    def is_new(item: object) -> bool:
        known = id(item) in seen
        seen[id(item)] = item
        return not known

    while waiting:
        if not is_new(item := resolve1(waiting.pop())):
            continue
        if isinstance(item, list):
            waiting += item
            continue
        held = entries(item)
        fonts = map(resolve1, entries(held.get("Font")).values())
        yield from (font for font in fonts if isinstance(font, dict) and is_new(font))
        waiting += [held[key] for key in _ONWARD if key in held]
        waiting += [value for key in _NAMED_ONWARD for value in entries(held.get(key)).values()]


def _join(fonts: list[Subset], subset: Subset) -> None:
    """Producers embed one font again for each page, chapter or encoding."""
    for place, font in enumerate(fonts):
        if font.is_cut_from_the_same_font_as(subset):
            fonts[place] = replace(font, glyphs={**subset.glyphs, **font.glyphs})
            return
    fonts.append(subset)


def _found(name: str, font: Subset) -> FoundFont:
    characters = "".join(sorted(char for char in font.glyphs if not char.isspace()))
    problem = "" if any(char.isalnum() for char in characters) else "has no letters or digits"
    return FoundFont(name, problem, functools.partial(_compiled, font), lambda: characters)


def _compiled(font: Subset) -> bytes:
    names = {char: _glyph_name(ord(char)) for char in sorted(font.glyphs)}
    outlines = {NOTDEF: Outline(pathops.Path(), font.about.units_per_em / 2)}
    outlines |= {name: font.glyphs[char]() for char, name in names.items()}
    return dumped(wrapped(font.about, outlines, names))


def _glyph_name(code: int) -> str:
    return agl.UV2AGL.get(code) or (f"uni{code:04X}" if code <= 0xFFFF else f"u{code:X}")
