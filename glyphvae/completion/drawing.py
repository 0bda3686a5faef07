"""Asks a generator for glyphs: plans their boxes, aligns those, draws into them and mends."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from glyphvae import progress
from glyphvae.completion.controls import UNCHANGED, Controls
from glyphvae.completion.generator import Generator
from glyphvae.completion.styling import widened
from glyphvae.finishing.harmonise import harmonise
from glyphvae.finishing.mending.mend import mend
from glyphvae.glyphs.glyph import Field, Glyph, Metrics, as_glyph
from glyphvae.model.precedents import corrected
from glyphvae.model.styles import Planned, Style


@dataclass(frozen=True)
class Drawer:
    """Draws in one style. `guides` are the given letters' boxes, which made ones line up with."""

    generator: Generator
    style: Style
    guides: Mapping[str, Metrics] = field(default_factory=dict)
    controls: Controls = UNCHANGED
    corrections: Mapping[str, np.ndarray] = field(default_factory=dict)

    def draw(
        self,
        wanted: str,
        given: Mapping[str, Glyph],
        variants: Mapping[str, int],
        on_glyph: Callable[[], object] = lambda: None,
    ) -> dict[str, Glyph | Field]:
        """`variants` names the characters that take another design, and which."""
        usual = self._planned(wanted, 0)

        def drawn(chars: str, choice: int) -> dict[str, Glyph | Field]:
            if not chars:
                return {}
            plans = usual | self._planned(chars, choice) if choice else usual
            boxes = harmonise(self.guides, {char: plan.box for char, plan in plans.items()})
            aligned = {char: plans[char]._replace(box=boxes[char]) for char in chars}
            made = {}
            glyphs = self.generator.draw(self.style, aligned)
            for char, glyph in progress.counted(glyphs, total=len(aligned)):
                made[char] = glyph
                if not choice:
                    on_glyph()
            return made

        made = drawn(wanted, 0)
        rasters = _rasters(made)
        mended = mend(given, rasters, lambda chars, choice: _rasters(drawn(chars, choice)))
        made |= {char: glyph for char, glyph in mended.items() if glyph is not rasters[char]}
        for variant in set(variants.values()):
            made |= drawn(
                "".join(char for char in wanted if variants.get(char) == variant), variant
            )
        return made

    def _planned(self, chars: str, choice: int) -> dict[str, Planned]:
        plans = self.generator.plan(self.style, chars, choice)
        for char, (box, form) in plans.items():
            if char in self.corrections:
                box = corrected(box, self.corrections[char])
            plans[char] = Planned(widened(box, self.controls), form)
        return plans


def _rasters(made: Mapping[str, Glyph | Field]) -> dict[str, Glyph]:
    return {char: as_glyph(drawn) for char, drawn in made.items()}
