"""A copy of a UFO with made glyphs. Every other file is copied, and not rewritten."""

import plistlib
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path

from fontTools.ufoLib import UFOReader
from fontTools.ufoLib.glifLib import GlyphSet
from ufoLib2.objects import Glyph

from glyphvae.fontfile.designs.copying import copy_folder
from glyphvae.fontfile.designs.made import Made, draw

MARK_COLOUR = "1,0.6,0.2,1"
# What spells out the old family's name, and is worked out from the new one if it is absent.
_DERIVED_NAMES = (
    "styleMapFamilyName",
    "postscriptFontName",
    "postscriptFullName",
    "openTypeNamePreferredFamilyName",
    "openTypeNameCompatibleFullName",
    "openTypeNameWWSFamilyName",
    "openTypeNameUniqueID",
    "macintoshFONDName",
)


def fill(glyph: Glyph, made: Made) -> None:
    """The glyph keeps its anchors, guidelines, note, image and lib."""
    shape = next(iter(made.shapes.values()))
    glyph.width, glyph.markColor = round(shape.outline.advance), MARK_COLOUR
    glyph.unicodes = glyph.unicodes or ([] if made.code is None else [made.code])
    draw(shape, glyph.getPointPen())


def renamed(family: str) -> dict[str, str | None]:
    """The font info that changes with the family's name."""
    return {"familyName": family} | dict.fromkeys(_DERIVED_NAMES)


def write_copy(source: Path, made: Iterable[Made], family: str | None, out: Path) -> None:
    """`out` is a scratch path, beside which there is room for more."""
    folder = out.with_suffix(".ufo") if out.suffix.lower() == ".ufoz" else out
    if source.is_dir():
        copy_folder(source, folder)
    else:
        with zipfile.ZipFile(source) as archive:
            archive.extractall(unzipped := out.parent / "unzipped")
        next(unzipped.glob("*/metainfo.plist")).parent.rename(folder)
    with UFOReader(folder, validate=False) as reader:
        version = reader.formatVersionTuple
    layer = GlyphSet(folder / "glyphs", ufoFormatVersion=version, validateRead=False)
    for new in made:
        glyph = Glyph(new.name)
        if new.name in layer:
            layer.readGlyph(new.name, glyph, glyph.getPointPen())
        fill(glyph, new)
        layer.writeGlyph(new.name, glyph, glyph.drawPoints)
    layer.writeContents()
    if family is not None:
        file = folder / "fontinfo.plist"
        info = (plistlib.loads(file.read_bytes()) if file.exists() else {}) | renamed(family)
        file.write_bytes(plistlib.dumps({key: v for key, v in info.items() if v is not None}))
    if folder != out:
        Path(shutil.make_archive(str(folder), "zip", folder.parent, folder.name)).rename(out)
