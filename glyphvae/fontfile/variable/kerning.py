"""Giving a master another font's kerning, in the pairs and classes that it has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables import otTables

from glyphvae.fontfile import gpos, original

# Beyond these lie the scripts that a restyled font's kerning is only scaled for.
_KERNED_ANEW = (("\x21", "\u052f"), ("\u1e00", "\u206f"))


def lacking(font: TTFont, target: TTFont, scale: float = 1) -> tuple[list[str], np.ndarray]:
    """Characters, and what each pair of them needs beyond `scale` times its kerning in `font`."""
    ours, theirs = original.characters(font), original.characters(target)
    shared = sorted(ours.keys() & theirs.keys())
    chars = [char for char in shared if any(low <= char <= high for low, high in _KERNED_ANEW)]
    wanted = gpos.read_kerning(target, [theirs[char] for char in chars])
    return chars, wanted - np.rint(scale * gpos.read_kerning(font, [ours[c] for c in chars]))


def typical(
    values: np.ndarray, rows: Sequence[Sequence[int]], columns: Sequence[Sequence[int]]
) -> np.ndarray:
    """One value for each block of some rows and some columns."""
    if not rows or not columns:
        return np.zeros((len(rows), len(columns)), int)
    by_row = np.array([np.median(values[row], axis=0) for row in rows])
    return np.rint([np.median(by_row[:, column], axis=1) for column in columns]).astype(int).T


def kern_like(font: TTFont, target: TTFont) -> None:
    """Changes values alone, so that the masters' tables can be merged."""
    chars, change = lacking(font, target)
    names = original.characters(font)
    index = {names[char]: i for i, char in enumerate(chars)}
    for lookup in gpos.kern_lookups(font):
        # Lookups add up, so a pair is changed in the first that holds it.
        served = np.zeros(change.shape, bool)
        for subtable in lookup.SubTable:
            subtable = getattr(subtable, "ExtSubTable", subtable)
            if isinstance(subtable, otTables.PairPos):
                cells = _pairs if subtable.Format == 1 else _classes
                for record, amount in cells(subtable, index, change, served):
                    if hasattr(getattr(record, "Value1", None), "XAdvance"):
                        record.Value1.XAdvance += amount
        change[served] = 0


def _pairs(
    subtable: Any, index: Mapping[str, int], change: np.ndarray, served: np.ndarray
) -> Iterator[tuple[Any, int]]:
    for first, pairs in zip(subtable.Coverage.glyphs, subtable.PairSet, strict=False):
        for record in pairs.PairValueRecord if first in index else ():
            if record.SecondGlyph in index:
                cell = index[first], index[record.SecondGlyph]
                served[cell] = True
                yield record, int(change[cell])


def _classes(
    subtable: Any, index: Mapping[str, int], change: np.ndarray, served: np.ndarray
) -> Iterator[tuple[Any, int]]:
    def members(glyphs: Iterable[str], classes: Mapping[str, int]) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for name in glyphs:
            if name in index:
                found.setdefault(classes.get(name, 0), []).append(index[name])
        return found

    rows = members(subtable.Coverage.glyphs, subtable.ClassDef1.classDefs)
    columns = members(subtable.ClassDef2.classDefs, subtable.ClassDef2.classDefs)
    amounts = typical(change, list(rows.values()), list(columns.values()))
    served[np.ix_(*([i for each in side.values() for i in each] for side in (rows, columns)))] = (
        True
    )
    firsts, seconds = list(rows), list(columns)
    for i, j in np.argwhere(amounts).tolist():
        yield subtable.Class1Record[firsts[i]].Class2Record[seconds[j]], int(amounts[i, j])
