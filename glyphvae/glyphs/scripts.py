"""Which alphabet a character belongs to."""

from fontTools import unicodedata

LATIN, CYRILLIC, GREEK = "latin", "cyrillic", "greek"


def script_of(char: str) -> str | None:
    """Such as "latin", or None for the digits, signs and marks that all scripts share."""
    code = unicodedata.script(char)
    return None if code in ("Zyyy", "Zinh", "Zzzz") else unicodedata.script_name(code).lower()


# Letters that are drawn as another is. A model knows only that other one.
TWINS = dict(
    pair
    for letters, alike in (
        ("АВЕМНОРСТХЅІЈҮӘӀ", "ABEMHOPCTXSIJYƏI"),
        ("аеорсухѕіјһ", "aeopcyxsijh"),
        ("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEZHIKMNOPTYXo"),
    )
    for pair in zip(letters, alike, strict=True)
)


def with_twins(charset: str) -> str:
    """A model's characters, and the letters that it can see as one of them."""
    return charset + "".join(c for c, twin in TWINS.items() if twin in charset and c not in charset)
