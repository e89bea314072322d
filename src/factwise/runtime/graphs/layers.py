"""The small layers of `nn/` in an ONNX graph, by the names of their weights.

Run such a graph on one thread: ONNX Runtime's threads would race in a scatter with repeated rows.
"""

import numpy as np

from factwise.artifacts.weights import TrainedWeights
from factwise.runtime.arrays import Floats
from factwise.runtime.graphs.builder import Graph

# Torch orders an LSTM's gates input, forget, cell, output; ONNX input, output, forget, cell.
_GATES = [0, 3, 1, 2]
# What a gap adds to each gate, in ONNX's order. It shuts them, which leaves a state of zeros.
_AT_A_GAP = np.array([-1e4, -1e4, -1e4, 0], np.float32)


class Layers:
    """Tokens lie end to end, [tokens, size]. `lanes.py` makes the indices."""

    def __init__(self, weights: TrainedWeights) -> None:
        self.graph, self.weights = Graph(), weights

    def linear(self, module: str, tokens: str) -> str:
        matrix, bias = self.weights[f"{module}.weight"].T, self.weights.get(f"{module}.bias")
        if bias is None:
            return self.graph("MatMul", tokens, matrix)
        return self.graph("Gemm", tokens, matrix, bias)

    def joined(self, *parts: str) -> str:
        return self.graph("Concat", *parts, axis=-1)

    def mixed(self, gate: str, kept: str, new: str) -> str:
        graph = self.graph
        keep = graph("Sigmoid", self.linear(gate, self.joined(kept, new)))
        return graph("Add", new, graph("Mul", keep, graph("Sub", kept, new)))

    def scattered(self, table: str, rows: str, values: str, reduction: str = "none") -> str:
        rows = self.graph("Unsqueeze", rows, [1])
        return self.graph("ScatterND", table, rows, values, reduction=reduction)

    def rectified_max(self, values: str, groups: str, shape: str) -> str:
        """ReLU, then the maximum within each group: [items, n], [items] -> `shape`."""
        return self.scattered(self.graph("ConstantOfShape", shape), groups, values, "max")

    def bilstm(self, module: str, table: str, lanes: str, marker: Floats | None = None) -> str:
        """[rows, size] -> [tokens, 2 * width]. Each token's input ends in the `marker`."""
        graph = self.graph
        inputs, states = (self._gates(module, f"weight_{part}_l0") for part in ("ih", "hh"))
        bias = self._gates(module, "bias_ih_l0") + self._gates(module, "bias_hh_l0")
        if marker is not None:
            inputs, of_marker = np.split(inputs, [-len(marker)], axis=2)
            bias += of_marker @ marker
        width = states.shape[2]
        at_a_gap = np.tile(_AT_A_GAP.repeat(width)[:, None], (2, 1, 1))
        tokens = graph("Gather", table, graph.input(f"{lanes}_sources"))  # [time, lanes, size]
        output = graph(
            "LSTM",
            self.joined(tokens, graph.input(f"{lanes}_gaps", np.float32)),
            np.concatenate([inputs, at_a_gap], axis=2),
            states,
            np.concatenate([bias, np.zeros_like(bias)], axis=1),
            hidden_size=width,
            direction="bidirectional",
        )
        output = graph("Reshape", output, [-1, width])
        output = graph("Gather", output, graph.input(f"{lanes}_places"))  # [tokens, 2, width]
        return graph("Reshape", output, [-1, 2 * width])

    def refined(self, table: str, steps: int) -> str:
        """`nn.Refiner`: [words, width] -> [words, width]."""
        graph = self.graph
        for step, marker in enumerate(np.eye(steps, dtype=np.float32)):
            read_lemmas, rows, row_lemmas = (
                graph.input(f"step{step}_{name}") for name in ("read_lemmas", "rows", "row_lemmas")
            )
            read = self.bilstm("refiner.reader", table, f"step{step}", marker)
            read = self.linear("refiner.projection", read)
            pooled = self.rectified_max(read, read_lemmas, graph("Shape", table))
            kept, new = graph("Gather", table, rows), graph("Gather", pooled, row_lemmas)
            table = self.scattered(table, rows, self.mixed("refiner.gate", kept, new))
        return table

    def _gates(self, module: str, name: str) -> Floats:
        """[2 ways, 4 * width, ...]."""
        both = np.stack(
            [self.weights[f"{module}.{way}.{name}"] for way in ("forwards", "backwards")]
        )
        return both.reshape(2, 4, -1)[:, _GATES].reshape(both.shape)
