"""Fills a folder with one random flow model for both sides, and glyphs to give and to draw.

python benchmarks/speed/flow_weights.py FOLDER REFERENCE_DIR FONT
"""

import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

sys.path.append(str(Path(__file__).resolve().parents[1]))

from flow_parity import random_reference  # noqa: E402

from glyphvae import modelfile  # noqa: E402
from glyphvae.glyphs.charsets import CAPITALS, WIDE, most_telling  # noqa: E402
from glyphvae.glyphs.glyph import stack  # noqa: E402
from glyphvae.model import saving  # noqa: E402
from glyphvae.model.flow.reference import Reference  # noqa: E402
from glyphvae.model.packing import pack  # noqa: E402
from glyphvae.sources import reading  # noqa: E402


@torch.no_grad()
def main(folder: Path, reference: Path, font: Path) -> None:
    state = random_reference(reference).state_dict()
    save_file(state, folder / "flow.safetensors", {"charset": WIDE})
    weights = Reference({name: tensor.numpy() for name, tensor in state.items()}, WIDE)
    model, path = saving.create(weights.preset(), WIDE), folder / modelfile.MODEL_FILE
    weights.load_into(model)
    saving.save(model, path, {})
    pack(path, int8=True)

    glyphs = reading.read(font, modelfile.inspect(path).sight, None).glyphs
    given, wanted = most_telling("".join(c for c in WIDE if c in glyphs), 8), CAPITALS + "bcefhi"
    rasters, metrics, _ = stack(glyphs, given)
    widths = np.linspace(0.5, 1, len(wanted), dtype=np.float32)[:, None]
    boxes = np.float32([0.1, 0, 0.1, 1, 0.2]) + widths * np.float32([0, 0, 1, 0, 1])
    job = {"given": given, "rasters": rasters, "metrics": metrics, "wanted": wanted, "boxes": boxes}
    np.savez(folder / "flow.npz", **job)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
