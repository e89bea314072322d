"""The fast path on a CPU: a backbone in ONNX Runtime with int8 weights, kept in the user's cache.

Once the cache holds it, transformers is not even imported.
"""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from safetensors.torch import load_file
from tokenizers import Tokenizer

from factwise.export.tensor_session import TensorSession
from factwise.files.places import cache_folder
from factwise.nn.pretrained.backbone import Backbone
from factwise.runtime.subwords import Subwords
from factwise.types import Task

# Raise it when exports change, so that older ones are not used.
_EXPORT_VERSION = 2


def load_exported(name: str, revision: str, task: Task) -> Backbone:
    key = f"{revision}-{task}-{_EXPORT_VERSION}"
    folder = cache_folder() / "backbones" / key
    if folder.exists():
        with suppress(Exception):  # Whatever is wrong with it, it can be made again.
            return _open(folder, revision)
        shutil.rmtree(folder, ignore_errors=True)
    from factwise.export.exporter import export

    export(name, revision, task, folder)
    return _open(folder, revision)


def _open(folder: Path, revision: str) -> Backbone:
    about = json.loads((folder / "backbone.json").read_text())
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    return Backbone(
        revision,
        Subwords(tokenizer, about["limit"], about["unknown"]),
        load_file(folder / "table.safetensors")["table"],
        about["state_size"],
        TensorSession(folder / "whole.onnx"),
        TensorSession(folder / "lower_half.onnx"),
    )
