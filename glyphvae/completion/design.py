"""What a user asks for, beyond the source."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from glyphvae.completion.controls import UNCHANGED, Controls
from glyphvae.completion.picks import Pick
from glyphvae.sources.source import Source


@dataclass(frozen=True)
class Design:
    """The default keeps the source's letters exactly, and gives the others their safest forms.

    Attributes:
        other, blend: A second font, and how far to go towards it, from 0 to 1.
        variants: For some characters, a design that was picked, or which other one, from 1.
        seed: Samples another plausible design of the whole font.
        scripts: Those to draw beside Latin and the ones that the source has begun.
        languages: Codes or names. They take the place of the usual characters beyond code page
            1252, unless "default" is among them.
        characters: More beside the languages' or, without any, all that the font is to have.
        oblique: Whether a slant only leans the letters, where it would make a serif face cursive.
    """

    controls: Controls = UNCHANGED
    other: Source | None = None
    blend: float = 0
    variants: Mapping[str, int | Pick] = field(default_factory=dict)
    seed: int | None = None
    scripts: tuple[str, ...] = ()
    oblique: bool = False
    languages: tuple[str, ...] = ()
    characters: str = ""

    @property
    def redraws(self) -> bool:
        """Whether the given letters must change too, for the font to stay uniform."""
        return self.other is not None or self.controls != UNCHANGED
