import numpy as np
import pytest

from factwise.runtime.graphs.builder import Graph
from factwise.runtime.graphs.quantiser import product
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
