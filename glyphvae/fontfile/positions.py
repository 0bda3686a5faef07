"""Moving what a font's layout tables say of places: kerning, anchors and carets."""

from collections.abc import Callable, Iterator
from typing import Any

from fontTools.ttLib import TTFont
from fontTools.ttLib.tables import otTables

# From a glyph's name and a point on it, to where that point has gone.
Follow = Callable[[str, tuple[float, float]], tuple[float, float]]

# Each coverage of glyphs with anchors, the array that goes with it, and that array's records.
_ANCHORED = (
    ("MarkCoverage", "MarkArray", "MarkRecord"),
    ("BaseCoverage", "BaseArray", "BaseRecord"),
    ("LigatureCoverage", "LigatureArray", "LigatureAttach"),
    ("Mark1Coverage", "Mark1Array", "MarkRecord"),
    ("Mark2Coverage", "Mark2Array", "Mark2Record"),
)
_LEAST_WIDENING = 0.005


def move_positions(font: TTFont, follow: Follow, widening: float) -> None:
    """For a font whose glyphs have changed, and grown wider by the factor `widening`."""
    scales = abs(widening - 1) > _LEAST_WIDENING
    lookups = font["GPOS"].table.LookupList if "GPOS" in font else None
    for lookup in lookups.Lookup if lookups else ():
        for subtable in lookup.SubTable:
            subtable = getattr(subtable, "ExtSubTable", subtable)
            for name, anchor in anchors_of(subtable):
                x, y = follow(name, (anchor.XCoordinate, anchor.YCoordinate))
                # The other formats refer to hinted points and pixel sizes.
                anchor.Format, anchor.XCoordinate, anchor.YCoordinate = 1, round(x), round(y)
            for record in filter(None, values_of(subtable)) if scales else ():
                for field in {"XAdvance", "XPlacement"} & vars(record).keys():
                    setattr(record, field, round(widening * getattr(record, field)))
    for table in font["kern"].kernTables if "kern" in font and scales else ():
        if table.format == 0:
            table.kernTable = {pair: round(widening * v) for pair, v in table.kernTable.items()}
    if "GDEF" in font:
        _move_carets(font, follow)
    if "MATH" in font:
        _move_accent_seats(font, follow)


def _move_accent_seats(font: TTFont, follow: Follow) -> None:
    info, height = font["MATH"].table.MathGlyphInfo, 0.6 * font["head"].unitsPerEm
    if seats := info and info.MathTopAccentAttachment:
        for name, seat in zip(
            seats.TopAccentCoverage.glyphs, seats.TopAccentAttachment, strict=False
        ):
            seat.Value = round(follow(name, (seat.Value, height))[0])


def anchors_of(subtable: Any) -> Iterator[tuple[str, Any]]:
    lists = [
        (getattr(subtable, coverage), getattr(getattr(subtable, array), records))
        for coverage, array, records in _ANCHORED
        if hasattr(subtable, coverage)
    ]
    if isinstance(subtable, otTables.CursivePos):
        lists.append((subtable.Coverage, subtable.EntryExitRecord))
    for coverage, records in lists:
        for name, record in zip(coverage.glyphs, records, strict=False):
            yield from ((name, anchor) for anchor in _anchors_within(record))


def _anchors_within(table: Any) -> Iterator[Any]:
    if isinstance(table, otTables.Anchor):
        yield table
    else:
        for entry in table.iterSubTables():
            yield from _anchors_within(entry.value)


def values_of(subtable: Any) -> Iterator[Any]:
    if isinstance(subtable, otTables.SinglePos):
        yield from subtable.Value if subtable.Format == 2 else [subtable.Value]
    elif isinstance(subtable, otTables.PairPos):
        if subtable.Format == 1:
            rows = (pairs.PairValueRecord for pairs in subtable.PairSet)
        else:
            rows = (row.Class2Record for row in subtable.Class1Record)
        for row in rows:
            for pair in row:
                yield from (getattr(pair, "Value1", None), getattr(pair, "Value2", None))


def _move_carets(font: TTFont, follow: Follow) -> None:
    table, height = font["GDEF"].table, font["head"].unitsPerEm / 4
    table.AttachList = None  # A cache of hinted points.
    if carets := table.LigCaretList:
        for name, ligature in zip(carets.Coverage.glyphs, carets.LigGlyph, strict=False):
            for i, caret in enumerate(ligature.CaretValue, 1):
                if caret.Format == 2:
                    x = font["hmtx"][name][0] * i / (len(ligature.CaretValue) + 1)
                else:
                    x = follow(name, (caret.Coordinate, height))[0]
                caret.Format, caret.Coordinate = 1, round(x)
