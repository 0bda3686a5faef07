"""The fonts in a file, whatever its kind, and choosing one of them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from glyphvae.errors import InputError, blaming
from glyphvae.files import at_home, require_file
from glyphvae.sources.fonts import faces, postscript, sfnt_members
from glyphvae.sources.fonts.found import FoundFont
from glyphvae.sources.fonts.wrapping import plain_name

SUFFIXES = faces.SUFFIXES | {".pdf", ".cff", ".pfa", ".pfb", ".t1"}
_MOST_NAMED = 8
_UNHINTED = "The letters' outlines and widths are kept, but not their hints."


def fonts_in(source: str | Path) -> list[FoundFont]:
    """The fonts in a PDF, a collection or any other font file. Usable ones come first."""
    path = at_home(source)
    data = _read(path)
    with blaming(path, "damaged or truncated"):
        if is_pdf(data):
            from glyphvae.sources.fonts.pdf import document

            found = document.fonts_in(path, data)
        elif postscript.is_type1(data) or postscript.is_cff(data):
            found = [postscript.font_in(path, data)]
        else:
            found = sfnt_members.fonts_in(path)
    return _named_apart(found)


def chosen(path: Path, wanted: str | int | None = None) -> tuple[bytes | None, tuple[str, ...]]:
    """The font as an sfnt, or None if the file is one as it stands; and what to tell the user.

    `wanted` is a name, a part of one, or a number from 1. A collection's default is its first.
    """
    data = _read(path)
    is_collection = data.startswith(b"ttcf")
    is_plain = data[:4] in faces.SIGNATURES and faces.first_face(path).has_unicode_map
    if is_plain and wanted is None and not is_collection:
        return None, ()
    fonts = fonts_in(path)
    font = choose(path, fonts, 1 if wanted is None and is_collection else wanted)
    notes = []
    if is_pdf(data) or len(fonts) > 1:
        others = f", one of {len(fonts)} that `glyphvae fonts` lists" if len(fonts) > 1 else ""
        notes.append(f"Read the font {font.name}{others}.")
    if is_pdf(data) or postscript.is_type1(data):
        notes.append(_UNHINTED)
    return None if is_plain and font is fonts[0] else compiled(path, font), tuple(notes)


def compiled(path: Path, font: FoundFont) -> bytes:
    with blaming(path, "damaged or truncated"):
        return font.compile()


def choose(path: Path, fonts: Sequence[FoundFont], wanted: str | int | None) -> FoundFont:
    if not fonts:
        raise InputError(f"{path}: holds no fonts")
    if wanted is None:
        matches = [font for font in fonts if not font.problem] or [fonts[0]]
    elif str(wanted).isdecimal():
        matches = [font for number, font in enumerate(fonts, 1) if number == int(wanted)]
    else:
        key = _key(str(wanted))
        matches = [font for font in fonts if _key(font.name) == key]
        matches = matches or [font for font in fonts if key in _key(font.name)]
    if len(matches) != 1:
        said = f"{len(matches) or 'no'} fonts" + ("" if wanted is None else f" match {wanted!r}")
        listed = _listed(fonts, matches or fonts)
        raise InputError(f"{path}: {said}; choose by name or number with --font: {listed}")
    if matches[0].problem:
        raise InputError(f"{path}: the font {matches[0].name} {matches[0].problem}")
    return matches[0]


def is_pdf(data: bytes) -> bool:
    """Readers allow a little before the header, and mail and web servers put it there."""
    return data[:4] not in faces.SIGNATURES and b"%PDF-" in data[:1024]


def _read(path: Path) -> bytes:
    require_file(path, "a font file or a PDF", faces.MAX_MEGABYTES)
    data = path.read_bytes()
    readers = is_pdf, postscript.is_type1, postscript.is_cff
    if data[:4] not in faces.SIGNATURES and not any(knows(data) for knows in readers):
        kinds = "TTF, OTF, TTC, WOFF, WOFF2, CFF or Type 1"
        raise InputError(f"{path}: not a font file ({kinds}) or a PDF")
    return data


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", plain_name(name)).casefold()


def _listed(fonts: Sequence[FoundFont], some: Sequence[FoundFont]) -> str:
    named = ", ".join(f"{fonts.index(font) + 1} {font.name}" for font in some[:_MOST_NAMED])
    return named + (", and more that `glyphvae fonts` lists" if len(some) > _MOST_NAMED else "")


def _named_apart(fonts: list[FoundFont]) -> list[FoundFont]:
    seen: Counter[str] = Counter()
    named = []
    for font in sorted(fonts, key=lambda font: bool(font.problem)):
        seen[_key(font.name)] += 1
        count = seen[_key(font.name)]
        named.append(replace(font, name=f"{font.name} ({count})") if count > 1 else font)
    return named
