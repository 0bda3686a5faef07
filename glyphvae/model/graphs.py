"""A network's inference as a few functions of arrays, so that any runtime can run them."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np

Arrays: TypeAlias = dict[str, np.ndarray]


class Input(NamedTuple):
    """The leading axis is one font. None is a length that varies."""

    shape: tuple[int | None, ...]
    dtype: str = "float32"


class Graph(NamedTuple):
    """`function` takes a dictionary of tensors with the keys of `inputs`, and returns another."""

    function: Callable[[dict[str, Any]], dict[str, Any]]
    inputs: dict[str, Input]


class Runner(Protocol):
    def __call__(self, graph: str, arrays: Mapping[str, np.ndarray]) -> Arrays:
        """Runs one of a model's `graphs`. Arrays that it does not take are ignored."""
