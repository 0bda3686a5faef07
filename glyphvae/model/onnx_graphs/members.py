"""Where a model file keeps its graphs.

A graph holds no large array: it points at bytes in one of two other members, as ONNX's external
data. So the weights are stored once, for Keras and for every graph.
"""

import re
from collections.abc import Iterable

WEIGHTS, CONSTANTS = "model.weights.h5", "graph-constants.bin"
# The paper's decoder makes its filters in a loop, and has its own fast path in TensorFlow.
WITHOUT_GRAPHS = ("convolutional", "glyphnet")
# A graph that every file has, beside the model's own: see `int8.overflow_probe`.
PROBE = "overflows"
# Raise this when a graph's inputs or outputs change. Older graphs are then left unused.
_VERSION = 1
# A graph may give an output the name of an input, which ONNX does not allow.
INPUT_PREFIX = "given_"


def member_of(graph: str) -> str:
    return f"graph-{graph}.{_VERSION}.onnx"


def graphs_among(members: Iterable[str]) -> list[str]:
    matches = (re.fullmatch(rf"graph-(\w+)\.{_VERSION}\.onnx", member) for member in members)
    return [match[1] for match in matches if match]


def is_for_graphs(member: str) -> bool:
    return member.startswith("graph-")
