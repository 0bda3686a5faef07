"""A copy of a UFO with what it gains. Files that gain nothing are copied, and not rewritten."""

import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from fontTools.misc import plistlib
from fontTools.ufoLib import UFOReader
from fontTools.ufoLib.glifLib import GlyphSet
from ufoLib2.objects import Font, Glyph

from glyphvae.fontfile.designs.anchoring import CATEGORIES, add_anchors
from glyphvae.fontfile.designs.copying import copy_folder
from glyphvae.fontfile.designs.gains import Gains
from glyphvae.fontfile.designs.kerning import Entries, older_name
from glyphvae.fontfile.designs.made import Made, draw
from glyphvae.glyphs.anchors import Anchors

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


def add_gains(ufo: Font, gains: Gains) -> None:
    """To a source that has been opened, and is to be saved in another format."""
    for made in gains.glyphs:
        fill(ufo[made.name] if made.name in ufo else ufo.newGlyph(made.name), made)
    for name, anchors in next(iter(gains.anchors.values())).items():
        add_anchors(ufo[name], anchors)
    ufo.groups.update(gains.kerning.groups)
    ufo.kerning.update(gains.kerning.pairs)
    ufo.features.text = gains.features.around(ufo.features.text)
    if gains.categories:
        ufo.lib[CATEGORIES] = gains.categories | ufo.lib.get(CATEGORIES, {})


def renamed(family: str) -> dict[str, str | None]:
    """The font info that changes with the family's name."""
    return {"familyName": family} | dict.fromkeys(_DERIVED_NAMES)


def write_copy(source: Path, gains: Gains, family: str | None, out: Path) -> None:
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
        upgraded = reader.getKerningGroupConversionRenameMaps()
    layer = GlyphSet(folder / "glyphs", ufoFormatVersion=version, validateRead=False)
    anchors = dict(next(iter(gains.anchors.values())))
    for new in gains.glyphs:
        glyph = Glyph(new.name)
        if new.name in layer:
            layer.readGlyph(new.name, glyph, glyph.getPointPen())
        fill(glyph, new)
        add_anchors(glyph, anchors.pop(new.name, {}))
        layer.writeGlyph(new.name, glyph, glyph.drawPoints)
    layer.writeContents()
    for name, own in anchors.items():
        _insert_anchors(folder / "glyphs" / layer.contents[name], own)
    if gains.kerning.pairs:
        is_old = version[0] < 3
        _add_kerning(folder, _as_ufo_2(gains.kerning, upgraded) if is_old else gains.kerning)
    if any(gains.features):
        file = folder / "features.fea"
        text = file.read_bytes().decode("utf-8-sig") if file.exists() else ""
        file.write_bytes(gains.features.around(text).encode())
    if gains.categories:
        lib = _read(folder / "lib.plist")
        _write(folder / "lib.plist", lib | {CATEGORIES: gains.categories | lib[CATEGORIES]})
    if family is not None:
        info = _read(folder / "fontinfo.plist") | renamed(family)
        _write(folder / "fontinfo.plist", {key: v for key, v in info.items() if v is not None})
    if folder != out:
        Path(shutil.make_archive(str(folder), "zip", folder.parent, folder.name)).rename(out)


def _insert_anchors(file: Path, anchors: Anchors) -> None:
    """As text, so that the rest stays to the byte. Format 1 has no element for them."""
    text = file.read_bytes()
    if ElementTree.fromstring(text).get("format") == "2" and b"</glyph>" in text:
        before, end, after = text.rpartition(b"</glyph>")
        lines = (f'  <anchor x="{x}" y="{y}" name="{name}"/>\n' for name, (x, y) in anchors.items())
        file.write_bytes(before + "".join(lines).encode() + end + after)


def _add_kerning(folder: Path, kerning: Entries) -> None:
    _write(folder / "groups.plist", _read(folder / "groups.plist") | kerning.groups)
    rows = _read(folder / "kerning.plist")
    for (first, second), value in kerning.pairs.items():
        rows.setdefault(first, {})[second] = value
    _write(folder / "kerning.plist", rows)


def _as_ufo_2(kerning: Entries, upgraded: Mapping[str, Mapping[str, str]]) -> Entries:
    """`upgraded` has, by side, the names that the source's groups were read under."""
    stored = {new: old for side in upgraded.values() for old, new in side.items()}

    def old(name: str) -> str:
        return stored.get(name, older_name(name))

    groups = {old(name): members for name, members in kerning.groups.items()}
    return Entries(groups, {(old(a), old(b)): value for (a, b), value in kerning.pairs.items()})


def _read(file: Path) -> dict[str, Any]:
    return plistlib.loads(file.read_bytes()) if file.exists() else {}


def _write(file: Path, content: Mapping[str, Any]) -> None:
    file.write_bytes(plistlib.dumps(content, sort_keys=False))
