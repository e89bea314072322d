"""`nn.network.Network` as an ONNX graph. `layout.py` makes its inputs."""

import numpy as np

from factwise.artifacts.config import NetworkConfig
from factwise.artifacts.weights import TrainedWeights
from factwise.runtime.graphs.layers import Layers


def network_graph(config: NetworkConfig, weights: TrainedWeights) -> bytes:
    """It gives [pairs, 3], or [tokens of all passages, 2]."""
    layers = Layers({name.removeprefix("task_model."): own for name, own in weights.items()})
    graph = layers.graph
    table = graph("Gather", _embedded(layers, config), graph.input("forms"))  # [words, width]
    table = layers.refined(table, len(config.steps))
    tokens = graph("Gather", table, graph.input("words"))  # first texts, then second texts
    if config.lemma_feature or config.case_feature:
        tokens = layers.joined(tokens, graph.input("features", np.float32))
    is_esim = config.task_model == "esim"
    return graph.finished(_esim(layers, tokens) if is_esim else _spans(layers, tokens, config))


def _embedded(layers: Layers, config: NetworkConfig) -> str:
    """[forms, width]."""
    graph = layers.graph
    windows = graph("Gather", layers.weights["embedder.characters.weight"], graph.input("windows"))
    filtered = layers.linear("embedder.filters", graph("Flatten", windows))  # [characters, width]
    spelling = layers.rectified_max(filtered, graph.input("spelt"), graph.input("forms_shape"))
    if not config.vector_size:
        return spelling
    projected = layers.linear("embedder.projection", graph.input("vectors", np.float32))
    return layers.mixed("embedder.gate", graph("Relu", projected), spelling)


def _esim(layers: Layers, tokens: str) -> str:
    graph, sides = layers.graph, ("first", "second")
    encoded = layers.bilstm("encoder", tokens, "texts")  # [tokens, 2 * width]
    first, second = (_padded(layers, encoded, side) for side in sides)
    scores = graph("FusedMatMul", first, second, transB=1)  # [pairs, first, second]
    views = [
        graph("GatherND", _attended(layers, own, other, other_side), graph.input(f"{side}_places"))
        for own, other, side, other_side in (
            (scores, second, *sides),
            (graph("Transpose", scores, perm=[0, 2, 1]), first, *sides[::-1]),
        )
    ]
    aligned = graph("Concat", *views, axis=0)
    # The layer takes [e; a; e - a; e * a], whose third part folds into the first two.
    own, other, difference, product = np.split(layers.weights["compare.0.weight"].T, 4)
    compared = graph("Gemm", encoded, own + difference, layers.weights["compare.0.bias"])
    compared = graph("Gemm", aligned, other - difference, compared)
    compared = graph("Gemm", graph("Mul", encoded, aligned), product, compared)
    states = layers.bilstm("composer", graph("Relu", compared), "texts")
    pooled = []
    for side in sides:
        padded = _padded(layers, states, side)
        mean = graph("MatMul", graph("Softmax", graph.input(f"{side}_mask", np.float32)), padded)
        pooled += [mean, graph("ReduceMax", padded, [1])]  # each [pairs, 1, 2 * width]
    hidden = layers.linear("output.1", graph("Flatten", layers.joined(*pooled)))
    return layers.linear("output.4", graph("Tanh", hidden))


def _spans(layers: Layers, states: str, config: NetworkConfig) -> str:
    graph, linear = layers.graph, layers.linear
    for layer in range(config.layers):
        states = layers.bilstm(f"encoders.{layer}", states, "texts")
    passage = linear("passage_projection", graph("Gather", states, graph.input("first_tokens")))
    question = linear("question_projection", _padded(layers, states, "second"))
    scores = graph("Transpose", linear("question_attention", question), perm=[0, 2, 1])
    summary = graph("Flatten", _attended(layers, scores, question, "second"))  # [passages, width]
    summary = graph("Gather", summary, graph.input("first_owners"))
    joined = layers.joined(passage, summary, graph("Mul", passage, summary))
    hidden = {end: graph("Relu", linear(f"{end}.0", joined)) for end in ("start", "end")}
    return layers.joined(*(linear(f"{end}.2", own) for end, own in hidden.items()))


def _padded(layers: Layers, tokens: str, side: str) -> str:
    """[texts, longest, size], padded with each text's first token."""
    return layers.graph("Gather", tokens, layers.graph.input(f"{side}_padded"))


def _attended(layers: Layers, scores: str, padded: str, side: str) -> str:
    """[texts, any, longest] and [texts, longest, size] -> [texts, any, size]."""
    graph = layers.graph
    shares = graph("Softmax", graph("Add", scores, graph.input(f"{side}_mask", np.float32)))
    return graph("MatMul", shares, padded)
