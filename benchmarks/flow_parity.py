"""Compares the Keras flow model with its PyTorch implementation, on the same random weights.

python benchmarks/flow_parity.py REFERENCE_DIR FONT.ttf [--save=random.safetensors]

The folder holds network.py and batches.py. It needs PyTorch, and exits 1 past the tolerance.
"""

import argparse
import importlib
import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

from glyphvae.glyphs.charsets import WIDE
from glyphvae.glyphs.glyph import stack
from glyphvae.model import saving
from glyphvae.model.flow import canvas
from glyphvae.model.flow.generator import FlowGenerator
from glyphvae.model.flow.reference import Reference
from glyphvae.model.styles import Change
from glyphvae.model.traced_runner import TracedRunner
from glyphvae.sources import reading
from glyphvae.sources.source import Sight

TOLERANCE, GIVEN, WANTED = 1e-3, "Hadglnov", "RЖ"


def random_reference(folder: Path) -> torch.nn.Module:
    """No tensor is left at zero, or at any other constant."""
    sys.path.insert(0, str(folder))
    torch.manual_seed(0)
    model = importlib.import_module("network").FlowModel(len(WIDE)).eval()
    for weight in model.parameters():
        if weight.std() == 0:
            weight += torch.randn_like(weight) * (
                0.5 * weight[0].numel() ** -0.5 if weight.ndim > 1 else 0.1
            )
    model.usual.normal_(-0.1, 0.2)
    model.trust.uniform_(10, 100)
    frequencies = 1 + torch.arange(128.0)[:, None] + 2 * torch.arange(128.0)
    model.spectrum.copy_(4000 * frequencies**-2.5)
    return model


def differences(theirs, ours, glyphs, spaced=True, seeing=True, change=None, choice=0):
    """The greatest in the plan, in the model's unit, and in the fields; and the fields' size."""
    rasters, metrics, _ = (torch.tensor(array)[None] for array in stack(glyphs, GIVEN))
    given, wanted = (torch.tensor([[*map(WIDE.index, chars)]]) for chars in (GIVEN, WANTED))
    excess = (metrics[..., 3] - metrics[..., 1]).log() - theirs.usual[given]
    unit = ((excess * theirs.trust[given]).sum() / theirs.trust[given].sum()).exp().item()
    padded = torch.nn.functional.pad(rasters, [canvas.BORDER] * 4)
    their_style = theirs.encode(padded, given, metrics / unit, torch.tensor([spaced]))

    if not spaced:
        glyphs = {
            c: g._replace(metrics=g.metrics._replace(advance=np.nan)) for c, g in glyphs.items()
        }
    style = ours.style_of(glyphs)
    if not seeing:
        their_style["seeing"] *= 0
        style = ours.style_at(style["z"][0], unit / canvas.USUAL_UNIT)
    if change:
        their_style["change"], style = torch.tensor([[1.0, *change]]), ours.changed(style, change)

    boxes, plans = theirs.plan(their_style, wanted, choice), ours.plan(style, WANTED, choice)
    fields = theirs.draw(their_style, wanted, boxes, canvas.NOISE_LEVELS[:-1])
    fields = fields[0, :, canvas.INNER, canvas.INNER].numpy()
    # Their noise is PyTorch's own, so both start from none.
    drawn = ours.draw(style, {char: plan._replace(form=0) for char, plan in plans.items()})
    return (
        np.abs(np.array([plan.box for plan in plans.values()]) / unit - boxes[0].numpy()).max(),
        np.abs(np.array([field.values for _, field in drawn]) - fields).max(),
        fields.std(),
    )


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("font", type=Path, help=f"any font that has {GIVEN}")
    parser.add_argument("--save", type=Path, help="where to keep the random weights")
    options = parser.parse_args()
    theirs = random_reference(options.reference)
    if options.save:
        save_file(theirs.state_dict(), options.save, {"charset": WIDE})
    weights = Reference({name: x.numpy() for name, x in theirs.state_dict().items()}, WIDE)
    model = saving.create(weights.preset(), WIDE)
    weights.load_into(model)
    ours = FlowGenerator(TracedRunner(model), model.preset, WIDE)
    glyphs = reading.read(options.font, Sight(GIVEN, ours.raster_size), None).glyphs

    print(f"{model.count_params() / 1e6:.1f} M parameters\ncase, plan, fields, fields' deviation")
    worst = 0.0
    for case in (
        {},
        {"spaced": False, "choice": 2},
        {"seeing": False},
        {"change": Change(0.4, 0.2)},
    ):
        plan, fields, size = differences(theirs, ours, glyphs, **case)
        print(f"{case or 'plain'}, {plan:.1e}, {fields:.1e}, {size:.2f}")
        worst = np.max([worst, plan, fields])
    sys.exit(not worst < TOLERANCE)


if __name__ == "__main__":
    main()
