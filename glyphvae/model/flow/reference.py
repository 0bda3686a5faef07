"""Weights as the model's PyTorch implementation names and lays them out."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from glyphvae.errors import InputError
from glyphvae.model.flow.sizes import Sizes
from glyphvae.presets import FLOW, FlowPreset

if TYPE_CHECKING:
    from glyphvae.model.flow.model import FlowModel

# Where each of their layers is here. A name that is not listed is the same in both.
_TOP = {
    "given_chars": "encoder.characters",
    "given_metrics": "encoder.boxes",
    "given_stem": "encoder.stem",
    "given_blocks": "encoder.blocks",
    "code": "encoder.code",
    "posterior": "encoder.posterior",
    "planner": "planner",
    "usual": "scaler.usual",
    "trust": "scaler.trust",
    "spectrum": "denoiser.filter.spectrum",
}
_RENAMED = {
    "chars": "characters",
    "given_chars": "given_characters",
    "metrics": "boxes",
    "out": "within.out",
    "sharpness": "within.sharpness",
    "look_q": "to_given.query",
    "look_kv": "to_given.key_value",
    "look_out": "to_given.out",
    "look_sharpness": "to_given.sharpness",
}
_PLANNER_ATTENTION = {"q": "query", "kv": "key_value", "out": "out"}


class Reference(NamedTuple):
    """Their `state_dict`, in float32, and the characters."""

    tensors: dict[str, np.ndarray]
    charset: str

    def preset(self) -> FlowPreset:
        """The recipe is taken to be the flow preset's, and the sizes are read off the tensors."""
        try:
            style, latent = self.tensors["latent.weight"].shape
            forms = len(self.tensors["planner.forms.bias"]) // 11
        except (KeyError, ValueError, TypeError) as error:
            raise InputError("not the flow model's weights") from error
        pattern = re.compile(r"blocks\.\d+\.mlp\.up\.weight")
        blocks = [x.shape for name, x in self.tensors.items() if pattern.fullmatch(name)]
        sizes = {"width": style / 256, "latent_size": latent, "forms": forms, "depth": len(blocks)}
        preset = FLOW.changed(sizes)
        # Or a small file could have a huge network built for it.
        token = Sizes.of(preset).token
        if set(blocks) != {(4 * token, token)}:
            raise InputError("its blocks do not fit the flow model")
        return preset

    def load_into(self, model: "FlowModel") -> None:
        """Refuses tensors that do not set every weight, each once."""
        unset = {id(weight) for weight in model.weights}
        for name, tensor in self.tensors.items():
            try:
                for path, value in _translated(name, tensor):
                    weight = _at(model, path)
                    unset.remove(id(weight))
                    weight.assign(value)
            except (AttributeError, LookupError, ValueError, TypeError) as error:
                raise InputError(f"its tensor {name!r} does not fit the flow model") from error
        if unset:
            raise InputError(f"lacks {len(unset)} of the flow model's tensors")


def _translated(name: str, tensor: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """The paths here that one of their tensors fills, and the values."""
    first, *rest = name.split(".")
    if name == "planner.sharpness":
        yield from ((f"planner.attentions.{n}.sharpness", row) for n, row in enumerate(tensor))
        return
    if first == "planner" and rest[0] in _PLANNER_ATTENTION:
        parts = ["planner.attentions", rest[1], _PLANNER_ATTENTION[rest[0]], *rest[2:]]
    else:
        top = _TOP.get(first) or f"denoiser.{_RENAMED.get(first, first)}"
        parts = [top, *(_RENAMED.get(part, part) for part in rest)]
    path = ".".join(parts).replace("characters.weight", "characters.embeddings")
    if path.endswith(".weight"):
        # Theirs lead with the outputs and the inputs, and ours end with the inputs and the outputs.
        path, tensor = path.replace(".weight", ".kernel"), np.moveaxis(tensor, (0, 1), (-1, -2))
    if ".qkv." in path:
        query, key_value = np.split(tensor, [tensor.shape[-1] // 3], axis=-1)
        yield path.replace("qkv", "within.query"), query
        yield path.replace("qkv", "within.key_value"), key_value
    else:
        yield path, tensor


def _at(layer: Any, path: str) -> Any:
    for part in path.split("."):
        layer = layer[int(part)] if part.isdecimal() else getattr(layer, part)
    return layer
