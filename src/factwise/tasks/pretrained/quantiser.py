"""Int8 matrix products for an ONNX graph.

ONNX Runtime's own quantiser gives a whole batch one scale, so a row's result depends on its
neighbours and one large value blurs all tokens. Here each token has its own scale.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx.helper import make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array

_NARROWEST = 32
_RUNTIME_OPERATORS = "com.microsoft"


def quantise(path: Path, weight_bits: int) -> None:
    """Rewrite the file's products of tokens with a weight matrix."""
    model = onnx.load(path)
    graph = model.graph
    weights = {
        w.name: w for w in graph.initializer if len(w.dims) == 2 and min(w.dims) >= _NARROWEST
    }
    nodes, done = [], set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in weights:
            nodes.append(node)
            continue
        (tokens, matrix), (output,) = node.input, node.output
        if matrix not in done:
            values = to_array(weights[matrix])  # [inputs, outputs]
            scales = np.abs(values).max(axis=0) / (2 ** (weight_bits - 1) - 1) + np.float32(1e-12)
            codes = np.rint(values / scales).astype(np.int8)
            graph.initializer.extend(
                [from_array(codes, f"{matrix}/codes"), from_array(scales, f"{matrix}/scales")]
            )
        if tokens not in done:
            nodes += [
                make_node("Abs", [tokens], [f"{tokens}/sizes"]),
                make_node("ReduceMax", [f"{tokens}/sizes", "last axis"], [f"{tokens}/scales"]),
                make_node("Div", [tokens, f"{tokens}/scales"], [f"{tokens}/scaled"]),
                make_node(
                    "QuantizeLinear", [f"{tokens}/scaled", "step", "zero"], [f"{tokens}/codes"]
                ),
            ]
        done |= {matrix, tokens}
        factors = [f"{tokens}/codes", f"{matrix}/codes", "step", f"{matrix}/scales", "zero"]
        nodes += [
            make_node(
                "MatMulIntegerToFloat", factors, [f"{output}/scaled"], domain=_RUNTIME_OPERATORS
            ),
            make_node("Mul", [f"{output}/scaled", f"{tokens}/scales"], [output]),
        ]
    used = {name for node in nodes for name in node.input}
    for name in weights.keys() - used:
        graph.initializer.remove(weights[name])
    constants = {
        "last axis": np.array([-1], np.int64),
        "step": np.float32(1 / 127),
        "zero": np.uint8(128),
    }
    graph.initializer.extend(
        from_array(np.asarray(value), name) for name, value in constants.items()
    )
    del graph.node[:]
    graph.node.extend(nodes)
    model.opset_import.append(make_opsetid(_RUNTIME_OPERATORS, 1))
    onnx.save(model, path)
