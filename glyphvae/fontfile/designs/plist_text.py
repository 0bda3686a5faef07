"""Editing an OpenStep property list as text, so that all that is not edited stays to the byte.

No library writes a Glyphs file back as it was read: glyphsLib drops the keys that it does not know,
and a general parser cannot tell the code point 0041 from the number.
"""

import re
from collections.abc import Iterable

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|[{}();,]', re.DOTALL)


def _members(text: str) -> tuple[list[slice], int]:
    """Where each member of the outermost dictionary or array lies, and where that closes."""
    found, depth, start = [], 0, 0
    for token in _TOKEN.finditer(text):
        mark = token[0]
        if depth == 1 and mark in ";,})":
            member = text[start : token.start()]
            if size := len(member.strip()):
                first = token.start() - len(member.lstrip())
                found.append(slice(first, first + size))
            if mark in "})":
                return found, token.start()
            start = token.end()
        elif mark in "{(":
            depth += 1
            start = token.end() if depth == 1 else start
        elif mark in "})":
            depth -= 1
    raise ValueError("a bracket is not closed")


def items(array: str) -> list[str]:
    return [array[place] for place in _members(array)[0]]


def array_of(members: Iterable[str]) -> str:
    return "(\n" + ",\n".join(members) + "\n)"


def with_items(array: str, new: list[str]) -> str:
    """`new` has a text for each item, and then those to append."""
    places = _members(array)[0]
    if not places:
        return array_of(new)
    pieces: list[str] = []
    done = 0
    for place, item in zip(places, new, strict=False):
        pieces += array[done : place.start], item
        done = place.stop
    return "".join([*pieces, *(",\n" + item for item in new[len(places) :]), array[done:]])


def _key(entry: str) -> str:
    return entry.partition("=")[0].strip().strip('"')


def entries(dictionary: str) -> dict[str, str]:
    return {_key(entry): entry.partition("=")[2].strip() for entry in items(dictionary)}


def with_entry(dictionary: str, key: str, value: str | None) -> str:
    """Sets a key, in its alphabetical place if it is new, or with None removes it."""
    places, close = _members(dictionary)
    entry = "" if value is None else f"{key} = {value};\n"
    starts = [*(place.start for place in places), close]
    keys = [_key(dictionary[place]) for place in places]
    if (bare := key.strip('"')) in keys:
        at = keys.index(bare)
        if value is not None:
            return dictionary[: starts[at]] + entry[:-2] + dictionary[places[at].stop :]
        return dictionary[: starts[at]] + dictionary[starts[at + 1] :]
    start = starts[next((at for at, other in enumerate(keys) if other > key), -1)]
    return dictionary[:start] + entry + dictionary[start:]
