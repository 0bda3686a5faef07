"""Presets: every size and choice of a model and of its training.

This module does not import TensorFlow, so that flags can be listed and checked without it.
"""

import ast
import dataclasses
import math
from dataclasses import dataclass
from typing import Any, Self, cast

from glyphvae.errors import InputError
from glyphvae.glyphs.charsets import MOST_OBSERVED

# Of the flow model's batches, the percentages that show it 1, 2, … 16 glyphs.
_PERCENT_OBSERVING = (5, 7, 7, 9, 8, 8, 8, 13, 4, 4, 3, 4, 2, 2, 2, 14)


@dataclass(frozen=True)
class Preset:
    """What every network's training takes. The defaults are the paper's (§5.3 and Appendix A).

    A subclass adds the fields of one network. docs/training.md lists them all.
    """

    name: str = "paper"
    architecture: str = "convolutional"
    width: float = 1.0

    fonts_per_batch: int = 8
    glyph_dropout: float = 0.7
    observed_counts: tuple[int, ...] = ()
    augment: bool = False

    optimizer: str = "adam"
    learning_rate: float = 1e-5
    weight_decay: float = 0.0
    decay_share: float = 0.0
    warmup_steps: int = 0
    clip_norm: float = 0.0
    steps: int = 400_000

    # Constants, but for the networks that declare them as fields.
    raster_size = 64
    most_observed = MOST_OBSERVED
    latent_size = 32
    targets_per_font = 0
    forms = 1
    restyled = 0.0
    averaging = 0.0

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            if not _is_valid(field.name, value, field.default):
                raise InputError(f"{value!r} is not a valid {field.name}")

    def channels(self, full_size: int) -> int:
        """A layer's size at this width."""
        return max(1, round(full_size * self.width))

    def changed(self, changes: dict[str, Any]) -> Self:
        """Refuses a field that the network would ignore. A new architecture keeps those it has."""
        kind = _kind_of(changes.get("architecture", self.architecture))
        names = [field.name for field in dataclasses.fields(kind)]
        for name in changes.keys() - names:
            raise InputError(f"no setting is named {name!r}; choose from {', '.join(names)}")
        values = dataclasses.asdict(self) | changes
        return cast(Self, _built(kind, values))


@dataclass(frozen=True)
class GlyphNetPreset(Preset):
    architecture: str = "glyphnet"


@dataclass(frozen=True)
class VaePreset(Preset):
    """The paper's dense networks, and what the other autoencoders share with them."""

    architecture: str = "dense"
    fonts_per_batch: int = 1
    latent_size: int = 32
    embedding_size: int = 32
    targets_per_font: int = 0

    cauchy_per: str = "font"
    cauchy_weight: float = 10_000.0
    cauchy_scale: float = 0.001
    gaussian_weight: float = 0.0


@dataclass(frozen=True)
class ConvolutionalPreset(VaePreset):
    architecture: str = "convolutional"
    bare_transposes: int = 0
    output_scale: float = 0.1


@dataclass(frozen=True)
class SmallPreset(VaePreset):
    architecture: str = "attentive"
    forms: int = 1
    restyled: float = 0.0

    bernoulli_weight: float = 0.0
    warp: bool = False
    critic_weight: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.critic_weight and not self.warp:
            raise InputError("critic_weight needs warp=true; set it to 0")


@dataclass(frozen=True)
class FlowPreset(Preset):
    """The denoising decoder. Its defaults are its recipe."""

    name: str = "flow"
    architecture: str = "flow"
    depth: int = 8
    latent_size: int = 64
    forms: int = 4

    fonts_per_batch: int = 56
    targets_per_font: int = 12
    observed_counts: tuple[int, ...] = tuple(
        count for count, percent in enumerate(_PERCENT_OBSERVING, 1) for _ in range(percent)
    )
    augment: bool = True
    restyled: float = 0.8
    kl_weight: float = 4e-5

    optimizer: str = "muon"
    learning_rate: float = 1.6e-3
    weight_decay: float = 0.1
    decay_share: float = 0.7
    warmup_steps: int = 300
    clip_norm: float = 0.5
    averaging: float = 0.996
    steps: int = 30_000

    raster_size = 124
    most_observed = len(_PERCENT_OBSERVING)


