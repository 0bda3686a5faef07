"""Kerning as designers keep it: values between groups, and exceptions where ink would touch."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from glyphvae.finishing.kerning_groups import grouped, importance, key_order, keys_of, kind_of
from glyphvae.finishing.pair_gaps import CLEARANCE, Gaps, kernable, measure_gaps, rounded
from glyphvae.finishing.style import Style
from glyphvae.finishing.typeface import Typeface
from glyphvae.glyphs.outline import Addition, Outline

_UNKERNED = "_|\\^`~´¨¸ˆ˚˜ˇ¯˙˝˘˛΄΅"
_SLACK = 0.4 * CLEARANCE  # A group's value may take this much of a pair's clearance.
_ACCENT_ROOM = 1.5 * CLEARANCE  # An accent looks crowded sooner than a letter does.
_MOST_CLASHES = 0.15  # The share of its partners that an accent may need exceptions with.
_FEW_GIVEN = 26


class Kerning(NamedTuple):
    """Matrices are of first × second glyph, in font units.

    Attributes:
        glyphs: Characters or glyph names.
        firsts: For each glyph, the place of its group's key when it comes first in a pair. A key
            comes before the rest of its group.
        seconds: The same when it comes second.
        planned: What a pair has by its groups. Beside a key, a glyph that differs from its own
            group is an exception with all of that key's group.
        values: What a pair has in the end.
    """

    glyphs: Sequence[str]
    firsts: np.ndarray
    seconds: np.ndarray
    planned: np.ndarray
    values: np.ndarray

    @classmethod
    def exact(cls, glyphs: Sequence[str], values: np.ndarray) -> "Kerning":
        """Groups the glyphs whose values are all equal."""
        firsts, seconds = (keys_of(row.tobytes() for row in rows) for rows in (values, values.T))
        return cls(glyphs, firsts, seconds, values, values)

    def taken(self, places: Mapping[str, int]) -> "Kerning":
        """For other glyphs, each of which is kerned as the one at its place."""
        at = list(places.values())
        firsts, seconds = keys_of(self.firsts[at].tolist()), keys_of(self.seconds[at].tolist())
        pairs = np.ix_(at, at)
        return Kerning(list(places), firsts, seconds, self.planned[pairs], self.values[pairs])


def is_kerned(char: str) -> bool:
    """Letters, digits and punctuation are; mathematics, currencies and bare accents are not."""
    return unicodedata.category(char)[0] in "LNP" and char not in _UNKERNED


def kerned_characters(typeface: Typeface) -> list[str]:
    """Those that take part, if any kerning is to be added."""
    chars = typeface.outlines if typeface.added and not typeface.style.pitch else ()
    return sorted(filter(is_kerned, chars), key=key_order)


def kern(
    typeface: Typeface, own: np.ndarray, alternates: Mapping[str, Sequence[Outline]]
) -> Kerning:
    """All the font's kerning, of which the source has its `own`, over `kerned_characters`.

    Pairs of given glyphs, and pairs that the source kerns, stay as they are.
    """
    chars, style = kerned_characters(typeface), typeface.style
    index, copies = {char: i for i, char in enumerate(chars)}, _copies(typeface, chars)
    whole = {char: Addition(outline) for char, outline in typeface.outlines.items()}
    gaps = measure_gaps(chars, whole | typeface.additions, style, alternates)
    allowed, added = kernable(chars, style), set(typeface.added)
    bases = np.array([_base(char, index) for char in chars])
    is_given = np.array([char not in added for char in chars])
    firsts, seconds, leads = _groups(chars, bases, gaps, allowed, style)

    # An accented letter is kerned as the given one under it, and so is a look-alike.
    origins = np.where(is_given, np.arange(len(chars)), bases)
    if own.any():
        repeated = np.array([index[copies.get(char, char)] for char in chars])
        origins = repeated[origins]
    theirs, is_heir = own[np.ix_(origins, origins)], is_given[origins]
    inherited = np.zeros_like(allowed)
    if own.any() or is_given.sum() > _FEW_GIVEN:
        inherited = np.outer(is_heir, is_heir) | (theirs != 0)
        firsts, seconds = (
            keys_of(zip(keys.tolist(), is_heir, (row.tobytes() for row in rows), strict=True))
            for keys, rows in ((firsts, theirs), (seconds, theirs.T))
        )

    tightest = _with_room_for_accents(gaps, bases, style)
    between = _between_groups(gaps.wanted, tightest, firsts, seconds, leads, style)
    between = np.where(inherited, theirs, between) * allowed
    # What the designer let touch may go on touching.
    of_origins = tightest[np.ix_(origins, origins)]
    tightest -= inherited * np.maximum(of_origins - theirs, 0)
    is_settled = np.outer(is_given, is_given) | (own != 0)
    tightest[is_settled | ~allowed] = -np.inf
    planned, values = _with_exceptions(between, tightest, firsts, seconds, style)
    return Kerning(chars, firsts, seconds, planned, np.where(is_settled, own, values))


def _copies(typeface: Typeface, chars: Sequence[str]) -> dict[str, str]:
    """The glyph that each added look-alike repeats."""
    copies, kerned = {}, set(chars)
    for char in kerned & typeface.additions.keys():
        outline, parts = typeface.additions[char][:2]
        part = parts[0][0] if len(parts) == 1 and not any(parts[0][1:]) else ""
        if part in kerned and outline.advance == typeface.outlines[part].advance:
            copies[char] = part
    return {char: part for char, part in copies.items() if part not in copies}


def _base(char: str, index: Mapping[str, int]) -> int:
    base = unicodedata.normalize("NFD", char)[0]
    return index[base if base in index and kind_of(base) == kind_of(char) else char]


def _groups(
    chars: Sequence[str], bases: np.ndarray, gaps: Gaps, allowed: np.ndarray, style: Style
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The keys on each side, and how much each glyph's two sides count in their groups' values."""
    places, weights = np.arange(len(chars)), importance(chars)
    wanted, sides, leads = gaps.wanted * allowed, [], []
    for side, turned in ((1, np.asarray), (0, np.transpose)):
        rows, partners = turned(wanted), turned(allowed) * weights * (bases == places)
        # The side of ï or ď is no longer that of the letter under its accent.
        clashes = turned(gaps.tightest) > rows[bases] + _SLACK * style.cap_height
        stands_out = (clashes * partners).sum(axis=1) > _MOST_CLASHES * partners.sum(axis=1)
        leaders = np.where(stands_out, places, bases)
        shapes = (each / style.cap_height for each in (rows, gaps.hollows[:, side]))
        sides.append(keys_of(grouped(chars, leaders, *shapes).tolist()))
        leads.append(weights * np.where(leaders == places, 1, 1e-6))
    return sides[0], sides[1], np.array(leads)


