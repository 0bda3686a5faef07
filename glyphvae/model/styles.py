"""What generators have in common: styles as arrays, and planned glyphs."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from glyphvae.glyphs.charsets import most_telling
from glyphvae.glyphs.glyph import Glyph, Metrics, stack
from glyphvae.model.graphs import Arrays, Runner
from glyphvae.presets import Preset

Style: TypeAlias = dict[str, Any]


class Planned(NamedTuple):
    """Where a glyph will stand, which may be changed, and its generator's own notes on it."""

    box: Metrics
    form: Any = None


class Change(NamedTuple):
    """The log of the factor on the strokes' thickness, and the tangent of the added slant."""

    stroke: float = 0
    lean: float = 0


class StyleArithmetic:
    """The part of a generator that needs no network.

    A style has `z` and its `log_variance`, the font's `unit`, a `change`, a `seed`, and the arrays
    named in REMEMBERED, [1, items, n]. That memory of given glyphs outweighs z, and moves too.
    """

    REMEMBERED: tuple[str, ...] = ()

    def __init__(self, runner: Runner, preset: Preset, charset: str) -> None:
        self._run, self._preset, self.charset = runner, preset, charset
        self.raster_size, self.learned_changes = preset.raster_size, bool(preset.restyled)

    def varied(self, style: Style, seed: int) -> Style:
        noise = np.random.default_rng(seed).standard_normal(style["z"].shape, np.float32)
        return style | {"z": style["z"] + np.exp(style["log_variance"] / 2) * noise, "seed": seed}

    def mixed(self, first: Style, second: Style, share: float) -> Style:
        names = first.keys() & {"z", "log_variance", "unit", *self.REMEMBERED}
        return first | {name: (1 - share) * first[name] + share * second[name] for name in names}

    def changed(self, style: Style, change: Change) -> Style:
        return style | {"change": np.array([[1, *change]], np.float32)}

    def summary(self, style: Style) -> Arrays:
        memory = {name: style[name][0].mean(axis=0) for name in self.REMEMBERED if name in style}
        return {"z": style["z"][0]} | memory

    def shifted(self, style: Style, steps: Mapping[str, np.ndarray]) -> Style:
        return style | {name: style[name] + step for name, step in steps.items()}

    def _ids(self, chars: str) -> np.ndarray:
        return np.array([[self.charset.index(char) for char in chars]], np.int32)

    def _arrays(self, glyphs: Mapping[str, Glyph], chars: str) -> Arrays:
        rasters, metrics, _ = stack(glyphs, chars)
        return {"rasters": rasters[None], "metrics": metrics[None], "ids": self._ids(chars)}

    def _telling(self, given: Mapping[str, Glyph], most: int) -> str:
        return most_telling("".join(char for char in self.charset if char in given), most)

    @staticmethod
    def _unchanged() -> Style:
        return {"change": np.zeros((1, 3), np.float32), "seed": None}
