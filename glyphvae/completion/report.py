"""Lines that tell the user which languages a font sets, and what it lacks."""

import unicodedata
from collections.abc import Sequence

_LANGUAGES_SHOWN, _CHARACTERS_SHOWN = 10, 40


def languages_line(names: Sequence[str], asked: Sequence[str]) -> str:
    """The `asked` ones come first, and are all shown."""
    first = [name for name in asked if name in names]
    shown = list(dict.fromkeys([*first, *names]))[: max(_LANGUAGES_SHOWN, len(first))]
    if not shown:
        return "Sets no whole language. Add --languages=default for the usual characters."
    count = f"{len(names)} language{'s' * (len(names) > 1)}"
    return f"Sets {count}: {_listed(shown, len(names))}"


def missing_lines(missing: str, unset: Sequence[str]) -> list[str]:
    """`unset` are the asked-for languages that need some of the `missing` characters."""
    if not missing:
        return []
    line = f"Could not make {_listed([*map(_spelled, missing[:_CHARACTERS_SHOWN])], len(missing))}."
    return [line + (f" So the font does not set {', '.join(unset)}." if unset else "")]


def _listed(shown: Sequence[str], count: int) -> str:
    return ", ".join(shown) + (f" and {count - len(shown)} more" if count > len(shown) else "")


def _spelled(char: str) -> str:
    code, kind = f"U+{ord(char):04X}", unicodedata.category(char)[0]
    return code if kind in "CZ" else f"{'◌' * (kind == 'M')}{char} ({code})"
