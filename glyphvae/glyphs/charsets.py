"""Character sets. A character set is a string; a character's position in it is its id."""

import string
import unicodedata

from glyphvae.errors import InputError

MAX_CHARACTERS = 1000
MOST_OBSERVED = 32


def _span(first: str, last: str) -> str:
    codes = range(ord(first), ord(last) + 1)
    return "".join(chr(code) for code in codes if unicodedata.category(chr(code)) != "Cn")


ASCII = _span("!", "~")
CAPITALS = string.ascii_uppercase
LATIN = ASCII + "£¨´¸ÆØßæøıˆ˚˜–—‘’“”€"
# What the shipped model draws. Accented letters, and those that equal a Latin one, are composed.
WIDE = (
    ASCII
    + "£€¥¢₹₺₽§¶†•©®™°«»¡¿×±–—‘’“”ÆØŒÐÞŁẞƠƯŊƏßæøœðþđłıħŋơư´¨¸ˆ˚˜ˇ˘˙˝¯˛\u0309"
    + "БГДЖЗИЙКЛПУФЦЧШЩЪЫЬЭЮЯЄҐЂЋЉЊЏҒҚҢҰӨҺбвгджзийклмнптфцчшщъыьэюяєґђћљњџғқңүұө"
    + "ΓΔΘΛΞΠΣΦΨΩαβγδεζηθικλμνξπρςστυφχψω"
)
NAMED = {
    "wide": WIDE,
    "latin": LATIN,
    "ascii": ASCII,
    "capitals": CAPITALS,
    "digits": string.digits,
    "greek": _span("Α", "Ω") + _span("α", "ω"),
    "cyrillic": _span("Ѐ", "џ") + "Ґґ",
}


def choose(names: list[str], characters: str = "") -> str:
    """Joins named sets and literal characters, dropping repeats and white space."""
    for name in names:
        if name not in NAMED:
            raise InputError(f"unknown character set {name!r}; choose from {', '.join(NAMED)}")
    joined = "".join(NAMED[name] for name in names) + unicodedata.normalize("NFC", characters)
    charset = "".join(char for char in dict.fromkeys(joined) if not char.isspace())
    if not 2 <= len(charset) <= MAX_CHARACTERS:
        raise InputError(f"a character set has 2 to {MAX_CHARACTERS} members, not {len(charset)}")
    return charset


def most_telling(chars: str, most: int = MOST_OBSERVED) -> str:
    """Those to show a model: letters before digits before signs, evenly spread if too many."""
    chosen = ""
    for tier in (str.isalpha, str.isalnum, str.isprintable):
        pool = [char for char in chars if tier(char) and char not in chosen]
        count = min(len(pool), most - len(chosen))
        stride = (len(pool) - 1) / max(count - 1, 1)
        chosen += "".join(pool[round(pick * stride)] for pick in range(count))
    return chosen
