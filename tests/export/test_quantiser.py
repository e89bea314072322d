import numpy as np
import onnx
import pytest
import torch
from onnx import TensorProto, helper, numpy_helper

from factwise.export.quantiser import Scheme, quantise
from factwise.export.tensor_session import TensorSession


def relative_error(path, tokens, matrix, scheme):
    graph = helper.make_graph(
        [helper.make_node("MatMul", ["embeddings", "matrix"], ["output"])],
        "product",
        [helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, tokens.shape)],
        [helper.make_tensor_value_info("output", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(matrix.astype(np.float32), "matrix")],
    )
    opsets = [helper.make_opsetid("", 20)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), path)
    quantise(path, scheme)
    product, expected = TensorSession(path)(torch.tensor(tokens).float()).numpy(), tokens @ matrix
    return np.linalg.norm(product - expected) / np.linalg.norm(expected)


@pytest.mark.parametrize("shifted", [False, True])
@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_codes_do_not_overflow(tmp_path, shifted, sign):
    tokens = np.ones((1, 4, 64))
    tokens[..., 0] = -1
    matrix = sign * np.random.default_rng(0).uniform(0.9, 1, (64, 32))
    scheme = Scheme(shifted, narrow_sums=True)
    assert relative_error(tmp_path / "m.onnx", tokens, matrix, scheme) < 0.01


def test_shifting_keeps_more_of_tokens_with_an_outlier(tmp_path):
    random = np.random.default_rng(0)
    tokens, matrix = random.normal(size=(2, 8, 256)), random.normal(size=(256, 32))
    tokens[..., 3], matrix[3] = -40, 0
    plain, shifted = (
        relative_error(tmp_path / "m.onnx", tokens, matrix, Scheme(shifted, narrow_sums=True))
        for shifted in (False, True)
    )
    # Rounding to steps of 43 / 255 leaves an error of step / sqrt(12), or 0.05.
    assert shifted < 0.06 < plain
