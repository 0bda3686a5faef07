"""Whether a letter could as well be its other case, or a look-alike."""

import string

import numpy as np

from glyphvae.sources.pictures.doubts.peers import is_capital
from glyphvae.sources.pictures.lookalikes import CASELESS, alike
from glyphvae.sources.pictures.matching import Letter, Row
from glyphvae.sources.pictures.transcript import is_miscased


def doubt_of_identity(letter: Letter, row: Row, peers: list[Letter]) -> str:
    """What else a letter that was only read could be, if anything."""
    char = letter.char
    if char.lower() in CASELESS:
        capital = is_capital(letter, peers)
        if capital is None or capital != char.isupper():
            return f"could be {char.swapcase()}"
    if char in "Il1|O0":
        word = _word_of(letter, row)
        others = "".join(
            one.char for one in word if one.char not in "Il1|O0" and one.char.isalnum()
        )
        fits = {
            "l": others[1:].islower() and letter is not word[0],
            "I": len(others) > 1 and others.isupper() and others.isalpha(),
            "O": others.isalpha() and (others.isupper() or letter is word[0]),
            "1": others.isdigit(),
            "0": others.isdigit(),
        }
        if not fits.get(char):
            return f"could be {dict(zip('Il1|O0', 'lIll0O', strict=True))[char]}"
    is_everyday = char in string.ascii_letters + string.digits + ".,:;!?&()@%"
    is_accented = char.isalpha() and "À" <= char <= "ž" and char != "ī" and letter.shape > -1
    if not (is_everyday or is_accented):
        return "is unclear"
    return "" if char.isalnum() or len(peers) > 1 else "is unclear"


def letters_of_either_case(row: Row) -> list[Letter]:
    """In a row that was typed in the wrong case, those whose shapes do not give that away."""
    if not is_miscased([letter.token for letter in row.letters]):
        return []
    return [
        one for one in row.letters if one.char.isalpha() and one.char.swapcase() in alike(one.char)
    ]


def _word_of(letter: Letter, row: Row) -> list[Letter]:
    words = np.cumsum([one.token.starts_word for one in row.letters])
    own = next(word for one, word in zip(row.letters, words, strict=True) if one is letter)
    return [one for one, word in zip(row.letters, words, strict=True) if word == own]
