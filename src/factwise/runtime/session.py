"""An ONNX graph as a function of arrays. Only this module imports ONNX Runtime."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from factwise.runtime.threads import thread_count

# Left on, ONNX Runtime stores a device id and queues events to send. It reads this as it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime


class Session:
    """A graph that was written with fused operators loads faster without `optimise`."""

    def __init__(
        self, graph: Path | bytes, threads: int | None = None, *, optimise: bool = False
    ) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or thread_count()
        options.log_severity_level = 4  # Errors are raised as well.
        # Shapes seldom repeat, so a plan of memory for each would only pile up.
        options.enable_mem_pattern = False
        if not optimise:
            options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # Threads that spin on after a run would take the cores from other work.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], enable_fallback=False
        )
        self._names = {node.name for node in self._session.get_inputs()}

    def __call__(self, **arrays: NDArray[Any]) -> NDArray[Any]:
        return self.outputs(arrays)[0]

    def outputs(self, arrays: Mapping[str, NDArray[Any]]) -> list[NDArray[Any]]:
        """Arrays that the graph does not take are left out."""
        return list(self._session.run(None, {name: arrays[name] for name in self._names}))
