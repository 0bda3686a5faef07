"""PyTorch's side of the benchmark. `keras_jobs.write_paper` fills the folder that it reads."""

from pathlib import Path

import numpy as np
import torch
from timing import seconds, serve
from torch_baseline import PaperModel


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


if __name__ == "__main__":
    serve(complete_paper, train_paper)
