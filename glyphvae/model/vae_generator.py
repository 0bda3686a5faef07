"""The paper's networks and the small one, as a `completion.generator.Generator`."""

import functools
import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from glyphvae.glyphs.charsets import MOST_OBSERVED
from glyphvae.glyphs.glyph import Glyph, Metrics
from glyphvae.model.graphs import side_by_side
from glyphvae.model.styles import Planned, Style, StyleArithmetic

# Attention takes memory in proportion to the glyphs observed times the glyphs drawn. The paper's
# decoder has none, and pays for its filters on each call.
_ATTENDING_AT_ONCE, _DRAWN_AT_ONCE = 16, 32
# Noise of this size outweighs any prior over forms.
_DECISIVE = 1e4


class VaeGenerator(StyleArithmetic):
    REMEMBERED = ("codes", "patches", "factors")

    @property
    def knows_metrics(self) -> bool:
        return bool(self._nothing_seen["knows_metrics"])

    def style_of(self, given: Mapping[str, Glyph]) -> Style:
        observed = self._arrays(given, self._telling(given, MOST_OBSERVED))
        return self._run("encode", observed) | self._unchanged()

    def style_at(self, z: np.ndarray, units_per_em: float) -> Style:
        return self._nothing_seen | {
            "z": np.array([z], "f4"),
            "unit": np.array([units_per_em], "f4"),
        }

    def keeping_forms(self, style: Style, given: Mapping[str, Glyph]) -> Style:
        if self._preset.forms == 1:
            return style
        forms = self._run("infer", style | self._arrays(given, "".join(given)))["forms"][0]
        return style | {"kept": dict(zip(given, forms.tolist(), strict=True))}

    def simplified(self, style: Style, share: float) -> Style:
        unseeing = {"visible": np.zeros_like(style["visible"])} if "visible" in style else {}
        return style | unseeing | {"z": share * style["z"]}

    def in_forms(self, style: Style, forms: Mapping[str, int]) -> Style:
        known = {char: form % self._preset.forms for char, form in forms.items()}
        return style | {"kept": style.get("kept", {}) | known}

    def plan(self, style: Style, chars: str, choice: int = 0) -> dict[str, Planned]:
        ids, forms = self._ids(chars), np.arange(self._preset.forms)
        noise = np.full((*ids.shape, len(forms)), np.nan, np.float32)
        if style["seed"] is not None and not choice:
            # A character's dice do not depend on which others are drawn.
            rng = np.random.default_rng([style["seed"], 1])
            noise[:] = rng.gumbel(size=(len(self.charset), len(forms)))[ids]
        for char in style.get("kept", {}).keys() & set(chars):
            noise[0, chars.index(char)] = _DECISIVE * (forms == style["kept"][char])
        asked = {"ids": ids, "noise": noise, "rank": np.array([choice], np.int32)}
        plans = self._run("plan", style | asked)
        boxes = (Metrics(*box) for box in plans["metrics"][0].tolist())
        return dict(zip(chars, map(Planned, boxes, plans["code"][0]), strict=True))

    def draw(self, style: Style, plans: Mapping[str, Planned]) -> Iterator[tuple[str, Glyph]]:
        def drawn(chars: str) -> Iterator[tuple[str, Glyph]]:
            boxes, codes = zip(*(plans[char] for char in chars), strict=True)
            asked = {"metrics": np.array([boxes], "f4"), "code": np.array([codes])}
            rasters = self._run("draw", style | asked | {"ids": self._ids(chars)})["rasters"][0]
            return zip(chars, map(Glyph, rasters, boxes), strict=True)

        order, attends = "".join(plans), "codes" in style
        at_once = _ATTENDING_AT_ONCE if attends else _DRAWN_AT_ONCE
        parts = [order[start : start + at_once] for start in range(0, len(order), at_once)]
        # The paper's products are large enough to fill every core.
        return itertools.chain.from_iterable((side_by_side if attends else map)(drawn, parts))

    @functools.cached_property
    def _nothing_seen(self) -> Style:
        padding = {
            "rasters": np.zeros((1, 1, self.raster_size, self.raster_size), np.float32),
            "metrics": np.full((1, 1, 5), np.nan, np.float32),
            "ids": np.array([[-1]], np.int32),
        }
        return self._run("encode", padding) | self._unchanged()
