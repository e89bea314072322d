import numpy as np
import pytest

from factwise.runtime.graphs.builder import Graph
from factwise.runtime.graphs.layer_weights import Linear
from factwise.runtime.graphs.quantiser import after_gelu, balanced_product, product
from factwise.runtime.session import Session


def relative_error(tokens, matrix, spread):
    graph = Graph()
    output = product(graph, graph.input("x", np.float32), matrix.T.astype(np.float32), spread)
    result, expected = Session(graph.finished(output))(x=tokens.astype(np.float32)), tokens @ matrix
    return np.linalg.norm(result - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize("spread", ["centred", "shifted", "gelu"])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_codes_do_not_overflow(spread, sign):
    tokens = np.ones((1, 4, 64))
    tokens[..., 0] = -0.1
    matrix = sign * np.random.default_rng(0).uniform(0.9, 1, (64, 32))
    assert relative_error(tokens, matrix, spread) < 0.01


def test_shifting_keeps_more_of_tokens_with_an_outlier():
    random = np.random.default_rng(0)
    tokens, matrix = random.normal(size=(2, 8, 256)), random.normal(size=(256, 32))
    tokens[..., 3], matrix[3] = -40, 0
    plain, shifted = (relative_error(tokens, matrix, own) for own in ("centred", "shifted"))
    # Rounding to steps of 43 / 255 leaves an error of step / sqrt(12), or 0.05.
    assert shifted < 0.06 < plain


def error_with_a_sample(layer, tokens, matrix):
    """The first half of the tokens is the sample, and the second is measured."""
    sample, tokens = np.split(tokens.astype(np.float32), 2)
    linear, graph = Linear(matrix.T.astype(np.float32), np.ones(32, np.float32)), Graph()
    output = layer(graph, graph.input("x", np.float32), linear, sample)
    output = output if isinstance(output, str) else graph("Add", *output)
    expected = linear(tokens)
    return np.linalg.norm(Session(graph.finished(output))(x=tokens) - expected) / np.linalg.norm(
        expected
    )


def test_a_dimension_that_is_always_large_costs_the_others_nothing():
    random = np.random.default_rng(0)
    tokens, matrix = random.normal(size=(128, 256)), random.normal(size=(256, 32))
    tokens[:, 3], matrix[3] = 20 * tokens[:, 3] - 90, matrix[3] / 100
    assert error_with_a_sample(balanced_product, tokens, matrix) < 0.02
    assert relative_error(tokens, matrix, "shifted") > 0.06


def test_nor_does_one_huge_weight():
    random = np.random.default_rng(0)
    tokens, matrix = random.exponential(size=(128, 256)), random.normal(size=(256, 32))
    tokens[:, 3], matrix[3] = 0, 800
    assert error_with_a_sample(after_gelu, tokens, matrix) < 0.02
    assert relative_error(tokens, matrix, "gelu") > 0.5
