"""A network's inference as a few functions of arrays, so that any runtime can run them."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np

Arrays: TypeAlias = dict[str, np.ndarray]
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Input(NamedTuple):
    """The leading axis is one font. None is a length that varies."""

    shape: tuple[int | None, ...]
    dtype: str = "float32"


class Graph(NamedTuple):
    """`function` takes a dictionary of tensors with the keys of `inputs`, and returns another.

    With `int8`, a runtime may round both sides of the products with large kernels to bytes.
    """

    function: Callable[[dict[str, Any]], dict[str, Any]]
    inputs: dict[str, Input]
    int8: bool = False


class Runner(Protocol):
    def __call__(self, graph: str, arrays: Mapping[str, np.ndarray]) -> Arrays:
        """Runs one of a model's `graphs`. Arrays that it does not take are ignored."""


def side_by_side(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """Like `map`, with a thread for each core.

    A glyph's ops are too short to share: threads that each draw their own never wait.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(cores) as pool:
        yield from pool.map(work, items)
