"""A transformer's two halves as ONNX graphs, written straight from its weights.

Tokens lie end to end, [tokens, size], and are padded for attention alone. `layout.py` makes the
indices that move them between the two.
"""

from pathlib import Path

import numpy as np

from factwise.artifacts.checkpoint import Checkpoint, label_order
from factwise.errors import FactwiseError
from factwise.runtime.arrays import Floats
from factwise.runtime.graphs.builder import Graph
from factwise.runtime.graphs.families import Architecture
from factwise.runtime.graphs.layer_weights import Layer, LayerWeights, Linear, Norm
from factwise.runtime.graphs.quantiser import after_gelu, balanced_product
from factwise.runtime.graphs.sample import seen_in
from factwise.runtime.transformer import Head


class Encoder:
    """Writes one graph. A sample text's states go through each layer as it is written."""

    def __init__(
        self, path: Path, checkpoint: Checkpoint, shape: Architecture, adapter: Path | None
    ) -> None:
        assert checkpoint.weights is not None
        self._path, self._graph = path, Graph(path.with_suffix(".weights"))
        self._checkpoint, self._weights, self._shape = checkpoint, checkpoint.weights, shape
        self._layers = LayerWeights(checkpoint.weights, shape, adapter)

    def write_lower(self, sample: Floats, sample_types: list[int]) -> Floats:
        """Word embeddings, [tokens, size] -> the middle layer's states. It returns the sample's."""
        graph, module = self._graph, self._shape.family.embeddings
        states = graph.input("tokens", np.float32)
        if self._shape.absolute_positions:
            table = self._weights[f"{module}.position_embeddings.weight"]
            table = table[self._shape.first_position :]
            states = graph("Add", states, graph("Gather", table, graph.input("positions")))
            sample = sample + table[: len(sample)]
        if (name := f"{module}.token_type_embeddings.weight") in self._weights:
            table = self._weights[name]
            types = graph("Gather", table, graph.input("types")) if len(table) > 1 else table
            states = graph("Add", states, types)
            sample = sample + table.take(sample_types, axis=0, mode="clip")
        norm = self._layers.norm(f"{module}.LayerNorm")
        states, sample = self._normalised(states, norm), norm(sample)
        for number in range(self._shape.lower_layers):
            states, sample = self._layer(states, sample, number, firsts_only=False)
        self._path.write_bytes(graph.finished(states))
        return sample

    def write_upper(self, sample: Floats, head: Head) -> None:
        """The middle layer's states -> [tokens, 2] for spans, or else [texts, logits]."""
        graph, name = self._graph, self._checkpoint.name
        pooler, activation, classifier = self._shape.family.pooler
        last = "qa_outputs" if head == "qa" else classifier
        if f"{last}.weight" not in self._weights:
            raise FactwiseError(
                f"{name}: has no trained head for {head}; choose a fine-tuned model"
            )
        matrix, bias = self._layers.linear(last)
        if head == "nli":
            order = label_order(name, self._checkpoint.config.get("id2label", {}))
            matrix, bias = matrix[order], bias[order]
        states = graph.input("tokens", np.float32)
        numbers = range(self._shape.lower_layers, self._shape.layers)
        for number in numbers:
            is_last = head != "qa" and number == numbers[-1]
            states, sample = self._layer(states, sample, number, firsts_only=is_last)
        if head != "qa":
            states = states if numbers else graph("Gather", states, graph.input("firsts"))
            states = graph(
                activation, graph("Gemm", states, *self._layers.linear(pooler), transB=1)
            )
        self._path.write_bytes(graph.finished(graph("Gemm", states, matrix, bias, transB=1)))

    def _layer(
        self, states: str, sample: Floats, number: int, *, firsts_only: bool
    ) -> tuple[str, Floats]:
        """With `firsts_only`, just each text's first token goes on after attention."""
        graph, layer = self._graph, self._layers.layer(number)
        seen = seen_in(layer, sample, self._shape)
        attended = self._attention(self._affine(states, layer.projections, seen.projections), layer)
        if firsts_only:
            attended, states = (
                graph("Gather", own, graph.input("firsts")) for own in (attended, states)
            )
        update = self._affine(attended, layer.attended, seen.attended)
        states = self._normalised(graph("Add", states, update), layer.attended_norm)
        # GELU by tanh takes half the time, and errs far less than the rounding after it.
        inner = graph("FastGelu", *balanced_product(graph, states, layer.inner, seen.inner))
        update = after_gelu(graph, inner, layer.output, seen.output)
        return self._normalised(graph("Add", states, update), layer.output_norm), seen.states

    def _attention(self, projected: str, layer: Layer) -> str:
        graph, shape = self._graph, self._shape
        width = shape.size // shape.heads
        rows = graph("Reshape", projected, [-1, width])
        queries, keys, values = (  # [heads, texts, length, width]
            graph("Gather", rows, graph.input(name)) for name in ("queries", "keys", "values")
        )
        scores = graph("FusedMatMul", queries, keys, transB=1)  # [heads, texts, length, length]
        if layer.positions:
            as_queries, as_keys = layer.positions
            scores = graph("Add", scores, self._relative(queries, as_keys, "behind"))
            from_positions = self._relative(keys, as_queries, "ahead")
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

    def _affine(self, tokens: str, linear: Linear, sample: Floats) -> str:
        return self._graph("Add", *balanced_product(self._graph, tokens, linear, sample))

    def _normalised(self, states: str, norm: Norm) -> str:
        return self._graph(
            "LayerNormalization", states, norm.scale, norm.bias, epsilon=norm.epsilon
        )
