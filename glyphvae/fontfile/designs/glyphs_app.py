"""A copy of a Glyphs file or package with what it gains, in format 2 or 3 as the source is."""

import io
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import openstep_plist
from fontTools.ufoLib.filenames import userNameToFileName
from glyphsLib.classes import GSAnchor, GSLayer
from glyphsLib.types import Point
from glyphsLib.writer import Writer

from glyphvae.fontfile.designs.anchoring import NOT_ALIGNED
from glyphvae.fontfile.designs.copying import copy_folder
from glyphvae.fontfile.designs.features import Features
from glyphvae.fontfile.designs.gains import Gains
from glyphvae.fontfile.designs.kerning import FIRST, SECOND, Entries, older_name
from glyphvae.fontfile.designs.made import Made, draw
from glyphvae.fontfile.designs.plist_text import array_of, entries, items, with_entry, with_items
from glyphvae.glyphs.anchors import Anchors

_ORANGE = "1"
_SHAPES = ("components", "paths", "shapes")
# A glyph's right side is the one that counts when it comes first. By the file's format:
_GROUP_KEYS = {
    2: {FIRST: "rightKerningGroup", SECOND: "leftKerningGroup"},
    3: {FIRST: "kernRight", SECOND: "kernLeft"},
}


def write_copy(source: Path, gains: Gains, family: str | None, out: Path) -> None:
    if source.is_dir():
        head, order = _read(source / "fontinfo.plist"), source / "order.plist"
        texts = {file.name: _read(file) for file in sorted(source.glob("glyphs/*.glyph"))}
        files = {_name_of(text): file for file, text in texts.items()}
        names = openstep_plist.loads(_read(order)) if order.exists() else []
        glyphs = {name: texts[files[name]] for name in [*names, *sorted(files)] if name in files}
        old = list(glyphs.values())
    else:
        head, files = _read(source), {}
        old = items(entries(head).get("glyphs", "()"))
    version = int(entries(head).get(".formatVersion", "2"))
    if family is not None:
        head = with_entry(head, "familyName", _written(family, version))
    places, new = {_name_of(text): at for at, text in enumerate(old)}, list(old)
    for glyph in gains.glyphs:
        if glyph.name not in places:
            places[glyph.name] = len(new)
            new.append(f"{{\nglyphname = {_written(glyph.name, version)};\n}}")
        new[places[glyph.name]] = _filled(new[places[glyph.name]], glyph, gains.aligned, version)
    for name in {name for own in gains.anchors.values() for name in own}:
        anchors = {master: own[name] for master, own in gains.anchors.items() if name in own}
        new[places[name]] = _anchored(new[places[name]], anchors, version)
    for name, key, group in _memberships(gains.kerning, version):
        new[places[name]] = with_entry(new[places[name]], key, _written(group, version))
    head = _with_features(
        _with_pairs(head, gains.kerning, gains.anchors, version), gains.features, version
    )
    if out.suffix.lower() == ".glyphs":
        _write(out, with_entry(head, "glyphs", with_items(entries(head).get("glyphs", "()"), new)))
        return
    if source.is_dir():
        copy_folder(source, out)
    _write_package(head, new, files, out)


def write_new(text: str, out: Path) -> None:
    """`text` is that of a Glyphs file."""
    if out.suffix.lower() == ".glyphs":
        _write(out, text)
    else:
        _write_package(text, items(entries(text)["glyphs"]), {}, out)


def _write_package(head: str, glyphs: list[str], files: dict[str, str], out: Path) -> None:
    """`files` has the file names that glyphs already have."""
    (out / "glyphs").mkdir(parents=True, exist_ok=True)
    _write(out / "fontinfo.plist", with_entry(head, "glyphs", None))
    taken, order = {file.lower() for file in files.values()}, []
    for text in glyphs:
        name = _name_of(text)
        file = files.get(name) or userNameToFileName(name, taken, suffix=".glyph")
        taken.add(file.lower())
        order.append(_written(name, 3))
        _write(out / "glyphs" / file, text if name in files else text + "\n")
    _write(out / "order.plist", array_of(order))


