"""The controls of a family's styles, which stay apart even at the end of a control's range."""

import math
from collections.abc import Mapping

from glyphvae.completion.controls import RANGES, Controls

# Of the usual step to a bold or an italic. With less, the two would be hard to tell apart.
_LEAST_STEP = 0.6
_NOUNS = {"bolder": "weight", "slant": "slant"}


def styled(
    controls: Controls, changes: Mapping[str, Controls]
) -> tuple[dict[str, Controls], tuple[str, ...]]:
    """Each style's controls, after its change, and notes on any control that left no room.

    What was asked for stays in the family: without room, it becomes the style at that end.
    """
    values: dict[str, dict[str, float]] = {style: {} for style in changes}
    notes = []
    for name, noun in _NOUNS.items():
        steps = {style: _level(name, getattr(change, name)) for style, change in changes.items()}
        furthest = max(steps, key=lambda style: abs(steps[style]))
        least, most = RANGES[name]
        start = _level(name, getattr(controls, name))
        room = abs(_level(name, most if steps[furthest] > 0 else least) - start)
        if room < _LEAST_STEP * abs(steps[furthest]):
            start -= steps[furthest]
            notes.append(
                f"The {noun} is too near its limit to go further, so the {furthest} has it as "
                "it was set, and the other styles follow from that."
            )
        for style, step in steps.items():
            values[style][name] = min(max(_value(name, start + step), least), most)
    return {s: Controls(wider=controls.wider, **each) for s, each in values.items()}, tuple(notes)


def _level(name: str, value: float) -> float:
    """On a scale where changes add up. Weights multiply."""
    return math.log1p(value / 100) if name == "bolder" else value


def _value(name: str, level: float) -> float:
    return round(100 * math.expm1(level) if name == "bolder" else level, 6)
