"""Changes to a traced graph on its way to ONNX: ops that ONNX lacks, and ops that it has whole."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from onnx import TensorProto
from tf2onnx import utils
from tf2onnx.graph_matcher import GraphMatcher, OpTypePattern

from glyphvae.model.onnx_graphs.vetting import FUSED_DOMAIN

# Enough for a matrix whose trace is 1e10 times its least eigenvalue.
_SQUARINGS = 40


class Editor:
    """Adds ONNX ops to tf2onnx's graph, whose other ops are still TensorFlow's."""

    def __init__(self, graph: Any) -> None:
        self.graph = graph

    def op(self, kind: str, *inputs: Any, domain: str = "", **attributes: Any) -> str:
        return self.ops(kind, *inputs, count=1, domain=domain, **attributes)[0]

    def ops(self, kind: str, *inputs: Any, count: int, domain: str = "", **attributes: Any) -> Any:
        """An input is a tensor's name, or a constant."""
        names = [x if isinstance(x, str) else self._constant(x) for x in inputs]
        made = self.graph.make_node(
            kind, names, attributes, count, domain=domain, infer_shape_dtype=False
        )
        return made.output

    def replace(self, node: Any, tensor: str) -> None:
        self.graph.copy_shape(node.output[0], tensor)
        self.graph.copy_dtype(node.output[0], tensor)
        self.graph.replace_all_inputs(node.output[0], tensor)

    def matches(self, pattern: OpTypePattern) -> Iterator[Any]:
        return iter([*GraphMatcher(pattern, allow_reorder=True).match_ops(self.graph.get_nodes())])

    def nodes(self, *kinds: str) -> list[Any]:
        return [node for node in self.graph.get_nodes() if node.type in kinds]

    def shape(self, tensor: str) -> list[int]:
        """With -1 for a length that varies."""
        return self.graph.get_shape(tensor) or [-1]

    def _constant(self, value: Any) -> str:
        return self.graph.make_const(utils.make_name("constant"), np.asarray(value)).output[0]


def supply_missing_ops(edit: Editor) -> None:
    # The converter would multiply by the condition, which lets through a NaN that it is to mask.
    for node in edit.nodes("SelectV2"):
        if edit.graph.get_dtype(node.output[0]) == TensorProto.FLOAT:
            edit.replace(node, edit.op("Where", *node.input))
    for node in edit.nodes("Log1p"):
        edit.replace(node, edit.op("Log", edit.op("Add", node.input[0], np.float32(1))))
    # Keras's argmax reads the sign bit of a zero, which the sign of its reciprocal also tells.
    for match in edit.matches(_like("BitwiseAnd", _like("Bitcast", name="bits"), _like("Const"))):
        node = match.get_op("bits")
        signs = edit.op("Sign", edit.op("Reciprocal", node.input[0]))
        edit.replace(node, edit.op("Cast", signs, to=TensorProto.INT32))
    for node in edit.nodes("MatrixSolve"):
        edit.replace(node, _solution(edit, *node.input))


def _solution(edit: Editor, matrix: str, right: str) -> str:
    """For a positive definite A of trace 1 and E = I - A, A⁻¹ = (I + E)(I + E²)(I + E⁴)…"""
    matrix, x = (edit.op("Cast", tensor, to=TensorProto.DOUBLE) for tensor in (matrix, right))
    side = edit.op("Shape", matrix, start=-2)
    eye = edit.op("EyeLike", edit.op("Expand", np.float64(0), side))
    trace = edit.op("ReduceSum", edit.op("Mul", matrix, eye), [-2, -1])
    power, x = edit.op("Sub", eye, edit.op("Div", matrix, trace)), edit.op("Div", x, trace)
    for _ in range(_SQUARINGS):
        power, x = edit.op("MatMul", power, power), edit.op("Add", x, edit.op("MatMul", power, x))
    return edit.op("Cast", x, to=TensorProto.FLOAT)


def fuse_normalisations(edit: Editor) -> None:
    """Layer normalisation over the last axis, with any scale and shift that all rows share."""
    centred = _like("Sub", _like("*", name="x"), _like("Mean", name="mean"))
    variance = _like("Mean", _like("Square", _like("Sub", name="again")), "*", name="variance")
    spread = _like("Rsqrt", _like("AddV2", variance, _like("Const", name="epsilon")))
    for match in edit.matches(_like("Mul", centred, spread, name="normal")):
        x, last = match.get_tensor("x"), match.get_op("normal")
        means = [match.get_op(name) for name in ("mean", "variance")]
        *leading, size = edit.shape(x)
        alike = match.get_op("again").input == [x, means[0].output[0]] and means[0].input[0] == x
        axes = {axis for mean in means for axis in np.ravel(mean.inputs[1].get_tensor_value())}
        if not alike or not axes <= {-1, len(leading)} or size < 0:
            continue
        last, scale = followed_by(edit, last, "Mul", np.ones(size, np.float32))
        last, shift = followed_by(edit, last, "AddV2", np.zeros(size, np.float32))
        epsilon = match.get_op("epsilon").get_tensor_value()
        edit.replace(last, edit.op("LayerNormalization", x, scale, shift, epsilon=epsilon))


def followed_by(edit: Editor, node: Any, kind: str, neutral: np.ndarray) -> tuple[Any, Any]:
    """The op that alone reads `node`, and its other input, if that is one vector like `neutral`."""
    readers = edit.graph.find_output_consumers(node.output[0])
    if len(readers) == 1 and readers[0].type == kind:
        for other in set(readers[0].input) - {node.output[0]}:
            *leading, size = edit.shape(other)
            if set(leading) <= {1} and size == len(neutral):
                return readers[0], edit.op("Reshape", other, [size]) if leading else other
    return node, neutral


def fuse_gelus(edit: Editor) -> None:
    """0.5 x (1 + tanh(√(2/π) (x + 0.044715 x³))), as `tf.nn.gelu` spells it."""
    x, number = _like("*", name="x"), _like("Const")
    cubed = _like("Mul", _like("Const", name="weight"), _like("Pow", x, number))
    tanh = _like("Tanh", _like("Mul", number, _like("AddV2", "*", cubed)))
    half = _like("Mul", number, "*")
    for match in edit.matches(_like("Mul", half, _like("AddV2", number, tanh), name="gelu")):
        if np.isclose(match.get_op("weight").get_tensor_value(), 0.044715):
            whole = edit.op("FastGelu", match.get_tensor("x"), domain=FUSED_DOMAIN)
            edit.replace(match.get_op("gelu"), whole)


def as_rewriter(*changes: Callable[[Editor], None]) -> Callable[[Any, Any], Any]:
    def rewriter(graph: Any, _: Any) -> Any:
        for change in changes:
            change(Editor(graph))
            graph.delete_unused_nodes(graph.outputs)
        return graph.get_nodes()

    return rewriter


def _like(kind: str, *inputs: Any, name: str | None = None) -> OpTypePattern:
    return OpTypePattern(kind, name, inputs or None)
