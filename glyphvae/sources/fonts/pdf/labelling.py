"""Which glyph is which character, from three accounts of which any may be missing or false."""

import functools
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

_LIGATURES = {unicodedata.normalize("NFKC", char): char for char in "ﬀﬁﬂﬃﬄ"}
# A glyph that serves several characters is often labelled with the rarest of them.
_USUAL = {"\xa0": " ", "\xad": "-", "\u2010": "-", "\u2011": "-", "\u037e": ";"}

Account = dict[int, set[str]]


class Labels(NamedTuple):
    """Pairs of a glyph and its text.

    Attributes:
        stated: By ToUnicode, which is meant for copying text, and so gives `a` for a small
            capital or even a capital.
        encoded: By the names in the PDF's encoding.
        own: By the font program.
        keeps_order: Whether glyphs' numbers are likely those of the whole font.
    """

    stated: list[tuple[int, str]]
    encoded: list[tuple[int, str]]
    own: list[tuple[int, str]]
    keeps_order: bool = False


def labelled(labels: Labels, has_ink: Callable[[int], bool]) -> dict[str, int]:
    """The glyph of each character that has ink, and of the space."""
    has_ink = functools.cache(has_ink)
    stated, encoded, own = (_account(pairs, has_ink) for pairs in labels[:3])
    vouched: dict[str, int] = {}
    for account in own, encoded:
        if _is_credible(account, stated):
            for glyph, chars in sorted(account.items()):
                if glyph not in stated or _agree(chars, stated[glyph]):
                    vouched = dict.fromkeys(chars - vouched.keys(), glyph) | vouched
    known = set(vouched.values())
    claims: dict[str, list[int]] = defaultdict(list)
    for glyph in sorted(stated.keys() - known):
        for char in stated[glyph]:
            claims[char].append(glyph)
    glyphs = {char: rivals[0] for char, rivals in claims.items()} | vouched
    variants = _variant_letters(glyphs, claims, vouched, labels.keeps_order)
    return {
        char: glyph for char, glyph in glyphs.items() if len(char) == 1 and char not in variants
    }


def _account(pairs: Iterable[tuple[int, str]], has_ink: Callable[[int], bool]) -> Account:
    account = defaultdict(set)
    for glyph, text in pairs:
        text = _USUAL.get(text) or _LIGATURES.get(text) or unicodedata.normalize("NFC", text)
        is_visible = text.isprintable() and text.strip() not in ("", "\ufffd")
        if (is_visible and has_ink(glyph)) or (text == " " and not has_ink(glyph)):
            account[glyph].add(text)
    return dict(account)


def _agree(first: set[str], second: set[str]) -> bool:
    """Case is no disagreement, and neither is one mark for another, as ' for ’."""
    if all(len(text) == 1 and not text.isalnum() for text in first | second):
        return True
    return bool(_folded(first) & _folded(second))


def _folded(texts: set[str]) -> set[str]:
    return {unicodedata.normalize("NFKC", text).casefold() for text in texts}


def _is_credible(account: Account, stated: Account) -> bool:
    """A subset that was numbered anew keeps names and maps that no longer mean anything."""
    shared = account.keys() & stated.keys()
    return 2 * sum(bool(_folded(account[g]) & _folded(stated[g])) for g in shared) >= len(shared)


def _variant_letters(
    glyphs: dict[str, int], claims: dict[str, list[int]], vouched: dict[str, int], keeps_order: bool
) -> set[str]:
    """Where letters come in two forms, those of which the PDF has the second form alone."""
    letters = {char: rivals for char, rivals in claims.items() if char.isalpha() and char.isascii()}
    seconds = {c: [g for g in rivals if g != glyphs[c]] for c, rivals in letters.items()}
    seconds = {char: rivals for char, rivals in seconds.items() if rivals and len(char) == 1}
    if len(seconds) < 2:
        return set()
    unvouched = letters.keys() - vouched.keys() - seconds.keys()
    if vouched.keys() >= seconds.keys():
        return unvouched

    def is_among_seconds(glyph: int) -> bool:
        to_second = min(abs(glyph - rival) for rivals in seconds.values() for rival in rivals)
        return to_second < min(abs(glyph - glyphs[char]) for char in seconds)

    return {char for char in unvouched if keeps_order and is_among_seconds(glyphs[char])}
