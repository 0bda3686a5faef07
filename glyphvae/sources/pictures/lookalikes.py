"""Characters that no recogniser can tell apart by shape alone."""

from functools import cache

from glyphvae.glyphs.scripts import TWINS

# Their capitals differ from them only in size or place.
CASELESS = "cosuvwxzpćóśúýźçøöüšžòôõùû" + "вгжзийклмнптцчшщъыьэюяєґњљџ" + "κπφψχ"
_GROUPS = [
    *(char + char.upper() for char in CASELESS),
    *("oO0", "Il1|ı", "-–—_", ",’'", "‘'`", "´'", '"”“', ".,", ".·•", "iī"),
    *("вB", "кКKkκ", "мM", "нH", "тT", "ГΓ", "ПΠ", "ФΦфφ", "зЗ3", "Уy", "νv", "ρp", "υu", "χx"),
]
# What a recogniser of Latin and Greek makes of Cyrillic, printed and cursive.
_READ_AS = {
    "б": "6δ", "Б": "65E", "в": "Bb", "г": "rΓ", "д": "AgΔ", "ж": "xK", "з": "3", "и": "NuH",
    "й": "Nuü", "к": "Kk", "л": "nΛπ", "м": "Mm", "н": "H", "п": "nΠπ", "т": "Tm", "ф": "Φφ",
    "ц": "uU", "ч": "4y", "ш": "wW", "щ": "wW", "ъ": "b", "ы": "b", "ь": "b", "э": "3ə",
    "ю": "Io", "я": "R", "ё": "ëe",
}  # fmt: skip


@cache
def alike(char: str) -> str:
    """The character, and those with its shape."""
    same = char + TWINS.get(char, "")
    return same + "".join(group for group in _GROUPS if set(same) & set(group))


def stand_ins(char: str) -> str:
    """What the line recogniser may read for a character that it was not taught."""
    return _READ_AS.get(char) or _READ_AS.get(char.lower(), "")