_KINDS: dict[str, type[Preset]] = {
    "convolutional": ConvolutionalPreset,
    "dense": VaePreset,
    "attentive": SmallPreset,
    "flow": FlowPreset,
    "glyphnet": GlyphNetPreset,
}
_CHOICES = {"optimizer": ("adam", "muon"), "cauchy_per": ("font", "coefficient")}
# What formats 1 and 2 had no field for.
_BEFORE_FORMAT_3 = {"cauchy_per": "coefficient", "bare_transposes": 2, "output_scale": 1.0}
_POSITIVE = {
    "width",
    "depth",
    "latent_size",
    "embedding_size",
    "forms",
    "cauchy_scale",
    "output_scale",
    "fonts_per_batch",
    "learning_rate",
    "steps",
}
_BELOW = {
    "glyph_dropout": 1,
    "decay_share": 1,
    "restyled": 1,
    "averaging": 1,
    "width": 16,
    "depth": 65,
}


def stored(values: dict[str, Any]) -> Preset:
    """The preset of a model file. Format 1 listed every network's fields for each of them."""
    return _built(_kind_of(values["architecture"]), _BEFORE_FORMAT_3 | values)


def _kind_of(architecture: Any) -> type[Preset]:
    if not isinstance(architecture, str) or architecture not in _KINDS:
        raise InputError(f"{architecture!r} is not a valid architecture")
    return _KINDS[architecture]


def _built(kind: type[Preset], values: dict[str, Any]) -> Preset:
    own: dict[str, Any] = {
        field.name: tuple(value) if isinstance(value := values[field.name], list) else value
        for field in dataclasses.fields(kind)
        if field.name in values
    }
    return kind(**own)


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

PAPER = ConvolutionalPreset()
DEFAULT = SmallPreset(
    name="default",
    optimizer="muon",
    warmup_steps=100,
    decay_share=0.7,
    latent_size=64,
    embedding_size=64,
    forms=4,
    cauchy_per="coefficient",
    cauchy_weight=0.1,
    cauchy_scale=0.1,
    bernoulli_weight=1.0,
    warp=True,
    critic_weight=20.0,
    fonts_per_batch=24,
    observed_counts=(1, 2, 3, 4, 6, 8, 8, 8, 8, 16),
    targets_per_font=8,
    augment=True,
    restyled=0.4,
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
    restyled=0.0,
    steps=6500,
)
PAPER_FC = VaePreset(
    name="paper-fc",
    observed_counts=OBSERVED_COUNTS,
    optimizer="muon",
    warmup_steps=100,
    decay_share=0.7,
    fonts_per_batch=64,
    learning_rate=4e-3,
    steps=3000,
)
PAPER_SMALL = ConvolutionalPreset(
    name="paper-small",
    observed_counts=OBSERVED_COUNTS,
    optimizer="muon",
    warmup_steps=100,
    decay_share=0.7,
    width=0.25,
    fonts_per_batch=16,
    targets_per_font=3,
    learning_rate=3e-3,
    weight_decay=0.05,
    steps=12_500,
)
GLYPHNET = GlyphNetPreset(
    name="glyphnet",
    learning_rate=2e-4,
    fonts_per_batch=16,
    observed_counts=(1, 2, 3, 4, 5, 6, 7, 8),
    steps=200_000,
)
FLOW = FlowPreset()
PRESETS: dict[str, Preset] = {
    p.name: p for p in (DEFAULT, FLOW, CAPITALS64, PAPER, PAPER_FC, PAPER_SMALL, GLYPHNET)
}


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
