"""Writing an ONNX graph, one operator at a time."""

from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

Value = str | NDArray[Any] | np.generic | list[int]
"""The name of a tensor, or a constant."""

RUNTIME_DOMAIN = "com.microsoft"
OPSET = 20

_RUNTIME_OPERATORS = {"FastGelu", "FusedMatMul", "MatMulIntegerToFloat"}
_IR_VERSION = 9
_PAGE = 4096


class Graph:
    """Large constants go to the file `weights`, if given, which ONNX Runtime maps into memory."""

    def __init__(self, weights: Path | None = None) -> None:
        self._weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._inputs: dict[str, ValueInfoProto] = {}
        self._small: dict[tuple[str, tuple[int, ...], bytes], str] = {}
        self._names = (f"_{number}" for number in count())

    def input(self, name: str, kind: type[np.generic] = np.int64) -> str:
        element = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
        self._inputs[name] = helper.make_tensor_value_info(name, element, None)
        return name

    def __call__(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        """Add an operator, and name its first output."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        domain = RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else None
        output = next(self._names)
        self.nodes.append(helper.make_node(operator, names, [output], domain=domain, **attributes))
        return output

    def finished(self, *outputs: str) -> bytes:
        results = [helper.make_tensor_value_info(own, TensorProto.FLOAT, None) for own in outputs]
        inputs = list(self._inputs.values())
        graph = helper.make_graph(self.nodes, "graph", inputs, results, self.constants)
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION)
        return bytes(model.SerializeToString())

    def _constant(self, value: NDArray[Any] | np.generic | list[int]) -> str:
        array = np.array(value, np.int64) if isinstance(value, list) else np.asarray(value)
        if self._weights and array.nbytes > 4 * _PAGE:
            self.constants.append(self._outside(array, self._weights))
            return self.constants[-1].name
        key = (array.dtype.str, array.shape, array.tobytes())
        if key not in self._small:
            self._small[key] = next(self._names)
            self.constants.append(numpy_helper.from_array(array, self._small[key]))
        return self._small[key]

    def _outside(self, array: NDArray[Any], path: Path) -> TensorProto:
        tensor = TensorProto(
            name=next(self._names),
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=TensorProto.EXTERNAL,
        )
        with path.open("ab") as file:
            file.write(bytes(-file.tell() % _PAGE))
            place = {"location": path.name, "offset": file.tell(), "length": array.nbytes}
            file.write(np.ascontiguousarray(array).data)
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return tensor
