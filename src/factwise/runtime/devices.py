"""Whether torch is worth importing to look for a GPU. That takes seconds."""

import os
import shutil
from importlib.util import find_spec
from pathlib import Path

# Of NVIDIA's driver, of AMD's, and of a GPU that Windows passes on to Linux.
_DEVICE_FILES = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")


def may_have_gpu() -> bool:
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return False
    has_driver = any(Path(name).exists() for name in _DEVICE_FILES) or shutil.which("nvidia-smi")
    return bool(has_driver and find_spec("torch"))
