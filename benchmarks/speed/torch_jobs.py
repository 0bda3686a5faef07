"""PyTorch's side of the benchmark. `write_paper` or `flow_weights.py` fills its folder."""

import importlib
import sys
from pathlib import Path

import numpy as np
import torch
from timing import seconds, serve
from torch_baseline import PaperModel

from glyphvae.model.flow import canvas

_BATCHES = (4, 8, 16, 32)


def _model(folder: str) -> PaperModel:
    model = PaperModel()
    model.load(np.load(path) for path in sorted(Path(folder).glob("parameter-*.npy")))
    return model


def _batch(folder: str, name: str) -> dict[str, torch.Tensor]:
    return {key: torch.from_numpy(array) for key, array in np.load(f"{folder}/{name}.npz").items()}


def complete_paper(folder: str) -> dict:
    model, font = _model(folder), _batch(folder, "font")
    np.save(f"{folder}/torch.npy", model.complete(font))
    return {"seconds": seconds(lambda: model.complete(font), 9)}


def train_paper(folder: str) -> dict:
    model, batch, losses = _model(folder), _batch(folder, "batch"), []
    optimizer = torch.optim.Adam(model.parameters(), 1e-5)

    def step() -> None:
        optimizer.zero_grad()
        loss = model.loss(batch)
        loss.backward()
        optimizer.step()
        losses.append(loss.item())

    return {"seconds": seconds(step, 2), "losses": losses}


@torch.inference_mode()
def draw_flow(folder: str, reference: str) -> dict:
    """The reference's own sampler, in whichever size of batch suits it best."""
    sys.path.insert(0, reference)
    model, charset = importlib.import_module("network").load(f"{folder}/flow.safetensors")
    job = np.load(f"{folder}/flow.npz")
    given, wanted = (
        torch.tensor([[*map(charset.index, str(job[n]))]]) for n in ("given", "wanted")
    )
    rasters, metrics, boxes = (torch.tensor(job[n])[None] for n in ("rasters", "metrics", "boxes"))
    excess = (metrics[..., 3] - metrics[..., 1]).log() - model.usual[given]
    unit = ((excess * model.trust[given]).sum() / model.trust[given].sum()).exp()
    padded = torch.nn.functional.pad(rasters, [canvas.BORDER] * 4)
    style = model.encode(padded, given, metrics / unit, torch.tensor([True]))

    def draw(batch: int) -> torch.Tensor:
        parts = zip(wanted.split(batch, 1), boxes.split(batch, 1), strict=True)
        return torch.cat([model.draw(style, *part, canvas.NOISE_LEVELS[:-1]) for part in parts], 1)

    np.save(f"{folder}/theirs.npy", draw(_BATCHES[-1])[0, :, canvas.INNER, canvas.INNER])
    best = min(_BATCHES, key=lambda batch: seconds(lambda: draw(batch), 1, 0))
    return {"seconds": seconds(lambda: draw(best), 3, 0), "batch": best}


if __name__ == "__main__":
    serve(complete_paper, train_paper, draw_flow)
