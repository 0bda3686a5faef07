"""Large kernels as bytes, with a scale for each output channel: a quarter of the size."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np

# Smaller kernels are mostly a network's first and last, which cost little and matter most.
_LEAST_SIZE = 20_000
# Under its own name, Keras would take a kernel's bytes for its values.
_STEPS, _SCALES = ".int8", ".scales"


class Rounded(NamedTuple):
    """Rounding what `restored` gives finds the same steps again."""

    steps: np.ndarray
    scales: np.ndarray

    @classmethod
    def of(cls, kernel: np.ndarray) -> "Rounded":
        largest = np.abs(kernel).reshape(-1, kernel.shape[-1]).max(axis=0)
        scales = (np.maximum(largest, 1e-12) / 127).astype(np.float32)
        return cls(np.rint(kernel / scales).astype(np.int8), scales)

    def restored(self) -> np.ndarray:
        return self.steps * self.scales


def is_roundable(name: str, values: np.ndarray) -> bool:
    return name == "kernel" and values.size >= _LEAST_SIZE


def datasets(file: h5py.Group) -> Iterator[h5py.Dataset]:
    names: list[str] = []
    file.visit(names.append)
    return (item for name in names if isinstance(item := file[name], h5py.Dataset))


def write_rounded(source: Path, target: Path, kernels: Collection[bytes]) -> None:
    """Copies Keras's file of weights, rounding those whose values are among `kernels`."""
    with h5py.File(source) as old, h5py.File(target, "w") as new:

        def copy(name: str, item: h5py.Group | h5py.Dataset) -> None:
            if isinstance(item, h5py.Group):
                new.create_group(name).attrs.update(item.attrs)
            elif (values := item[()]).tobytes() in kernels:
                new[name + _STEPS], new[name + _SCALES] = Rounded.of(values)
            else:
                new[name] = values

        old.visititems(copy)


def restore(path: Path) -> None:
    """Turns a file that `write_rounded` wrote into one that Keras reads. Others are unchanged."""
    with h5py.File(path, "r+") as file:
        for name in [item.name for item in datasets(file) if item.name.endswith(_STEPS)]:
            kernel = name.removesuffix(_STEPS)
            parts = (_taken(file, kernel + suffix) for suffix in (_STEPS, _SCALES))
            file[kernel] = Rounded(*parts).restored()


def _taken(file: h5py.File, name: str) -> np.ndarray:
    """HDF5 can point into other files, or claim more values than it holds."""
    if not isinstance(file.get(name, getlink=True), h5py.HardLink):
        raise ValueError(f"{name} is missing")
    item = file[name]
    if item.external or item.is_virtual or item.chunks or item.id.get_storage_size() < item.nbytes:
        raise ValueError(f"{name} is not stored plainly")
    values = item[()]
    del file[name]
    return values
