"""Appendix A, written plainly in PyTorch. docs/paper.md lists the choices that it leaves open."""

import math
from collections.abc import Iterable

import numpy as np
import scipy.fft
import torch
from torch import Tensor, nn
from torch.nn import functional

_DCT = torch.from_numpy(scipy.fft.dct(np.eye(64, dtype=np.float32), axis=0, norm="ortho"))


def _mlp(*sizes: int) -> nn.Sequential:
    pairs = [(nn.Linear(a, b), nn.ReLU()) for a, b in zip(sizes, sizes[1:], strict=False)]
    return nn.Sequential(*[layer for pair in pairs for layer in pair][:-1])


def _conv(channels: int, filters: int) -> nn.Conv2d:
    return nn.Conv2d(channels, filters, 5, padding=2)


def _norm_relu(channels: int) -> list[nn.Module]:
    return [nn.InstanceNorm2d(channels), nn.ReLU()]


class Block(nn.Module):
    """A transposed convolution with filters from z, and the layers that follow it."""

    def __init__(self, channels: int, filters: int, stride: int, *rest: nn.Module) -> None:
        super().__init__()
        self.shape, self.stride = (channels, filters, 5, 5), stride
        self.kernel, self.bias = _mlp(32, 128, math.prod(self.shape)), _mlp(32, 128, filters)
        self.rest = nn.Sequential(*rest)

    def forward(self, grids: Tensor, z: Tensor) -> Tensor:
        fonts = zip(grids.chunk(len(z)), self.kernel(z), self.bias(z), strict=True)
        enlarged = [
            functional.conv_transpose2d(x, w.view(self.shape), b, self.stride, 2, self.stride - 1)
            for x, w, b in fonts
        ]
        return self.rest(torch.cat(enlarged))


class PaperModel(nn.Module):
    def __init__(self, characters: int = 26) -> None:
        super().__init__()
        self.embedding = nn.Embedding(characters, 32)
        stages = [
            layer
            for a, b in ((33, 64), (64, 128), (128, 256))
            for layer in (_conv(a, b), nn.MaxPool2d(2), *_norm_relu(b))
        ]
        self.per_glyph = nn.Sequential(*stages, nn.Flatten(), nn.Linear(256 * 8 * 8, 1024))
        self.per_font = nn.Sequential(nn.ReLU(), _mlp(1024, 128, 128, 128, 64))
        self.seed = nn.Sequential(_mlp(32, 128, 256 * 8 * 8), nn.ReLU())

        def twice(size: int) -> list[nn.Module]:
            return [_conv(size, size), *_norm_relu(size), _conv(size, size), *_norm_relu(size)]

        last = [*_norm_relu(32), _conv(32, 32), *_norm_relu(32), _conv(32, 1)]
        self.blocks = nn.ModuleList(
            [
                Block(256, 256, 2, *_norm_relu(256), *twice(256)),
                Block(256, 128, 2, *_norm_relu(128), *twice(128)),
                Block(128, 64, 2, *_norm_relu(64), *twice(64)),
                Block(64, 32, 1, *last),
            ]
        )

    def encode(self, rasters: Tensor, ids: Tensor) -> tuple[Tensor, Tensor]:
        seen = ids >= 0
        planes = self.embedding(ids[seen])[..., None, None].expand(-1, -1, 64, 64)
        features = self.per_glyph(torch.cat([rasters[seen][:, None], planes], 1))
        pooled = torch.stack([font.amax(0) for font in features.split(seen.sum(1).tolist())])
        mean, log_variance = self.per_font(pooled).chunk(2, 1)
        return mean, log_variance - 5

    def decode(self, z: Tensor, wanted: Tensor) -> Tensor:
        grids = self.seed(self.embedding(wanted)).view(-1, 256, 8, 8)
        for block in self.blocks:
            grids = block(grids, z)
        return grids.view(*wanted.shape, 64, 64) / 10

    @torch.inference_mode()
    def complete(self, batch: dict[str, Tensor]) -> Tensor:
        mean, _ = self.encode(batch["rasters"], batch["ids"])
        return self.decode(mean, batch["wanted"]).clamp(0, 1)

    def loss(self, batch: dict[str, Tensor], scale: float = 0.001) -> Tensor:
        mean, log_variance = self.encode(batch["rasters"], batch["ids"])
        drawn = self.decode(mean + (log_variance / 2).exp() * batch["noise"], batch["wanted"])
        residual = _DCT @ (batch["target_rasters"] - drawn) @ _DCT.T
        cauchy = 10_000 * torch.log1p((residual**2).sum((1, 2, 3)) / (2 * scale**2))
        kl = (mean**2 + log_variance.exp() - 1 - log_variance) / 2
        return (cauchy.sum() + kl.sum()) / len(mean)

    @torch.no_grad()
    def load(self, arrays: Iterable[np.ndarray]) -> None:
        for parameter, array in zip(self.parameters(), arrays, strict=True):
            parameter.copy_(torch.from_numpy(array))
