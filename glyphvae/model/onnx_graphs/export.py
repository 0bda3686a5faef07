"""A Keras model's graphs as the members of its file."""

import functools
import hashlib
from collections.abc import Mapping
from pathlib import Path

import h5py
import keras
import numpy as np
import onnx
import tensorflow as tf
import tf2onnx
from onnx import helper, numpy_helper

from glyphvae.model.font_model import FontModel
from glyphvae.model.graphs import Arrays, Graph
from glyphvae.model.onnx_graphs import int8, members, rewriting
from glyphvae.model.onnx_graphs.vetting import FUSED_DOMAIN, vet
from glyphvae.model.rounding import Rounded, datasets, is_roundable
from glyphvae.model.tensors import Tensor, Tensors
from glyphvae.runtime import variable_set

_IR_VERSION, _OPSETS = 8, [helper.make_opsetid("", 18), helper.make_opsetid(FUSED_DOMAIN, 1)]
# Shapes and indices must be in the graph itself, for ONNX Runtime to infer from them.
_MOST_INLINE_BYTES = 256


def export(model: FontModel, stored_weights: Path) -> dict[str, bytes]:
    """The members to add, which point into `stored_weights`, the file's own."""
    weights = {f"weight_{n}": weight.numpy() for n, weight in enumerate(model.weights)}
    kernels = {
        name: Rounded.of(values)
        for (name, values), weight in zip(weights.items(), model.weights, strict=True)
        if is_roundable(weight.name, values)
    }
    shelf, graphs = _Shelf(stored_weights), {members.PROBE: int8.overflow_probe()}
    for name, graph in model.graphs().items():
        graphs[name] = _converted(model, graph, kernels if graph.int8 else {})
        int8.separate_zero_points(graphs[name])
        _bind(graphs[name], weights, kernels, shelf)
    added = {members.member_of(name): _serialised(graph, shelf) for name, graph in graphs.items()}
    sizes = {members.WEIGHTS: stored_weights.stat().st_size, members.CONSTANTS: len(shelf.extra)}
    for data in added.values():
        vet(data, sizes)
    return added | {members.CONSTANTS: bytes(shelf.extra)}


class _Shelf:
    """Finds an array's bytes among the stored weights, or else keeps them once in `extra`."""

    def __init__(self, stored_weights: Path) -> None:
        # ONNX Runtime takes no empty file.
        self.extra = bytearray(1)
        with h5py.File(stored_weights) as file:
            self._places = {
                _digest(item[()]): (members.WEIGHTS, offset)
                for item in datasets(file)
                if (offset := item.id.get_offset())
            }

    def __contains__(self, values: np.ndarray) -> bool:
        return _digest(values) in self._places

    def tensor(self, values: np.ndarray, name: str) -> onnx.TensorProto:
        tensor = numpy_helper.from_array(values, name)
        if values.nbytes <= _MOST_INLINE_BYTES:
            return tensor
        if (digest := _digest(values)) not in self._places:
            self._places[digest] = members.CONSTANTS, len(self.extra)
            self.extra += values.tobytes()
        onnx.external_data_helper.set_external_data(tensor, *self._places[digest], values.nbytes)
        tensor.ClearField("raw_data")
        return tensor


def _digest(values: np.ndarray) -> bytes:
    return hashlib.sha256(values.tobytes()).digest()


def _converted(model: FontModel, graph: Graph, kernels: Mapping[str, Rounded]) -> onnx.GraphProto:
    """The weights are inputs, so that the converter cannot fold them into arrays of its own."""

    @tf.function(autograph=False)
    def function(inputs: Tensors, weights: list[Tensor]) -> Tensors:
        with keras.StatelessScope(list(zip(model.weights, weights, strict=True))):
            return graph.function(inputs)

    inputs = {n: tf.TensorSpec(*spec, members.INPUT_PREFIX + n) for n, spec in graph.inputs.items()}
    weights = [tf.TensorSpec(w.shape, w.dtype, f"weight_{n}") for n, w in enumerate(model.weights)]
    rewriter = rewriting.as_rewriter(
        rewriting.supply_missing_ops,
        rewriting.fuse_normalisations,
        rewriting.fuse_gelus,
        functools.partial(int8.round_products, kernels),
    )
    # Otherwise it copies the graph before each of its passes, to carry on if one fails.
    with variable_set("TF2ONNX_CATCH_ERRORS", "FALSE"):
        return tf2onnx.convert.from_function(
            function,
            [inputs, weights],
            _OPSETS[0].version,
            custom_rewriter=[rewriter],
            extra_opset=_OPSETS[1:],
        )[0].graph


def _bind(
    graph: onnx.GraphProto, weights: Arrays, kernels: Mapping[str, Rounded], shelf: _Shelf
) -> None:
    """Makes constants of the weights. ONNX Runtime restores rounded ones as it loads the graph."""
    read = {name for node in graph.node for name in node.input}
    for index, name in reversed([*enumerate(given.name for given in graph.input)]):
        if name in weights or name not in read:
            del graph.input[index]
    for name in (name for name in weights if name in read):
        if weights[name] in shelf or name not in kernels or kernels[name].steps not in shelf:
            graph.initializer.append(numpy_helper.from_array(weights[name], name))
            continue
        steps, scales, floats = (f"{name}_{part}" for part in ("steps", "scales", "floats"))
        graph.initializer.extend(map(numpy_helper.from_array, kernels[name], (steps, scales)))
        graph.node.insert(0, helper.make_node("Mul", [floats, scales], [name]))
        graph.node.insert(0, helper.make_node("Cast", [steps], [floats], to=onnx.TensorProto.FLOAT))


def _serialised(old: onnx.GraphProto, shelf: _Shelf) -> bytes:
    """Only what running it needs, with its large arrays on the shelf."""
    for node in old.node:
        node.ClearField("name")
        for tensor in (attribute.t for attribute in node.attribute if attribute.HasField("t")):
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor)))
    arrays = [shelf.tensor(numpy_helper.to_array(array), array.name) for array in old.initializer]
    graph = helper.make_graph(old.node, "glyphvae", old.input, old.output, arrays)
    model = onnx.ModelProto(ir_version=_IR_VERSION, graph=graph, opset_import=_OPSETS)
    return bytes(model.SerializeToString())
