"""Int8 matrix products for an ONNX graph.

ONNX Runtime's own quantiser gives a whole batch one scale, so a row's result depends on its
neighbours and one large value blurs all tokens. Here each token has its own scale.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto
from onnx.helper import make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array

_NARROWEST = 32
_RUNTIME_OPERATORS = "com.microsoft"


@dataclass(frozen=True)
class Scheme:
    # A token's codes span its least to its greatest value, not a range around zero. Outliers lie
    # on one side, so this halves the rounding error, for two more passes over each product.
    shifted: bool
    # Without VNNI, the products of two neighbouring weights are summed in 16 bits.
    narrow_sums: bool


def quantise(path: Path, scheme: Scheme) -> None:
    """Rewrite the file's products of tokens with a weight matrix."""
    model = onnx.load(path)
    graph = model.graph
    weights = {
        w.name: w for w in graph.initializer if len(w.dims) == 2 and min(w.dims) >= _NARROWEST
    }
    constants: dict[str, NDArray[np.generic]] = {
        "last axis": np.array([-1], np.int64),
        "step": np.array(1 / 255 if scheme.shifted else 1 / 127, np.float32),
        "zero": np.array(0 if scheme.shifted else 128, np.uint8),
    }
    nodes, done = [], set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights:
            nodes.append(node)
            continue
        (tokens, matrix), (output,) = node.input, node.output
        if matrix not in done:
            codes, scales = _weight_codes(to_array(weights[matrix]), scheme)
            constants |= {f"{matrix}/codes": codes, f"{matrix}/scales": scales}
            if scheme.shifted:
                constants[f"{matrix}/sums"] = codes.sum(axis=0, dtype=np.float32) * scales
        if tokens not in done:
            nodes += _token_codes(tokens, scheme)
        done |= {matrix, tokens}
        nodes += _product(tokens, matrix, output, scheme)
    used = {name for node in nodes for name in node.input}
    for name in weights.keys() - used:
        graph.initializer.remove(weights[name])
    graph.initializer.extend(from_array(value, name) for name, value in constants.items())
    del graph.node[:]
    graph.node.extend(nodes)
    model.opset_import.append(make_opsetid(_RUNTIME_OPERATORS, 1))
    onnx.save(model, path)


def _weight_codes(
    values: NDArray[np.float32], scheme: Scheme
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """[inputs, outputs] as codes of that shape, and a scale for each output."""
    largest = np.abs(values).max(axis=0)
    if scheme.narrow_sums:  # Two rounded codes then add to at most 128, and 128 * 255 fits.
        largest = np.maximum(largest, np.abs(values[1:] + values[:-1]).max(axis=0))
    scales = largest / 127 + np.float32(1e-12)
    return np.rint(values / scales).astype(np.int8), scales


def _token_codes(tokens: str, scheme: Scheme) -> list[NodeProto]:
    """[texts, length, inputs] as codes of that shape, and a scale for each token."""
    least, sizes, scales = f"{tokens}/least", f"{tokens}/sizes", f"{tokens}/scales"
    if scheme.shifted:
        nodes = [
            make_node("ReduceMin", [tokens, "last axis"], [least]),
            make_node("Sub", [tokens, least], [sizes]),
        ]
    else:
        nodes = [make_node("Abs", [tokens], [sizes])]
    return [
        *nodes,
        make_node("ReduceMax", [sizes, "last axis"], [scales]),
        make_node("Div", [sizes if scheme.shifted else tokens, scales], [f"{tokens}/scaled"]),
        make_node("QuantizeLinear", [f"{tokens}/scaled", "step", "zero"], [f"{tokens}/codes"]),
    ]


def _product(tokens: str, matrix: str, output: str, scheme: Scheme) -> list[NodeProto]:
    factors = [f"{tokens}/codes", f"{matrix}/codes", "step", f"{matrix}/scales", "zero"]
    product = f"{output}/shifted" if scheme.shifted else output
    nodes = [
        make_node("MatMulIntegerToFloat", factors, [f"{output}/scaled"], domain=_RUNTIME_OPERATORS),
        make_node("Mul", [f"{output}/scaled", f"{tokens}/scales"], [product]),
    ]
    if scheme.shifted:
        nodes += [
            make_node("Mul", [f"{tokens}/least", f"{matrix}/sums"], [f"{output}/shift"]),
            make_node("Add", [product, f"{output}/shift"], [output]),
        ]
    return nodes
