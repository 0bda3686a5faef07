"""The one exception that is the user's to act on."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL import Image


class InputError(ValueError):
    """Bad input. The message is one line that names the file or setting and the cause."""


class Mismatch(InputError):
    """A picture's ink could not be matched to its text. `proof` shows the best attempt."""

    proof: "Image.Image"


@contextmanager
def blaming(source: Path | None, problem: str = "damaged or unsupported font") -> Iterator[None]:
    """Font libraries decode on first use, and let their decoders' own exceptions through."""
    try:
        yield
    except Exception as error:
        if source is None or isinstance(error, InputError):
            raise
        raise InputError(f"{source}: {problem} ({brief(error)})") from error


def brief(error: Exception) -> str:
    """A library's exception, short enough for the end of an InputError's line."""
    return " ".join(str(error).split())[:120] or type(error).__name__
