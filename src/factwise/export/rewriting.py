"""Int8 matrix products in a graph that torch has exported."""

from pathlib import Path

import onnx
from onnx.helper import make_opsetid
from onnx.numpy_helper import to_array

from factwise.runtime.graphs.builder import RUNTIME_DOMAIN, Graph
from factwise.runtime.graphs.quantiser import product


def quantise(path: Path) -> None:
    """Rewrite the file's products of tokens with a weight matrix."""
    model, rewritten = onnx.load(path), Graph(path.with_suffix(".weights"))
    graph = model.graph
    weights = {weight.name: weight for weight in graph.initializer if len(weight.dims) == 2}
    for node in graph.node:
        if node.op_type == "MatMul" and node.input[1] in weights:
            product(rewritten, node.input[0], to_array(weights[node.input[1]]).T, "shifted")
            rewritten.nodes[-1].output[0] = node.output[0]
        else:
            rewritten.nodes.append(node)
    for name in weights.keys() - {name for node in rewritten.nodes for name in node.input}:
        graph.initializer.remove(weights[name])
    graph.initializer.extend(rewritten.constants)
    del graph.node[:]
    graph.node.extend(rewritten.nodes)
    model.opset_import.append(make_opsetid(RUNTIME_DOMAIN, 1))
    path.write_bytes(model.SerializeToString())