def _filled(text: str, glyph: Made, aligned: Mapping[str, Container[str]], version: int) -> str:
    """A master's layer that has a drawing is left alone, as are backgrounds and other layers."""
    own = entries(text)
    layers = items(own.get("layers", "()"))
    places = {_master_of(layer): at for at, layer in enumerate(layers)}
    for master, shape in glyph.shapes.items():
        layer = GSLayer()
        layer.layerId = layer.associatedMasterId = master
        layer.width = round(shape.outline.advance)
        draw(shape, layer.getPointPen())
        for component in () if glyph.name in aligned[master] else layer.components:
            component.alignment = NOT_ALIGNED
        written = _written(layer, version)
        if master not in places:
            layers.append(written)
        elif not any(items(entries(layers[places[master]]).get(key, "()")) for key in _SHAPES):
            for key, value in entries(written).items():
                if key in (*_SHAPES, "width"):
                    layers[places[master]] = with_entry(layers[places[master]], key, value)
    text = with_entry(text, "layers", with_items(own.get("layers", "()"), layers))
    if glyph.code is not None and "unicode" not in own:
        code = str(glyph.code) if version > 2 else f'"{glyph.code:04X}"'
        text = with_entry(text, "unicode", code)
    return with_entry(text, "color", _ORANGE)


def _anchored(text: str, anchors: Mapping[str, Anchors], version: int) -> str:
    """A glyph with these anchors, by master, unless it has layers that interpolate without them."""
    array = entries(text)["layers"]
    layers = items(array)
    if any(re.search(r"[{[]", e.get("name", "") + e.get("attr", "")) for e in map(entries, layers)):
        return text
    for at, layer in enumerate(layers):
        if own := anchors.get(_master_of(layer)):
            new = [GSAnchor(name, Point(x, y)) for name, (x, y) in own.items()]
            layers[at] = with_entry(layer, "anchors", _written(new, version))
    return with_entry(text, "layers", with_items(array, layers))


def _master_of(layer: str) -> str:
    return _parsed(entries(layer).get("layerId", '""'))


def _memberships(kerning: Entries, version: int) -> Iterator[tuple[str, str, str]]:
    """Each glyph's name, with a key and value that put it in a group."""
    for group, members in kerning.groups.items():
        for prefix, key in _GROUP_KEYS[min(version, 3)].items():
            if group.startswith(prefix):
                yield from ((name, key, group.removeprefix(prefix)) for name in members)


def _with_pairs(head: str, kerning: Entries, masters: Iterable[str], version: int) -> str:
    """Every master gets the same values, but for pairs that it has."""
    rows: dict[str, dict[str, int]] = {}
    for (first, second), value in kerning.pairs.items():
        rows.setdefault(older_name(first), {})[older_name(second)] = value
    if not rows:
        return head
    key = "kerningLTR" if version > 2 else "kerning"
    new = dict.fromkeys(masters, rows)
    return with_entry(head, key, _merged(entries(head).get(key, "{\n}"), new, version))


def _merged(text: str, new: dict[str, Any], version: int) -> str:
    """A dictionary's text with the `new` keys, at any depth, that it lacks."""
    own = entries(text)
    for key in new.keys() & own.keys():
        if isinstance(new[key], dict):
            text = with_entry(text, _written(key, version), _merged(own[key], new[key], version))
    lines = (
        f"{_written(k, version)} = {_written(v, version)};\n"
        for k, v in new.items()
        if k not in own
    )
    return text[:-1] + "".join(lines) + "}"


def _with_features(head: str, features: Features, version: int) -> str:
    for key, label, code in (
        ("featurePrefixes", {"name": "Languagesystems"}, features.scripts),
        ("features", {"tag" if version > 2 else "name": "ccmp"}, features.ccmp),
    ):
        if code:
            # The scripts must be declared before anything else.
            first = _written({"code": code + "\n"} | label, version)
            head = with_entry(head, key, array_of([first, *items(entries(head).get(key, "()"))]))
    return head


def _written(value: Any, version: int) -> str:
    Writer(text := io.StringIO(), version).writeValue(value)
    return text.getvalue()


def _parsed(text: str) -> Any:
    return openstep_plist.loads(text)


def _name_of(glyph: str) -> str:
    return _parsed(glyph)["glyphname"]


def _read(file: Path) -> str:
    return file.read_bytes().decode()


def _write(file: Path, text: str) -> None:
    file.write_bytes(text.encode())
