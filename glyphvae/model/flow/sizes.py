"""The layers' sizes at a preset's width."""

from typing import NamedTuple, Self

from glyphvae.presets import FlowPreset

TOKEN_HEADS, PLANNER_HEADS = 6, 4


class Sizes(NamedTuple):
    """Channels: of a token, of a style's vector, and of the 16 × 16 and 32 × 32 grids."""

    token: int
    style: int
    fine: int
    finest: int

    @classmethod
    def of(cls, preset: FlowPreset) -> Self:
        # Normalising fewer than four numbers would leave next to nothing of them.
        head, finest = (max(4, preset.channels(size)) for size in (64, 48))
        return cls(TOKEN_HEADS * head, PLANNER_HEADS * head, 2 * head, finest)
