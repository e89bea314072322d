"""Int8 matrix products for an ONNX graph.

ONNX Runtime's own quantiser gives a whole batch one scale, so a row's result depends on its
neighbours and one large value blurs all tokens. Here each token has its own scale.

A few dimensions of a transformer's states are far larger than the rest, and would set every
token's scale. Given a sample, they are shrunk, and their weights grow to match (Xiao et al. 2023).
"""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from factwise.runtime.arrays import Floats
from factwise.runtime.graphs.builder import Graph
from factwise.runtime.graphs.layer_weights import Linear

Spread = Literal["centred", "shifted", "gelu"]
"""What a token's codes span: a range around zero; its least to its greatest value, which halves
the rounding error if outliers lie on one side, for two more passes; or what a GELU can give."""

_NARROWEST = 32
_IN_FLOAT = 16
_GELU_LEAST, _GELU_ZERO = -0.17, 24
_TINY = np.float32(1e-12)


def balanced_product(
    graph: Graph, tokens: str, linear: Linear, sample: Floats
) -> tuple[str, Floats]:
    """The product, and the bias that is still to be added. `sample` is [tokens, inputs]."""
    matrix, centre, spreads = linear.matrix, sample.mean(axis=0), sample.std(axis=0)
    weights = np.sqrt(np.einsum("oi,oi->i", matrix, matrix))
    weights += weights.mean() / 100 + _TINY
    divisors = np.sqrt((np.maximum(spreads, np.median(spreads)) + _TINY) / weights)
    divisors /= np.median(divisors)
    tokens = graph("Mul", graph("Sub", tokens, centre), 1 / divisors)
    return product(graph, tokens, matrix * divisors, "centred"), linear(centre)


def after_gelu(graph: Graph, tokens: str, linear: Linear, sample: Floats) -> str:
    """The linear layer on a GELU's outputs, bias included.

    A few of these are huge, or have weights a thousand times the usual, beside which the rest
    would round to nothing. They stay in float.
    """
    matrix, sizes = linear.matrix, np.sqrt(np.mean(sample**2, axis=0))  # [inputs]
    peaks = np.maximum(matrix.max(axis=0), -matrix.min(axis=0)), sample.max(axis=0)
    kept = np.unique([own.argsort()[-min(_IN_FLOAT, len(own) // 8 + 1) :] for own in peaks])
    divisors = np.sqrt(np.maximum(sizes / (2 * np.median(sizes) + _TINY), 1)).clip(max=16)
    is_coded = np.ones_like(divisors)
    is_coded[kept] = 0
    shrunk = graph("Mul", tokens, is_coded / divisors)
    coded = product(graph, shrunk, matrix * (is_coded * divisors), "gelu")
    exact = graph("Gemm", graph("Gather", tokens, kept, axis=1), matrix[:, kept].T, linear.bias)
    return graph("Add", coded, exact)


def product(graph: Graph, tokens: str, matrix: Floats, spread: Spread) -> str:
    """[..., inputs] times a matrix of [outputs, inputs] -> [..., outputs]."""
    if min(matrix.shape) < _NARROWEST:
        return graph("MatMul", tokens, matrix.T)
    codes, scales = _weight_codes(matrix)
    if spread == "gelu":
        zero, steps = _GELU_ZERO, 255 - _GELU_ZERO
        sizes = graph("ReduceMax", tokens, [-1])
        sizes = graph("Max", sizes, np.float32(-_GELU_LEAST * steps / zero))
    elif spread == "shifted":
        zero, steps = 0, 255
        least = graph("ReduceMin", tokens, [-1])
        tokens = graph("Sub", tokens, least)
        sizes = graph("ReduceMax", tokens, [-1])
    else:
        zero, steps = 128, 127
        sizes = graph("Max", graph("ReduceMax", graph("Abs", tokens), [-1]), _TINY)
    step, zero_code = np.float32(1 / steps), np.uint8(zero)
    coded = graph("QuantizeLinear", graph("Div", tokens, sizes), step, zero_code)
    result = graph("MatMulIntegerToFloat", coded, codes.T, step, scales, zero_code)
    result = graph("Mul", result, sizes)
    if spread == "shifted":
        result = graph(
            "Add", result, graph("Mul", least, codes.sum(axis=1, dtype=np.float32) * scales)
        )
    return result


def _weight_codes(matrix: Floats) -> tuple[NDArray[np.int8], Floats]:
    """[outputs, inputs] as codes of that shape, and a scale for each output."""
    # Without VNNI, the products of each two weights are summed in 16 bits. Their codes must add
    # to at most 128, as 128 * 255 fits. One scheme for all processors lets them share a cache.
    pairs = matrix[:, :-1:2] + matrix[:, 1::2]
    ends = [end for own in (matrix, pairs) for end in (own.max(axis=1), -own.min(axis=1))]
    scales = np.max(ends, axis=0) / 127 + _TINY
    scaled = matrix / scales[:, None]
    return np.rint(scaled, out=scaled).astype(np.int8), scales
