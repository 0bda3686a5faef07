"""The weight axis: how far it runs, how thick each weight is, and what its instances are called."""

from typing import NamedTuple

import numpy as np

from glyphvae.fontfile.claims import Claims

LIGHT, REGULAR, BOLD = 300, 400, 700
# Each weight's stems, in percent of the Regular's.
_THICKNESS = {100: 32, 200: 50, 300: 72, 400: 100, 500: 119, 600: 141, 700: 165, 800: 190, 900: 215}


class Axis(NamedTuple):
    """From Light to Bold, and further if the font that has these `claims` lies beyond them.

    `bold` is how many times as thick as the Regular's stems the Bold's are.
    """

    claims: Claims
    bold: float = _THICKNESS[BOLD] / 100

    @property
    def default(self) -> int:
        return min(max(self.claims.weight, min(_THICKNESS)), max(_THICKNESS))

    @property
    def least(self) -> int:
        return min(self.default, LIGHT)

    @property
    def most(self) -> int:
        return max(self.default, BOLD)

    @property
    def ends(self) -> list[int]:
        """The weights that need a master beside the default."""
        return [weight for weight in (self.least, self.most) if weight != self.default]

    @property
    def instances(self) -> dict[int, str]:
        """Style names by weight. The default stands in for the round weight that it is nearest."""
        rounded = (w for w in _THICKNESS if self.least <= w <= self.most)
        others = {w: self.claims.at_weight(w).style for w in rounded if not self._is_default(w)}
        return dict(sorted((others | {self.default: self.claims.style}).items()))

    def _is_default(self, weight: int) -> bool:
        is_named_alike = self.claims.at_weight(weight).style == self.claims.style
        return weight == self.default or is_named_alike

    def factor(self, weight: int) -> float:
        """How many times as thick as the default's a weight's stems are."""
        return self.thickness(weight) / self.thickness(self.default)

    def thickness(self, weight: int) -> float:
        """In percent of the Regular's."""
        gain = float(np.interp(weight, list(_THICKNESS), list(_THICKNESS.values()))) - 100
        return round(
            100 + gain * (100 * (self.bold - 1) / (_THICKNESS[BOLD] - 100) if gain > 0 else 1), 2
        )


class End(NamedTuple):
    """Stems `factor` times the default's, and a static font of that weight if there is one.

    `reach` is above 1 if the static font has only part of the change.
    """

    factor: float
    static: bytes | None = None
    reach: float = 1