def _with_room_for_accents(gaps: Gaps, bases: np.ndarray, style: Style) -> np.ndarray:
    """Nobody chose to let an accent graze its neighbour, as a serif may."""
    by_accent = gaps.clear > gaps.clear[np.ix_(bases, bases)] + 1
    roomy = np.minimum(gaps.clear + _ACCENT_ROOM * style.cap_height, 0)
    touches = gaps.clear > CLEARANCE * style.cap_height
    wanted = np.maximum(gaps.tightest, np.where(touches, gaps.clear, roomy))
    return np.where(by_accent, wanted, gaps.tightest)


def _between_groups(
    wanted: np.ndarray,
    tightest: np.ndarray,
    firsts: np.ndarray,
    seconds: np.ndarray,
    leads: np.ndarray,
    style: Style,
) -> np.ndarray:
    """For each pair, the mean of what its groups' members want, if the two keys can take that."""
    means, groups = wanted, []
    for keys, weights in zip((firsts, seconds), leads, strict=True):
        order = np.argsort(keys, kind="stable")
        own_keys, starts = np.unique(keys[order], return_index=True)
        sums = np.add.reduceat(means[order] * weights[order, None], starts)
        means = (sums / np.add.reduceat(weights[order], starts)[:, None]).T
        groups.append(own_keys)
    values = _relieved(rounded(means, style), tightest[np.ix_(*groups)], style)
    return values[np.ix_(groups[0].searchsorted(firsts), groups[1].searchsorted(seconds))]


def _with_exceptions(
    between: np.ndarray, tightest: np.ndarray, firsts: np.ndarray, seconds: np.ndarray, style: Style
) -> tuple[np.ndarray, np.ndarray]:
    """A glyph that touches a key is parted from all its group; then single pairs are."""
    alone = _relieved(between, tightest, style)
    by_first = alone[:, seconds]
    planned = np.where(by_first != between, by_first, alone[firsts])
    return planned, _relieved(planned, tightest, style)


def _relieved(values: np.ndarray, tightest: np.ndarray, style: Style) -> np.ndarray:
    values, touching = values.copy(), values < tightest - _SLACK * style.cap_height
    values[touching] = rounded(tightest[touching], style, up=True)
    return values
