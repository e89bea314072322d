"""An ONNX file as a function of tensors."""

from pathlib import Path

import onnxruntime
import torch
from torch import Tensor

INPUTS = ("embeddings", "mask", "types")


class Session:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        options.log_severity_level = 3
        # Threads that spin on after a run would take the cores from torch's.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        self._names = {node.name for node in self._session.get_inputs()}

    def __call__(self, *tensors: Tensor) -> Tensor:
        given = zip(INPUTS, tensors, strict=False)
        inputs = {name: tensor.detach().numpy() for name, tensor in given if name in self._names}
        return torch.from_numpy(self._session.run(None, inputs)[0])
