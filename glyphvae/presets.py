"""Presets: every size and choice of a model and of its training.

This module does not import TensorFlow, so that flags can be listed and checked without it.
"""

import ast
import dataclasses
import math
from dataclasses import dataclass
from typing import Any

from glyphvae.errors import InputError


@dataclass(frozen=True)
class Preset:
    """The defaults are the paper's (§5.3 and Appendix A). docs/training.md lists the fields."""

    name: str = "paper"

    architecture: str = "convolutional"
    width: float = 1.0
    latent_size: int = 32
    embedding_size: int = 32
    forms: int = 1

    cauchy_weight: float = 1.0
    cauchy_scale: float = 0.001
    gaussian_weight: float = 0.0
    bernoulli_weight: float = 0.0
    warp: bool = False
    critic_weight: float = 0.0

    fonts_per_batch: int = 8
    glyph_dropout: float = 0.7
    observed_counts: tuple[int, ...] = ()
    targets_per_font: int = 0
    augment: bool = False

    optimizer: str = "adam"
    learning_rate: float = 1e-5
    weight_decay: float = 0.0
    decay_share: float = 0.0
    warmup_steps: int = 0
    clip_norm: float = 0.0
    steps: int = 400_000

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if not _is_valid(field.name, value, field.default):
                raise InputError(f"{value!r} is not a valid {field.name}")
        if self.architecture != "attentive" and (self.warp or self.bernoulli_weight):
            raise InputError("warp and bernoulli_weight need architecture=attentive")
        if self.critic_weight and not self.warp:
            raise InputError("critic_weight needs warp=true; set it to 0")

    def channels(self, full_size: int) -> int:
        """A layer's size at this width."""
        return max(1, round(full_size * self.width))

    def changed(self, changes: dict[str, Any]) -> "Preset":
        names = [field.name for field in dataclasses.fields(self)]
        for name in changes.keys() - names:
            raise InputError(f"no setting is named {name!r}; choose from {', '.join(names)}")
        frozen: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in changes.items()
        }
        return dataclasses.replace(self, **frozen)


_CHOICES = {
    "architecture": ("convolutional", "dense", "attentive", "glyphnet"),
    "optimizer": ("adam", "muon"),
}
_POSITIVE = {
    "width",
    "latent_size",
    "embedding_size",
    "forms",
    "cauchy_scale",
    "fonts_per_batch",
    "learning_rate",
    "steps",
}
_BELOW = {"glyph_dropout": 1, "decay_share": 1, "width": 16}


def _is_valid(name: str, value: Any, default: Any) -> bool:
    if type(value) is not type(default) and (type(value), type(default)) != (int, float):
        return False
    if isinstance(value, str):
        return value in _CHOICES.get(name, [value])
    if isinstance(value, tuple):
        return all(type(count) is int and count > 0 for count in value)
    return (value > 0 if name in _POSITIVE else value >= 0) and value < _BELOW.get(name, math.inf)


# The columns of the paper's table.
OBSERVED_COUNTS = (1, 2, 4, 8)

PAPER = Preset()
_SHORT_RUN = PAPER.changed(
    {
        "observed_counts": OBSERVED_COUNTS,
        "warmup_steps": 100,
        "decay_share": 0.7,
        "optimizer": "muon",
    }
)
DEFAULT = dataclasses.replace(
    _SHORT_RUN,
    name="default",
    architecture="attentive",
    latent_size=64,
    embedding_size=64,
    forms=4,
    cauchy_weight=0.1,
    cauchy_scale=0.1,
    bernoulli_weight=1.0,
    warp=True,
    critic_weight=20.0,
    fonts_per_batch=24,
    observed_counts=(1, 2, 3, 4, 6, 8, 8, 8, 8, 16),
    targets_per_font=8,
    augment=True,
    learning_rate=2.5e-3,
    weight_decay=0.05,
    clip_norm=10_000.0,
    steps=25_000,
)
CAPITALS64 = dataclasses.replace(
    DEFAULT,
    name="capitals64",
    forms=1,
    cauchy_weight=0.0,
    bernoulli_weight=0.0,
    gaussian_weight=16.0,
    warp=False,
    critic_weight=0.0,
    fonts_per_batch=32,
    observed_counts=OBSERVED_COUNTS,
    targets_per_font=6,
    augment=False,
    steps=6500,
)
# In a run of minutes the paper's γ = 0.001 loses to nearest neighbour; see docs/paper.md.
PAPER_FC = dataclasses.replace(
    _SHORT_RUN,
    name="paper-fc",
    architecture="dense",
    cauchy_scale=0.3,
    fonts_per_batch=64,
    targets_per_font=8,
    learning_rate=4e-3,
    steps=3000,
)
PAPER_SMALL = dataclasses.replace(
    PAPER_FC,
    name="paper-small",
    architecture="convolutional",
    width=0.125,
    cauchy_scale=1.0,
    fonts_per_batch=16,
    targets_per_font=3,
    learning_rate=6e-3,
    steps=2400,
)
GLYPHNET = dataclasses.replace(
    PAPER,
    name="glyphnet",
    architecture="glyphnet",
    learning_rate=2e-4,
    fonts_per_batch=16,
    observed_counts=(1, 2, 3, 4, 5, 6, 7, 8),
    steps=200_000,
)
PRESETS = {p.name: p for p in (DEFAULT, CAPITALS64, PAPER, PAPER_FC, PAPER_SMALL, GLYPHNET)}


def parse_changes(settings: list[str]) -> dict[str, Any]:
    """Reads `name=value` pairs whose values are Python literals or bare words."""
    changes = {}
    for setting in settings:
        name, _, text = setting.partition("=")
        try:
            changes[name] = ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
        except (ValueError, SyntaxError):
            changes[name] = text
    return changes
