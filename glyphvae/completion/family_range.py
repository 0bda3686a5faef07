"""Keeping a family's styles apart when a control is near the end of its range."""

from collections.abc import Mapping
from dataclasses import replace

from glyphvae.completion.controls import RANGES, Controls

# Of the usual step to a bold or an italic. With less, the two would be hard to tell apart.
_LEAST_STEP = 0.6


def with_room(
    controls: Controls, changes: Mapping[str, Controls]
) -> tuple[Controls, tuple[str, ...]]:
    """The controls from which every style's change has room, and notes on any that had to move.

    What was asked for stays in the family, as the style at that end of it.
    """
    notes = []
    for name in RANGES:
        style = max(changes, key=lambda style: abs(getattr(changes[style], name)))
        asked, step = getattr(controls, name), getattr(changes[style], name)
        if abs(getattr(controls + changes[style], name) - asked) < _LEAST_STEP * abs(step):
            controls = replace(controls, **{name: asked - step})
            notes.append(
                f"There is no room beyond {name} {asked:g}, so the {style} has that value, "
                f"and its counterpart {asked - step:.0f}."
            )
    return controls, tuple(notes)
