"""Saying what is wrong in one plain line, and which field of the request it is in."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from glyphvae.errors import InputError

# The library's messages are written for the command line.
_FOR_THE_PAGE = {
    " with --text": "",
    "give its --text": "type its text",
    "try a --crop": "try cropping it",
    "--keep takes letters as they are": "choose letters on the picture to keep them as they are",
    "give --name": "rename the font",
    " with --font": "",
    " that `glyphvae fonts` lists": "",
}
_NOUNS = {
    "source": "the upload",
    "other": "the font to blend with",
    "drawings": "the drawings",
    "characters": "the text",
    "extra": "the extra characters",
    "seed": "the seed",
    "name": "the name",
}
_PROBLEMS = {
    "missing": "is missing",
    "extra_forbidden": "is not a field that the studio knows",
    "too_short": "needs at least {min_length}",
    "too_long": "has more than the limit of {max_length:,}",
    "string_too_long": "is longer than the limit of {max_length:,} characters",
    "greater_than_equal": "must be {ge:g} or more",
    "less_than_equal": "must be {le:g} or less",
    "literal_error": "must be {expected}",
    "json_invalid": "is not JSON",
    "value_error": "is incomplete: {error}",
    "base64_decode": "is not base64",
}


class Refusal(InputError):
    """`details` go into the answer beside the message."""

    def __init__(self, message: str, status: int = 400, **details: Any) -> None:
        super().__init__(message)
        self.status, self.details = status, details


@contextmanager
def blamed_on(field: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(str(refusal), refusal.status, **refusal.details | {"field": field}) from None
    except InputError as error:
        raise Refusal(str(error), field=field) from error


def plain(message: str) -> str:
    for written, said in _FOR_THE_PAGE.items():
        message = message.replace(written, said)
    message = re.sub(r"(?<= )--(?=[a-z]{4})", "", message.encode(errors="replace").decode())
    return " ".join(message.splitlines())


def malformed(error: Mapping[str, Any]) -> Refusal:
    """From one of Pydantic's errors."""
    place = [str(step)[:40] for step in error["loc"][1:]] if error["type"] != "json_invalid" else []
    problem = _PROBLEMS.get(error["type"], "is not of the right kind")
    problem = problem.format(**error.get("ctx", {}))
    match place:
        case [_, char, "[key]"]:
            message = f"{char!r} is not one visible character"
        case ["drawings", char] if error["type"] == "too_long":
            message = f"the drawing of {char} {problem} strokes"
        case ["drawings", char, number, "points"] if error["type"] == "too_long":
            message = f"stroke {int(number) + 1} of {char} {problem} points"
        case ["drawings", char, number, *part]:
            message = f"{''.join(f'the {name} of ' for name in part[:1])}"
            message += f"stroke {int(number) + 1} of {char} {problem}"
        case [field] if error["type"] == "too_long":
            message = f"the request {problem} {field}"
        case [field]:
            message = f"{_NOUNS.get(field, field)} {problem}"
        case _:
            message = f"{'.'.join(place) or 'the request'} {problem}"
    field = ".".join(place[: 2 if place[:1] in (["drawings"], ["photos"]) else 1])
    return Refusal(message, 422, field=field or None)
