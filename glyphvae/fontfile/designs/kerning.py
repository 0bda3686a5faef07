"""Kerning as a UFO holds it: named groups, and pairs of groups or glyphs."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from glyphvae.finishing.kerning import Kerning
from glyphvae.finishing.kerning_groups import keys_of
from glyphvae.fontfile.layout.pairs import Values, pairs_of

FIRST, SECOND = "public.kern1.", "public.kern2."


class Entries(NamedTuple):
    groups: dict[str, list[str]]
    pairs: Values


def entries(
    kerning: Kerning, own_groups: Mapping[str, Sequence[str]], ungrouped: Container[str] = ()
) -> Entries:
    """What a source with its `own_groups` gains. Neither they nor `ungrouped` glyphs change.

    A pair in which neither side is in a new group is the source's own affair, and is left out.
    """
    groups: dict[str, list[str]] = {}
    firsts, seconds = (
        _units(kerning.glyphs, keys.tolist(), prefix, own_groups, ungrouped, groups)
        for keys, prefix in ((kerning.firsts, FIRST), (kerning.seconds, SECOND))
    )
    listed = pairs_of(
        kerning._replace(firsts=keys_of(firsts.values()), seconds=keys_of(seconds.values()))
    )
    pairs = {}
    for values, first_is_group, second_is_group in (
        (listed.group_group, True, True),
        (listed.group_glyph, True, False),
        (listed.glyph_group, False, True),
        (listed.glyph_glyph, False, False),
    ):
        for (a, b), value in values.items():
            if firsts[a] in groups or seconds[b] in groups:
                pair = firsts[a] if first_is_group else a, seconds[b] if second_is_group else b
                pairs[pair] = value
    return Entries(groups, pairs)


def older_name(name: str) -> str:
    """What UFO 2 and the Glyphs app call a group. A glyph's name stays."""
    return name.replace(FIRST, "@MMK_L_").replace(SECOND, "@MMK_R_")


def _units(
    glyphs: Sequence[str],
    keys: list[int],
    prefix: str,
    own_groups: Mapping[str, Sequence[str]],
    ungrouped: Container[str],
    groups: dict[str, list[str]],
) -> dict[str, str]:
    """The name that each glyph is kerned by on one side. New groups are put in `groups`."""
    own = {
        glyph: n for n, members in own_groups.items() if n.startswith(prefix) for glyph in members
    }
    units, names = {}, dict[int, str]()
    for glyph, key in zip(glyphs, keys, strict=True):
        if glyph in own or glyph in ungrouped:
            units[glyph] = own.get(glyph, glyph)
            continue
        name = names.get(key, prefix + glyph)
        while name in own_groups:
            name += ".made"
        units[glyph] = names[key] = name
        groups.setdefault(name, []).append(glyph)
    return units
