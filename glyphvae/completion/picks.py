"""A user's choice of design for one glyph."""

import re
from typing import NamedTuple

from glyphvae.errors import InputError

_NAME = re.compile(r"f(\d\d?)w(\d{2,3})")
_WIDTHS = range(50, 201)


class Pick(NamedTuple):
    """One of the model's forms, and a percentage of the width that it would give that form.

    A form keeps its number in every style, whereas its rank among the likely ones changes.
    """

    form: int
    width: int = 100

    @property
    def name(self) -> str:
        return f"f{self.form}w{self.width}"

    @classmethod
    def named(cls, name: str) -> "Pick":
        if not (found := _NAME.fullmatch(name)) or int(found[2]) not in _WIDTHS:
            raise InputError(f"{name!r} is not one of the designs that were offered")
        return cls(int(found[1]), int(found[2]))
