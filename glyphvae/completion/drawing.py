"""Asks a generator for glyphs: plans their boxes, aligns those, draws into them and mends."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from glyphvae import progress
from glyphvae.completion.controls import UNCHANGED, Controls
from glyphvae.completion.generator import Generator
from glyphvae.completion.picks import Pick
from glyphvae.completion.styling import planned
from glyphvae.finishing.harmonise import harmonise
from glyphvae.finishing.mending.mend import mend
from glyphvae.glyphs.glyph import Field, Glyph, Metrics, as_glyph
from glyphvae.model.styles import Planned, Style

_NARROW_AND_WIDE = "im"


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
        variants: Mapping[str, int | Pick],
        on_glyph: Callable[[], object] = lambda: None,
    ) -> dict[str, Glyph | Field]:
        """`variants` names the characters that take another design, and which."""
        # A few wanted letters may be equally wide, and so pass for a monospaced font's.
        unlike = [c for c in _NARROW_AND_WIDE if c in self.generator.charset and c not in given]
        usual = self._planned("".join(dict.fromkeys([*wanted, *unlike])), 0)

        def drawn(
            chars: str, choice: int | Pick, drawer: Drawer = self
        ) -> dict[str, Glyph | Field]:
            if not chars:
                return {}
            is_usual = drawer is self and not choice
            plans = usual if is_usual else usual | drawer._planned(chars, choice)
            boxes = harmonise(self.guides, {char: plan.box for char, plan in plans.items()})
            aligned = {char: plans[char]._replace(box=boxes[char]) for char in chars}
            made = {}
            glyphs = self.generator.draw(drawer.style, aligned)
            for char, glyph in progress.counted(glyphs, total=len(aligned)):
                made[char] = glyph
                if is_usual:
                    on_glyph()
            return made

        def simplified(chars: str, share: float) -> dict[str, Glyph]:
            plainer = replace(self, style=self.generator.simplified(self.style, share))
            return _rasters(drawn(chars, 0, plainer))

        made = _mended(given, drawn(wanted, 0), lambda *which: _rasters(drawn(*which)), simplified)
        for variant in set(variants.values()):
            chars = "".join(char for char in wanted if variants.get(char) == variant)
            # It may be repaired, but no other form may stand in for it.
            made |= _mended(given, drawn(chars, variant))
        return made

    def _planned(self, chars: str, choice: int | Pick) -> dict[str, Planned]:
        return planned(self.generator, self.style, chars, self.controls, self.corrections, choice)


def _mended(
    given: Mapping[str, Glyph], made: Mapping[str, Glyph | Field], *stand_ins: Callable
) -> dict[str, Glyph | Field]:
    rasters = _rasters(made)
    mended = mend(given, rasters, *stand_ins)
    return {char: made[char] if glyph is rasters[char] else glyph for char, glyph in mended.items()}


def _rasters(made: Mapping[str, Glyph | Field]) -> dict[str, Glyph]:
    return {char: as_glyph(drawn) for char, drawn in made.items()}
