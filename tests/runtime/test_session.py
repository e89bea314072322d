import os
import subprocess
import sys

RUN_A_GRAPH = """
import numpy as np
from onnx import TensorProto, helper
from factwise.runtime.session import Session
x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, [1]) for name in "xy")
graph = helper.make_graph([helper.make_node("Neg", ["x"], ["y"])], "negate", [x], [y])
model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 20)])
print(Session(model.SerializeToString(), 1)(x=np.ones(1, np.float32)))
"""


def test_running_a_graph_stores_no_device_id_and_queues_no_telemetry(tmp_path):
    # ONNX Runtime also keeps quiet where it sees a variable of a CI system, so none is passed on.
    environment = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    environment["PYTHONPATH"] = os.environ.get("PYTHONPATH", "")
    output = subprocess.check_output([sys.executable, "-c", RUN_A_GRAPH], env=environment)
    assert output.strip() == b"[-1.]"
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
