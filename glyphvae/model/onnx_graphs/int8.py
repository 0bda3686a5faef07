"""Products and convolutions with large kernels, in bytes.

A kernel has a scale for each output channel. The other side is rounded as it arrives, to 256 levels
between its least and greatest value, so nothing needs calibrating.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from glyphvae.model.onnx_graphs.rewriting import Editor, followed_by
from glyphvae.model.onnx_graphs.vetting import FUSED_DOMAIN
from glyphvae.model.rounding import Rounded

_PRODUCT, _KERNELS_ZERO = "MatMulIntegerToFloat", 5


def round_products(kernels: Mapping[str, Rounded], edit: Editor) -> None:
    """`kernels` are keyed by their tensors' names."""
    inputs: dict[str, Any] = {}
    for node in edit.nodes("MatMul", "Gemm", "Conv2D"):
        kernel = kernels.get(node.input[1])
        if kernel is None or not _is_plain(edit, node):
            continue
        x = node.input[0]
        if x not in inputs:
            inputs[x] = edit.ops("DynamicQuantizeLinear", x, count=3)
        steps, scale, zero = inputs[x]
        if node.type == "Conv2D":
            steps = _patches(edit, steps, zero, edit.shape(x), kernel.steps.shape[0])
        last, bias = node, node.input[2:]
        if not bias:
            last, *bias = followed_by(edit, node, "AddV2", np.zeros_like(kernel.scales))
        matrix = kernel.steps.reshape(-1, len(kernel.scales))
        factors = steps, matrix, scale, kernel.scales, zero, np.int8(0)
        edit.replace(last, edit.op(_PRODUCT, *factors, *bias, domain=FUSED_DOMAIN))


def separate_zero_points(graph: onnx.GraphProto) -> None:
    """ONNX Runtime cannot make kernels unsigned if they share their zero."""
    for number, node in enumerate(node for node in graph.node if node.op_type == _PRODUCT):
        node.input[_KERNELS_ZERO] = name = f"zero_{number}"
        graph.initializer.append(numpy_helper.from_array(np.array(0, np.int8), name))


def overflow_probe() -> onnx.GraphProto:
    """Says whether this CPU's quickest products overflow, as those of x86 without VNNI do."""
    rows, kernel = np.full((8, 16), 255, np.uint8), np.full((16, 16), 127, np.int8)
    arrays = {"rows": rows, "kernel": kernel, "exact": rows.astype(np.int32) @ kernel}
    nodes = [
        helper.make_node("MatMulInteger", ["rows", "kernel"], ["product"]),
        helper.make_node("Sub", ["exact", "product"], ["lost"]),
        helper.make_node("ReduceMax", ["lost"], ["most_lost"], keepdims=0),
    ]
    result = helper.make_tensor_value_info("most_lost", onnx.TensorProto.INT32, ())
    constants = [numpy_helper.from_array(array, name) for name, array in arrays.items()]
    return helper.make_graph(nodes, "probe", [], [result], constants)


def _is_plain(edit: Editor, node: Any) -> bool:
    setting = node.get_attr_value
    if node.type != "Conv2D":
        turned = any(setting(name) for name in ("transpose_a", "transpose_b", "transA", "transB"))
        scaled = any(setting(name, 1) != 1 for name in ("alpha", "beta"))
        vector = all(edit.shape(bias) == edit.shape(node.input[1])[1:] for bias in node.input[2:])
        return vector and not turned and not scaled
    height, width, channels, _ = edit.shape(node.input[1])
    _, *grid, depth = edit.shape(node.input[0])
    steps = {*setting("strides"), *setting("dilations", [1])}
    same = (setting("padding"), setting("data_format"), steps) == (b"SAME", b"NHWC", {1})
    return same and height == width and height % 2 == 1 and depth == channels and min(grid) > 0


def _patches(edit: Editor, grid: str, zero: str, shape: list[int], side: int) -> str:
    """[n, h, w, channels] to [n, h, w, side² channels]. Then convolving is one product."""
    _, height, width, channels = shape
    reach = side // 2
    padded = edit.op("Pad", grid, [0, reach, reach, 0] * 2, zero)
    places = np.arange((height + 2 * reach) * (width + 2 * reach)).reshape(height + 2 * reach, -1)
    windows = np.lib.stride_tricks.sliding_window_view(places, (side, side)).astype(np.int32)
    pixels = edit.op("Reshape", padded, [-1, places.size, channels])
    taps = edit.op("Gather", pixels, windows.ravel(), axis=1)
    return edit.op("Reshape", taps, [-1, height, width, side**2 * channels])
