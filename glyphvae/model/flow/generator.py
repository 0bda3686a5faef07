"""The flow model as a `completion.generator.Generator`. It needs neither Keras nor TensorFlow."""

import itertools
from collections.abc import Iterator, Mapping

import numpy as np

from glyphvae.glyphs.glyph import Field, Glyph, Metrics
from glyphvae.model.flow.canvas import INNER, NOISE_LEVELS, SIZE, USUAL_UNIT
from glyphvae.model.flow.sizes import Sizes
from glyphvae.model.graphs import Arrays, Runner, side_by_side
from glyphvae.model.styles import Planned, Style, StyleArithmetic
from glyphvae.presets import FlowPreset

# Against the likeliest form. One that training never used has a box of any size.
_LEAST_ODDS = 0.05


class FlowGenerator(StyleArithmetic):
    """A plan's `form` is its `choice`. The usual design starts from no noise, and others from some.

    A character's dice depend on the seed and the choice, and not on which others are drawn.
    """

    REMEMBERED = ("tokens", "notes")
    knows_metrics = True

    def __init__(self, runner: Runner, preset: FlowPreset, charset: str) -> None:
        super().__init__(runner, preset, charset)
        self._sizes = Sizes.of(preset)
        self._last_remembered: tuple[np.ndarray | None, Arrays] = None, {}

    def style_of(self, given: Mapping[str, Glyph]) -> Style:
        shown = self._telling(given, self._preset.most_observed)
        read = self._run("encode", self._arrays(given, shown))
        return read | self._unchanged() | {"seeing": np.ones(1, np.float32)}

    def style_at(self, z: np.ndarray, units_per_em: float) -> Style:
        latent = np.array([z], np.float32)
        return self._unchanged() | {
            "z": latent,
            "log_variance": np.full_like(latent, -np.inf),
            "unit": np.array([USUAL_UNIT * units_per_em], np.float32),
            "seeing": np.zeros(1, np.float32),
            "tokens": np.zeros((1, 1, self._sizes.token), np.float32),
            "notes": np.zeros((1, 1, self._sizes.style), np.float32),
        }

    def keeping_forms(self, style: Style, given: Mapping[str, Glyph]) -> Style:
        """The denoiser copies a glyph that it sees, so only the box has to be the right one."""
        return style | {"kept": {char: glyph.metrics for char, glyph in given.items()}}

    def simplified(self, style: Style, share: float) -> Style:
        return style | {"z": share * style["z"], "seeing": np.zeros(1, np.float32)}

    def in_forms(self, style: Style, forms: Mapping[str, int]) -> Style:
        return style | {"picked": forms}

    def plan(self, style: Style, chars: str, choice: int = 0) -> dict[str, Planned]:
        if not chars:
            return {}
        forms, plans = self._run("plan", style | {"ids": self._ids(chars)}), {}
        for char, merits, boxes in zip(
            chars, forms["log_shares"][0], forms["metrics"][0], strict=True
        ):
            likely = int(np.count_nonzero(merits >= merits.max() + np.log(_LEAST_ODDS)))
            if own := style.get("kept", {}).get(char):
                merits = merits - _misfits(boxes, own) / style["unit"][0]
            elif style["seed"] is not None and not choice:
                merits = merits + _dice(style, char, choice).gumbel(size=len(merits))
            form = np.argsort(-merits, kind="stable")[choice % max(likely, 1)]
            plans[char] = Planned(Metrics(*boxes[form].tolist()), choice)
            if (picked := style.get("picked", {}).get(char)) is not None:
                plans[char] = Planned(Metrics(*boxes[picked % len(boxes)].tolist()), picked)
        return plans

    def draw(self, style: Style, plans: Mapping[str, Planned]) -> Iterator[tuple[str, Field]]:
        if not plans:
            return
        shared = style | self._remembered(style)

        def drawn(char: str) -> tuple[str, Field]:
            box, choice = plans[char]
            state = shared | {"ids": self._ids(char), "metrics": np.array([[box]], np.float32)}
            state["noisy"] = _first_noise(style, char, choice)[None, None]
            for level, next_level in itertools.pairwise(np.array(NOISE_LEVELS, "f4")[:, None]):
                state |= self._run("denoise", state | {"level": level, "next_level": next_level})
            return char, Field(state["fields"][0, 0, INNER, INNER], box)

        yield from side_by_side(drawn, plans)

    def _remembered(self, style: Style) -> Arrays:
        """The given glyphs' keys and values, which a style's seeds and changes all share."""
        tokens, remembered = self._last_remembered
        if tokens is not style["tokens"]:
            remembered = self._run("keys", style)
            self._last_remembered = style["tokens"], remembered
        return remembered


def _misfits(boxes: np.ndarray, own: Metrics) -> np.ndarray:
    """In nats a unit, so that a hundredth of a capital's height outweighs odds of e to 1."""
    left, bottom, right, top, _ = boxes.T
    return 100 * (abs(bottom - own.bottom) + abs(top - own.top) + abs(right - left - own.width))


def _dice(style: Style, char: str, choice: int) -> np.random.Generator:
    seed = 0 if style["seed"] is None else 1 + style["seed"]
    return np.random.default_rng([seed, ord(char), choice])


def _first_noise(style: Style, char: str, choice: int | None) -> np.ndarray:
    if style["seed"] is None and not choice:
        return np.zeros((SIZE, SIZE), np.float32)
    dice = _dice(style, char, choice or 0).spawn(1)[0]
    return NOISE_LEVELS[0] * dice.standard_normal((SIZE, SIZE), np.float32)
