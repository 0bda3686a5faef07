"""Checks that a stored graph is arithmetic on the model file's own arrays, and nothing else.

ONNX can also name files, memory addresses and compiled code, in many places. So only the fields
that our own graphs use are let through. The `onnx` package would read them by name, but importing
it takes longer than loading the model.
"""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

FUSED_DOMAIN = "com.microsoft"
_FUSED_OPS = {b"FastGelu", b"MatMulIntegerToFloat"}
# The numbers of the fields in onnx.proto.
_MODEL = {1: "ir_version", 7: "graph", 8: "opset_import"}
_GRAPH = {1: "node", 2: "name", 5: "initializer", 11: "input", 12: "output"}
_NODE = {1: "input", 2: "output", 4: "op_type", 5: "attribute", 7: "domain"}
_ATTRIBUTE = {1: "name", 2: "f", 3: "i", 4: "s", 5: "t", 7: "floats", 8: "ints", 20: "type"}
_TENSOR = {1: "dims", 2: "data_type", 8: "name", 9: "raw_data"}
_INITIALIZER = _TENSOR | {13: "external_data", 14: "data_location"}
_ENTRY = {1: "key", 2: "value"}


def vet(model: bytes, sizes: Mapping[str, int]) -> None:
    """Raises ValueError unless it is harmless. `sizes` are of the members that it may read."""
    (graph,) = _fields(model, _MODEL)["graph"]
    parts = _fields(graph, _GRAPH)
    for node in parts["node"]:
        _vet_node(_fields(node, _NODE))
    for initializer in parts["initializer"]:
        tensor = _fields(initializer, _INITIALIZER)
        if tensor["external_data"] or tensor["data_location"]:
            _vet_place(tensor["external_data"], sizes)


def _vet_node(node: dict[str, list[Any]]) -> None:
    (op,) = node["op_type"]
    # ONNX's own ops touch only their tensors, and its loops need an attribute that is not allowed.
    if any(node["domain"]) and (node["domain"] != [FUSED_DOMAIN.encode()] or op not in _FUSED_OPS):
        raise ValueError("it uses an op that is not plain arithmetic")
    for attribute in node["attribute"]:
        for tensor in _fields(attribute, _ATTRIBUTE)["t"]:
            _fields(tensor, _TENSOR)


def _vet_place(entries: list[bytes], sizes: Mapping[str, int]) -> None:
    pairs = [_fields(entry, _ENTRY) for entry in entries]
    if [pair["key"] for pair in pairs] != [[b"location"], [b"offset"], [b"length"]]:
        raise ValueError("it does not say where its weights are")
    (member,), (offset,), (length,) = (map(_text, pair["value"]) for pair in pairs)
    counted = offset.isdigit() and length.isdigit()
    if not counted or int(offset) + int(length) > sizes.get(member, -1):
        raise ValueError("it reads from outside the model file")


def _text(value: Any) -> str:
    return value.decode("ascii") if isinstance(value, bytes) else ""


def _fields(message: Any, allowed: Mapping[int, str]) -> dict[str, list[Any]]:
    """Every value of every field, since a parser merges a field that is given twice."""
    try:
        found = UnknownFieldSet(Empty.FromString(message))
    except (DecodeError, TypeError) as error:
        raise ValueError("it is not ONNX") from error
    fields = defaultdict(list)
    for field in found:
        if field.field_number not in allowed:
            raise ValueError("it uses a part of ONNX that is not plain arithmetic")
        fields[allowed[field.field_number]].append(field.data)
    return fields
