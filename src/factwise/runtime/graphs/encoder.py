"""A transformer's two halves as ONNX graphs, written straight from its weights.

Tokens lie end to end, [tokens, size], and are padded for attention alone. `layout.py` makes the
indices that move them between the two.
"""

from pathlib import Path

import numpy as np

from factwise.artifacts.checkpoint import Checkpoint, Weights, label_order
from factwise.errors import FactwiseError, file_error
from factwise.runtime.arrays import Floats
from factwise.runtime.graphs.builder import Graph
from factwise.runtime.graphs.families import Architecture
from factwise.runtime.graphs.quantiser import Spread, product
from factwise.runtime.transformer import Head


class Encoder:
    """Writes one graph. An `adapter` holds `MODULE.up` and `MODULE.down` for linear modules."""

    def __init__(
        self, path: Path, checkpoint: Checkpoint, shape: Architecture, adapter: Path | None
    ) -> None:
        assert checkpoint.weights is not None
        self._path, self._graph = path, Graph(path.with_suffix(".weights"))
        self._checkpoint, self._weights = checkpoint, checkpoint.weights
        self._shape, self._family = shape, shape.family
        self._adapter = Weights(adapter) if adapter else None
        if self._adapter:
            _check_adapter(self._adapter, self._weights)

    def write_lower(self) -> None:
        """Word embeddings, [tokens, size] -> the middle layer's states, of that shape."""
        graph, module = self._graph, self._family.embeddings
        states = graph.input("tokens", np.float32)
        if self._shape.absolute_positions:
            table = self._weights[f"{module}.position_embeddings.weight"]
            table = table[self._shape.first_position :]
            states = graph("Add", states, graph("Gather", table, graph.input("positions")))
        if (name := f"{module}.token_type_embeddings.weight") in self._weights:
            table = self._weights[name]
            types = graph("Gather", table, graph.input("types")) if len(table) > 1 else table
            states = graph("Add", states, types)
        states = self._normalised(states, f"{module}.LayerNorm")
        for layer in range(self._shape.lower_layers):
            states = self._layer(states, layer, firsts_only=False)
        self._path.write_bytes(graph.finished(states))

    def write_upper(self, head: Head) -> None:
        """The middle layer's states -> [tokens, 2] for spans, or else [texts, logits]."""
        graph, name = self._graph, self._checkpoint.name
        pooler, activation, classifier = self._family.pooler
        last = "qa_outputs" if head == "qa" else classifier
        if f"{last}.weight" not in self._weights:
            raise FactwiseError(
                f"{name}: has no trained head for {head}; choose a fine-tuned model"
            )
        matrix, bias = self._linear(last)
        if head == "nli":
            order = label_order(name, self._checkpoint.config.get("id2label", {}))
            matrix, bias = matrix[order], bias[order]
        states = graph.input("tokens", np.float32)
        layers = range(self._shape.lower_layers, self._shape.layers)
        for layer in layers:
            states = self._layer(states, layer, firsts_only=head != "qa" and layer == layers[-1])
        if head != "qa":
            states = states if layers else graph("Gather", states, graph.input("firsts"))
            states = graph(activation, graph("Gemm", states, *self._linear(pooler), transB=1))
        self._path.write_bytes(graph.finished(graph("Gemm", states, matrix, bias, transB=1)))

    def _layer(self, states: str, number: int, *, firsts_only: bool) -> str:
        """With `firsts_only`, just each text's first token goes on after attention."""
        graph, family = self._graph, self._family
        layer = f"{family.layer}.{number}"
        attended = self._attention(states, layer)
        if firsts_only:
            attended, states = (
                graph("Gather", own, graph.input("firsts")) for own in (attended, states)
            )
        update = self._affine(attended, *self._linear(f"{layer}.{family.attended}"), "centred")
        states = self._normalised(graph("Add", states, update), f"{layer}.{family.attended_norm}")
        matrix, bias = self._linear(f"{layer}.{family.inner}")
        inner = graph("BiasGelu", product(graph, states, matrix, "shifted"), bias)
        update = self._affine(inner, *self._linear(f"{layer}.{family.output}"), "gelu")
        return self._normalised(graph("Add", states, update), f"{layer}.{family.output_norm}")

    def _attention(self, states: str, layer: str) -> str:
        graph, shape = self._graph, self._shape
        width = shape.size // shape.heads
        scale = np.float32((width * (3 if shape.buckets else 1)) ** -0.5)
        modules = [f"{layer}.{name}" for name in self._family.projections]
        matrix, bias = map(np.concatenate, zip(*map(self._linear, modules), strict=True))
        matrix[: shape.size] *= scale
        bias[: shape.size] *= scale
        rows = graph("Reshape", self._affine(states, matrix, bias, "shifted"), [-1, width])
        queries, keys, values = (  # [heads, texts, length, width]
            graph("Gather", rows, graph.input(name)) for name in ("queries", "keys", "values")
        )
        scores = graph("FusedMatMul", queries, keys, transB=1)  # [heads, texts, length, length]
        if shape.buckets:
            to_positions = self._relative(queries, self._positions(modules[1]), "behind")
            from_positions = self._relative(keys, self._positions(modules[0]) * scale, "ahead")
            scores = graph("Add", scores, to_positions)
            scores = graph("Add", scores, graph("Transpose", from_positions, perm=[0, 1, 3, 2]))
        shares = graph("Softmax", graph("Add", scores, graph.input("mask", np.float32)))
        rows = graph("Reshape", graph("MatMul", shares, values), [-1, width])
        return graph("Reshape", graph("Gather", rows, graph.input("packed")), [-1, shape.size])

    def _relative(self, tokens: str, positions: Floats, distances: str) -> str:
        """Each token's score for its distance to each other: [heads, texts, length, length].

        A token is scored against 2 * length distances, and needs a run of them that starts one
        earlier for each next token. Rows that are cut one shorter line those runs up.
        """
        graph = self._graph
        heads, _, width = positions.shape
        near = graph("Gather", positions, graph.input(distances), axis=1)
        scores = graph("FusedMatMul", graph("Reshape", tokens, [heads, -1, width]), near, transB=1)
        flat = graph("Reshape", scores, graph.input("flat_shape"))
        flat = graph("Slice", flat, graph.input("skew_start"), [-1], [2])
        skewed = graph("Reshape", flat, graph.input("skewed_shape"))
        return graph("Slice", skewed, [0], graph.input("length"), [3])

    def _positions(self, module: str) -> Floats:
        """DeBERTa's relative positions, projected without the adapter: [heads, buckets, width]."""
        weights, shape = self._weights, self._shape
        table = weights["deberta.encoder.rel_embeddings.weight"][: 2 * shape.buckets]
        table = table - table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + shape.epsilon)
        table *= weights["deberta.encoder.LayerNorm.weight"]
        table += weights["deberta.encoder.LayerNorm.bias"]
        projected = table @ weights[f"{module}.weight"].T + weights[f"{module}.bias"]
        return projected.reshape(len(table), shape.heads, -1).transpose(1, 0, 2)

    def _affine(self, tokens: str, matrix: Floats, bias: Floats, spread: Spread) -> str:
        return self._graph("Add", product(self._graph, tokens, matrix, spread), bias)

    def _normalised(self, states: str, module: str) -> str:
        scale, bias = (self._weights[f"{module}.{part}"] for part in ("weight", "bias"))
        return self._graph("LayerNormalization", states, scale, bias, epsilon=self._shape.epsilon)

    def _linear(self, module: str) -> tuple[Floats, Floats]:
        """[outputs, inputs] and [outputs]."""
        matrix = self._weights[f"{module}.weight"]
        if self._adapter and f"{module}.up" in self._adapter:
            matrix = matrix + self._adapter[f"{module}.up"] @ self._adapter[f"{module}.down"]
        return matrix, self._weights[f"{module}.bias"]


def _check_adapter(adapter: Weights, weights: Weights) -> None:
    for name in adapter.shapes:
        module, _, part = name.rpartition(".")
        if part in ("up", "down"):
            up, down = (adapter.shapes.get(f"{module}.{own}", ()) for own in ("up", "down"))
            if up[1:] != down[:1] or up[:1] + down[1:] != weights.shapes.get(f"{module}.weight"):
                raise file_error(adapter.path, f"{name} does not fit the backbone")
