"""All that completion, exploring and the studio know of a model."""

from collections.abc import Iterator, Mapping
from typing import Protocol

import numpy as np

from glyphvae.errors import InputError
from glyphvae.glyphs.glyph import Field, Glyph
from glyphvae.model import generators
from glyphvae.model.styles import Change, Planned, Style
from glyphvae.modelfile import ModelFile


class Generator(Protocol):
    """Infers styles, plans boxes and draws into them. A style is opaque, and never changes.

    Metrics come back in the unit that they were given in.

    Attributes:
        raster_size: The side of the rasters that it looks at.
        learned_changes: Whether it was trained on pairs of styles, so that `changed` works.
    """

    charset: str
    raster_size: int
    learned_changes: bool

    @property
    def knows_metrics(self) -> bool:
        """False after training on pictures alone."""

    def style_of(self, given: Mapping[str, Glyph]) -> Style:
        """Of many glyphs it may look at only the most telling."""

    def style_at(self, z: np.ndarray, units_per_em: float) -> Style:
        """The style of a latent, with no glyphs to look at."""

    def plan(self, style: Style, chars: str, choice: int = 0) -> dict[str, Planned]:
        """Each character's usual form and box or, for a `choice` of n, its nth other one."""

    def draw(
        self, style: Style, plans: Mapping[str, Planned]
    ) -> Iterator[tuple[str, Glyph | Field]]:
        """Fills each plan's box, as it now stands, with the style's stroke."""

    def varied(self, style: Style, seed: int) -> Style:
        """Another plausible design, the same one for the same seed."""

    def keeping_forms(self, style: Style, given: Mapping[str, Glyph]) -> Style:
        """The style in which given characters are drawn in their own forms, however unusual."""

    def in_forms(self, style: Style, forms: Mapping[str, int]) -> Style:
        """The style in which these characters take the forms of these numbers, from 0."""

    def changed(self, style: Style, change: Change) -> Style:
        """Bolder or more slanted, as a designer would make it."""

    def simplified(self, style: Style, share: float) -> Style:
        """That share of the latent, with no glyphs to look at. Its letters are plainer."""

    def mixed(self, first: Style, second: Style, share: float) -> Style:
        """`share` of the way between two styles that were inferred from the same characters."""

    def summary(self, style: Style) -> dict[str, np.ndarray]:
        """Vectors that describe a style whatever its characters, the latent `z` among them."""

    def shifted(self, style: Style, steps: Mapping[str, np.ndarray]) -> Style:
        """The style with a step added to parts of its `summary`."""


def for_setting_fonts(file: ModelFile) -> Generator:
    generator = generators.load(file)
    if not generator.knows_metrics:
        raise InputError(
            f"{file.path}: trained on pictures with no metrics, so it cannot set a font"
        )
    return generator
