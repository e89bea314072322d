"""`nn.fact_reader.FactReader.readout` as an ONNX graph."""

import numpy as np

from factwise.artifacts.weights import TrainedWeights
from factwise.runtime.graphs.layers import Layers
from factwise.runtime.refinement.features import EMBEDDING_SCALE


def reader_graph(weights: TrainedWeights) -> bytes:
    layers = Layers({name.removeprefix("reader."): own for name, own in weights.items()})
    graph, linear = layers.graph, layers.linear

    def given(name: str) -> str:
        return graph.input(name, np.float32)

    def projected(name: str) -> str:
        ones = np.ones(layers.weights[f"{name}.weight"].shape[1], np.float32)
        return linear(name, graph("LayerNormalization", given(name), ones))

    fact_rows = graph.input("fact_rows")
    table = graph("Mul", projected("embeddings"), np.float32(EMBEDDING_SCALE))
    table = graph("Add", table, linear("features", given("features")))  # [words, width]
    table = layers.scattered(table, fact_rows, projected("states"), "add")
    refined = layers.refined(table, steps=3)
    both = graph("Gather", layers.joined(table, refined), fact_rows)
    facts = layers.bilstm("rereader", both, "facts")  # [fact words, 2 * width]
    matches = layers.joined(
        graph("Gather", refined, graph.input("match_words")),
        graph("Gather", facts, graph.input("match_places")),
        linear("match_features", given("match_features")),
    )
    for module in ("match.0", "match.2"):
        matches = graph("Gelu", linear(module, matches))  # [matches, width] in the end
    heads = ("shift", "role", "pointer_queries", "pointer_distances")
    return graph.finished(
        graph("Reshape", linear("score", matches), [-1]),
        *(linear(head, matches) for head in heads),
        linear("pointer_keys", facts),
    )
