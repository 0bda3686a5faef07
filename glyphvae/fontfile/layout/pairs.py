"""Kerning as the lists that fonts and sources hold: groups, their values, and exceptions."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from glyphvae.finishing.kerning import Kerning
from glyphvae.finishing.kerning_groups import keys_of

Groups = dict[str, tuple[str, ...]]
Values = dict[tuple[str, str], int]


class Pairs(NamedTuple):
    """Groups go by the names of their keys. Of the four lists, a later one overrides an earlier."""

    firsts: Groups
    seconds: Groups
    group_group: Values
    group_glyph: Values
    glyph_group: Values
    glyph_glyph: Values


def pairs_of(kerning: Kerning) -> Pairs:
    names, firsts, seconds, planned, values = kerning
    places = np.arange(len(names))
    first_keys, second_keys = (firsts == places)[:, None], seconds == places
    by_first, by_second = planned[:, seconds], planned[firsts]
    by_groups = by_first[firsts]
    expected = np.where(by_first != by_groups, by_first, by_second)
    lists = (
        _listed(names, planned, first_keys & second_keys & (planned != 0)),
        _listed(names, planned, first_keys & (planned != by_groups)),
        _listed(names, planned, second_keys & (planned != by_groups)),
        _listed(names, values, values != expected),
    )
    return Pairs(_members(names, firsts), _members(names, seconds), *lists)


def exceptions(kerning: Kerning) -> Values:
    """Every pair of glyphs that differs from its groups."""
    by_groups = kerning.planned[np.ix_(kerning.firsts, kerning.seconds)]
    return _listed(kerning.glyphs, kerning.values, kerning.values != by_groups)


def beyond_own(kerning: Kerning, own: np.ndarray, added: Container[str]) -> Kerning:
    """What is to be added to a font's `own` kerning. Its own glyphs get groups to themselves."""
    is_added = np.array([name in added for name in kerning.glyphs])
    firsts, seconds = (
        keys_of(zip(keys.tolist(), is_added, strict=True))
        for keys in (kerning.firsts, kerning.seconds)
    )
    by_groups = kerning.planned[np.ix_(kerning.firsts, kerning.seconds)]
    planned = np.where(is_added[:, None] | is_added, by_groups - own, 0)
    return Kerning(kerning.glyphs, firsts, seconds, planned, kerning.values - own)


def among(kerning: Kerning, names: Sequence[str], values: np.ndarray) -> Kerning:
    """With a font's further glyphs. `names` begins with the kerning's, and `values` has all."""
    count, planned = len(kerning.glyphs), values.copy()
    planned[:count, :count] = kerning.planned
    firsts, seconds = (
        keys_of(
            (keys[at], row[count:].tobytes()) if at < count else row.tobytes()
            for at, row in enumerate(rows)
        )
        for keys, rows in ((kerning.firsts, values), (kerning.seconds, values.T))
    )
    return Kerning(names, firsts, seconds, planned, values)


def by_name(
    kerning: Kerning, names: Mapping[str, str], alternates: Mapping[str, Sequence[str]]
) -> Kerning:
    """From characters to glyph names. A letter's alternates join its groups."""
    places: dict[str, int] = {}
    for place, char in enumerate(kerning.glyphs):
        places.setdefault(names[char], place)
    others = {other: at for name, at in places.items() for other in alternates.get(name, ())}
    return kerning.taken(places | others)


def _members(names: Sequence[str], keys: np.ndarray) -> Groups:
    groups: dict[str, list[str]] = {}
    for name, key in zip(names, keys.tolist(), strict=True):
        groups.setdefault(names[key], []).append(name)
    return {key: tuple(members) for key, members in groups.items()}


def _listed(names: Sequence[str], values: np.ndarray, chosen: np.ndarray) -> Values:
    cells = zip(np.argwhere(chosen).tolist(), values[chosen].tolist(), strict=True)
    return {(names[i], names[j]): value for (i, j), value in cells}
