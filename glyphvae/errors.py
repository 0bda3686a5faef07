"""The one exception that is the user's to act on."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL import Image


class InputError(ValueError):
    """Bad input. The message is one line that names the file or setting and the cause."""


class Mismatch(InputError):
    """A picture's ink could not be matched to its text. `proof` shows the best attempt."""

    proof: "Image.Image"


def brief(error: Exception) -> str:
    """A library's exception, short enough for the end of an InputError's line."""
    return " ".join(str(error).split())[:120] or type(error).__name__
