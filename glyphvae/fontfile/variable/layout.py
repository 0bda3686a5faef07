"""Making kerning, anchors and carets vary.

The masters are copies of one font with other values, so their records pair up as they stand.
varLib's merger would first align every pair of classes, which takes many seconds.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables import otTables
from fontTools.varLib.builder import buildVarDevTable
from fontTools.varLib.models import VariationModel
from fontTools.varLib.varStore import OnlineVarStoreBuilder

from glyphvae.fontfile.positions import anchors_of, values_of

# Each value that can vary: its flag in a record's format, and the field and flag of its deltas.
_VALUES = {"XPlacement": (0x1, "XPlaDevice", 0x10), "XAdvance": (0x4, "XAdvDevice", 0x40)}
_FORMATS = ("ValueFormat", "ValueFormat1", "ValueFormat2")
_WITH_DELTAS, _GDEF_WITH_DELTAS = 3, 0x10003


def vary_positions(masters: Sequence[TTFont], model: VariationModel) -> None:
    """Gives the first master's GPOS and GDEF the deltas that lead to the others'."""
    store, font = OnlineVarStoreBuilder(["wght"]), masters[0]
    store.setModel(model)

    def vary(records: Sequence[Any], field: str, device: str) -> bool:
        values = [getattr(record, field, 0) for record in records]
        if varies := len(set(values)) > 1:
            setattr(records[0], device, buildVarDevTable(store.storeMasters(values)[1]))
        return varies

    for subtables in zip(*map(_subtables, masters), strict=True):
        varied = set()
        for records in zip(*map(values_of, subtables), strict=True):
            for field, (_, device, _) in _VALUES.items() if records[0] else ():
                if vary(records, field, device):
                    varied.add(field)
        for name in set(_FORMATS) & vars(subtables[0]).keys():
            for own, _, deltas in map(_VALUES.__getitem__, varied):
                flags = getattr(subtables[0], name)
                setattr(subtables[0], name, flags | deltas * bool(flags & own))
        for named in zip(*map(anchors_of, subtables), strict=True):
            anchors = [anchor for _, anchor in named]
            anchors[0].XDeviceTable = anchors[0].YDeviceTable = None
            moves = [vary(anchors, f"{way}Coordinate", f"{way}DeviceTable") for way in "XY"]
            anchors[0].Format = _WITH_DELTAS if any(moves) else 1
    for carets in zip(*map(_carets, masters), strict=True):
        if hasattr(carets[0], "Coordinate") and vary(carets, "Coordinate", "DeviceTable"):
            carets[0].Format = _WITH_DELTAS
    if deltas := store.finish():
        _keep(font, deltas)


def read_anchors(font: TTFont) -> dict[str, set[tuple[int, int]]]:
    found: dict[str, set[tuple[int, int]]] = {}
    for subtable in _subtables(font):
        for name, anchor in anchors_of(subtable):
            found.setdefault(name, set()).add((anchor.XCoordinate, anchor.YCoordinate))
    return found


def _subtables(font: TTFont) -> Iterator[Any]:
    lookups = font["GPOS"].table.LookupList if "GPOS" in font else None
    for lookup in lookups.Lookup if lookups else ():
        yield from (getattr(subtable, "ExtSubTable", subtable) for subtable in lookup.SubTable)


def _carets(font: TTFont) -> Iterator[Any]:
    carets = font["GDEF"].table.LigCaretList if "GDEF" in font else None
    for ligature in carets.LigGlyph if carets else ():
        yield from ligature.CaretValue


def _keep(font: TTFont, store: Any) -> None:
    if "GDEF" not in font:
        font["GDEF"] = newTable("GDEF")
        table = font["GDEF"].table = otTables.GDEF()
        table.GlyphClassDef = table.AttachList = table.LigCaretList = None
        table.MarkAttachClassDef = None
    table = font["GDEF"].table
    table.MarkGlyphSetsDef = getattr(table, "MarkGlyphSetsDef", None)
    table.Version, table.VarStore = _GDEF_WITH_DELTAS, store
