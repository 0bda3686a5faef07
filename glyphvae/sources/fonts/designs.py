"""Opening a designer's source: a UFO, zipped or not, or a Glyphs file or package."""

import logging
import zipfile
from pathlib import Path

import ufoLib2

from glyphvae.errors import InputError, blaming
from glyphvae.files import require_file
from glyphvae.sources.fonts.compiling import compile_draft
from glyphvae.sources.fonts.draft import UFO_SUFFIXES, Draft

MAX_MEGABYTES = 500
_PACKAGES = {".ufo": "metainfo.plist", ".glyphspackage": "fontinfo.plist"}
_REGULAR_WEIGHTS = ("Regular", "Normal", "Roman", "Book", "Italic", "Medium")


def read_design(path: Path) -> Draft:
    _require_design(path)
    with blaming(path, _damage(path)):
        return compile_draft(path, open_masters(path))


def open_masters(path: Path, whole: bool = False) -> dict[str, ufoLib2.Font]:
    """By id, the one to complete first. Only `whole` ones have all that an editor shows."""
    # A font in progress lacks much that these would warn of.
    for library in ("ufo2ft", "glyphsLib", "fontTools.feaLib"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    if path.suffix.lower() in UFO_SUFFIXES:
        return {"": ufoLib2.Font.open(str(path.absolute()), lazy=False, validate=False)}

    import glyphsLib
    from glyphsLib.builder.axes import get_regular_master

    if path.is_dir():
        font = glyphsLib.load(path)
    else:
        # FontLab ends its Glyphs files with a semicolon.
        font = glyphsLib.loads(path.read_text("utf-8-sig").rstrip("; \n"))
    if not font.masters:
        raise InputError(f"{path}: the font has no master")
    ufos = glyphsLib.to_ufos(font, minimal=not whole, write_skipexportglyphs=True)
    masters = {}
    for master, ufo in zip(font.masters, ufos, strict=True):
        stated = (owner.customParameters for owner in (font, master))
        if not any(key in keys for keys in stated for key in ("fsType", "openTypeOS2Type")):
            ufo.info.openTypeOS2Type = []
        masters[master.id] = ufo
    by_name = {master.name: master for master in reversed(font.masters)}
    usual = [by_name[name] for name in _REGULAR_WEIGHTS if name in by_name]
    # Often only one master has been begun.
    first = max(
        [*usual, get_regular_master(font), *font.masters], key=lambda m: _drawn(masters[m.id])
    )
    return {first.id: masters[first.id]} | masters


def _drawn(ufo: ufoLib2.Font) -> int:
    return sum(
        bool(glyph.contours) for glyph in ufo if glyph.unicode and chr(glyph.unicode).isalpha()
    )


def _require_design(path: Path) -> None:
    suffix = path.suffix.lower()
    if path.is_dir() and suffix in _PACKAGES:
        if not (path / _PACKAGES[suffix]).is_file():
            raise InputError(f"{path}: not a {suffix} folder, since it has no {_PACKAGES[suffix]}")
        size = sum(file.stat().st_size for file in path.rglob("*") if file.is_file())
    else:
        require_file(path, f"a {suffix} file")
        size = path.stat().st_size
        if suffix in UFO_SUFFIXES:
            with blaming(path, _damage(path)), zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
    if size > MAX_MEGABYTES * 2**20:
        raise InputError(f"{path}: larger than the limit of {MAX_MEGABYTES} MB for a font source")


def _damage(path: Path) -> str:
    kind = "UFO" if path.suffix.lower() in UFO_SUFFIXES else "Glyphs source"
    return f"damaged or unsupported {kind}"
