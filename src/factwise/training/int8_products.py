"""A frozen linear layer whose products, forward and backward, are taken in int8.

Without bfloat16 instructions this is the one way to train an adapter faster on a CPU. The adapter
also meets the rounding that it will meet in prediction.
"""

from typing import Any

import numpy as np
import torch
from onnx import TensorProto
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info
from onnx.numpy_helper import from_array
from torch import Tensor, nn

from factwise.runtime.session import Session

_RUNTIME_OPERATORS = "com.microsoft"


class _Product:
    """Tokens, [tokens, inputs], times a fixed matrix, [inputs, outputs]."""

    def __init__(self, matrix: Tensor) -> None:
        # Two neighbouring products are summed in 16 bits, so their weights share the range.
        largest = torch.maximum(matrix.abs().amax(0), (matrix[1:] + matrix[:-1]).abs().amax(0))
        scales = largest / 127 + 1e-12
        constants = {
            "codes": (matrix / scales).round().to(torch.int8).contiguous().numpy(),
            "step": np.array(1 / 127, np.float32),
            "scales": scales.numpy(),
            "zero": np.array(128, np.uint8),
        }
        factors = ["token codes", "codes", "step", "scales", "zero"]
        graph = make_graph(
            [
                make_node("QuantizeLinear", ["tokens", "step", "zero"], ["token codes"]),
                make_node("MatMulIntegerToFloat", factors, ["output"], domain=_RUNTIME_OPERATORS),
            ],
            "product",
            [make_tensor_value_info("tokens", TensorProto.FLOAT, [None, len(matrix)])],
            [make_tensor_value_info("output", TensorProto.FLOAT, None)],
            [from_array(value, name) for name, value in constants.items()],
        )
        versions = [make_opsetid("", 20), make_opsetid(_RUNTIME_OPERATORS, 1)]
        model = make_model(graph, ir_version=9, opset_imports=versions)
        self._session = Session(model.SerializeToString(), torch.get_num_threads())

    def __call__(self, tokens: Tensor) -> Tensor:
        flat = tokens.detach().flatten(0, -2)
        scales = flat.abs().amax(dim=1, keepdim=True) + 1e-30  # [tokens, 1]
        product = torch.from_numpy(self._session(tokens=(flat / scales).numpy()))
        return product.mul_(scales).view(*tokens.shape[:-1], -1)


class _BothWays(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, tokens: Tensor, forward: _Product, backward: _Product) -> Tensor:
        context.product = backward
        return forward(tokens)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        return context.product(gradients[0]), None, None


class Int8Linear(nn.Module):
    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self._products, self.bias = (_Product(weight.T), _Product(weight)), linear.bias

    def forward(self, tokens: Tensor) -> Tensor:
        product: Tensor = _BothWays.apply(tokens, *self._products)  # type: ignore[no-untyped-call]
        return product if self.bias is None else product + self.bias
