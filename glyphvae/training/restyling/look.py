"""How one training font is changed."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from glyphvae.training.restyling.effects import Effect, random_effect


@dataclass(frozen=True)
class Look:
    """The default changes nothing.

    Attributes:
        wider, lean: A factor on widths, and an added slant as a tangent.
        shake: How far each letter wanders, as a hand's do, from 0 to 1.
        grown: The radius of a pen that is run round the outline.
        nib_angle, nib_thinness: That pen's direction, and its width across over its width along.
        lifted: Whether letters that grew stand on the baseline again.
    """

    wider: float = 1
    lean: float = 0
    shake: float = 0
    grown: float = 0
    nib_angle: float = 0
    nib_thinness: float = 1
    effect: Effect = field(default_factory=Effect)
    lifted: bool = True

    @classmethod
    def random(cls, rng: np.random.Generator, half_stroke: float) -> Self:
        def sometimes(share: float, value: float) -> float:
            return value if rng.random() < share else 0

        grown, has_effect = sometimes(0.2, random_growth(rng, half_stroke)), rng.random() < 0.19
        nib = bool(grown) and half_stroke < 0.045 and not has_effect and rng.random() < 0.5
        return cls(
            wider=random_width(rng) if rng.random() < 0.75 else 1,
            lean=sometimes(0.17, rng.uniform(0.04, 0.26)) - sometimes(0.06, rng.uniform(0, 0.18)),
            shake=sometimes(0.11, rng.uniform(0.3, 1)),
            grown=grown * (1.4 if nib else 1),
            nib_angle=1.7 * rng.random() ** 2 if nib else 0,
            nib_thinness=rng.uniform(0.12, 0.6) if nib else 1,
            effect=random_effect(rng, half_stroke + grown) if has_effect else Effect(),
            lifted=rng.random() < 0.85,
        )


def random_width(rng: np.random.Generator) -> float:
    return float(np.exp(rng.uniform(-0.25, 0.25) + rng.uniform(-0.1, 0.1)))


def random_growth(rng: np.random.Generator, half_stroke: float) -> float:
    """No more than the counters have room for."""
    return 0.55 * rng.uniform(0.1, 1) * min(max(0.1 - half_stroke, 0.004), 0.1)
