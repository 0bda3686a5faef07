"""Sorting one side of each glyph into a few dozen groups."""

import unicodedata
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from glyphvae.glyphs.scripts import LATIN, script_of

# The glyphs that designers name groups after, the likeliest first.
_KEYS = "HOAVTYEUonvlh" + "НОАТУонатл" + "ΗΟΑΤΥοηαν" + ".-’(«0"
# Designers kern these apart, however alike they measure.
_APART = "HOAVTYonv" + "ТУ" + "ΤΥ"
# None stands for digits and punctuation.
_MOST_GROUPS, _MOST_IN_OTHER_SCRIPTS = {LATIN: 32, None: 16}, 24
_ALIKE = 0.012  # In cap heights, as a root mean square over a side's partners.
_SHAPE = 0.7  # Sides that kern alike but look different would puzzle whoever edits them.
_DIGIT, _RARE = 0.25, 0.05


def key_order(char: str) -> tuple[int, bool, bool, str]:
    """Sorts first the glyph that a group is named after."""
    place = _KEYS.index(char) if char in _KEYS else len(_KEYS)
    return place, unicodedata.normalize("NFD", char) != char, not char.isascii(), char


def importance(chars: Sequence[str]) -> np.ndarray:
    """How much each glyph counts: 1 for plain text's letters and punctuation, else less."""

    def is_plain(char: str) -> bool:
        if char.isascii():
            return char.isalpha() or char in ".,:;-'\"!?()/"
        return char in "‘’“”«»" or "А" <= char <= "я" or "Α" <= char <= "Ω" or "α" <= char <= "ω"

    return np.array([1 if is_plain(c) else _DIGIT if "0" <= c <= "9" else _RARE for c in chars])


def kind_of(char: str) -> tuple[str | None, bool, bool]:
    """No group mixes scripts, cases, digits and punctuation."""
    return script_of(char), char.islower(), char.isdecimal()


def keys_of(labels: Iterable[Hashable]) -> np.ndarray:
    """For each label, the place of the first that equals it."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(label, place) for place, label in enumerate(labels)], int)


def grouped(
    chars: Sequence[str], leaders: np.ndarray, kerning: np.ndarray, hollows: np.ndarray
) -> np.ndarray:
    """A label for each glyph, which is that of its leader: itself, or the letter under its accent.

    A row of `kerning` has a side's values with every glyph, and one of `hollows` its shape.
    """
    labels, weights = np.arange(len(chars)), importance(chars)
    leading = np.unique(leaders)
    scripts = np.array([script_of(char) for char in chars], object)
    kinds, is_shared = keys_of(map(kind_of, chars)), np.equal(scripts, np.array(None))
    for script in dict.fromkeys(scripts):
        members = leading[scripts[leading] == script]
        partners = leading[(scripts[leading] == script) | is_shared[leading] | (script is None)]
        shares = np.sqrt(weights[partners] / weights[partners].sum())
        shapes = _SHAPE * hollows[members] / np.sqrt(hollows.shape[1])
        points = np.hstack([kerning[np.ix_(members, partners)] * shares, shapes])
        most = _MOST_GROUPS.get(script, _MOST_IN_OTHER_SCRIPTS)
        is_apart = np.array([chars[member] in _APART for member in members])
        barred = (kinds[members, None] != kinds[members]) | np.outer(is_apart, is_apart)
        labels[members] = members[_clusters(points, weights[members], barred, most)]
    return labels[leaders]


def _clusters(points: np.ndarray, weights: np.ndarray, barred: np.ndarray, most: int) -> np.ndarray:
    """Merges the two clusters that add the least error (Ward's rule) until few and unlike."""
    squares = (points**2).sum(axis=1)
    distances = squares[:, None] + squares - 2 * np.einsum("ab,cb->ac", points, points)
    costs = distances * np.outer(weights, weights) / (weights[:, None] + weights)
    costs[barred | np.eye(len(points), dtype=bool)] = np.inf
    labels, weights = np.arange(len(points)), weights.copy()
    for count in range(len(points), 1, -1):
        a, b = divmod(int(costs.argmin()), len(points))
        if np.isinf(cost := costs[a, b]) or (count <= most and cost > _ALIKE**2 / 2):
            break
        total = weights + weights[a] + weights[b]
        merged = (weights + weights[a]) * costs[a] + (weights + weights[b]) * costs[b]
        costs[a] = costs[:, a] = (merged - weights * cost) / total
        costs[b] = costs[:, b] = np.inf
        weights[a] += weights[b]
        labels[labels == b] = a
    return labels
