"""A torch model's weights, to and from its folder."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from safetensors.torch import load_file, save

from factwise.artifacts.folder import (
    CONFIG_FILE,
    RECORD_FILE,
    WEIGHTS_FILE,
    check_replaceable,
    intact,
)
from factwise.files.atomic import atomic_path
from factwise.nn.model import TorchModel

# The folder format fixes these weights' names.
_STORED_AS = {
    "reader.features.weight": "reader.marks.weight",
    "reader.match_features.weight": "reader.match_marks.weight",
}


def load_weights(model: TorchModel, folder: Path) -> None:
    own_names = {stored: own for own, stored in _STORED_AS.items()}
    with intact(folder / WEIGHTS_FILE):
        stored = load_file(folder / WEIGHTS_FILE)
        model.network.load_state_dict({own_names.get(name, name): stored[name] for name in stored})
        if not all(parameter.isfinite().all() for parameter in model.network.parameters()):
            raise ValueError


def save_model(model: TorchModel, folder: Path, record: Mapping[str, Any] | None = None) -> None:
    """Write a folder that needs nothing outside it. `record` says how the model was trained."""
    check_replaceable(folder)
    config = model.config.stored()
    with atomic_path(folder) as draft:
        draft.mkdir()
        (draft / CONFIG_FILE).write_text(json.dumps(config, indent=2) + "\n")
        weights = {
            _STORED_AS.get(name, name): value.cpu()
            for name, value in model.network.state_dict().items()
        }
        (draft / WEIGHTS_FILE).write_bytes(save(weights))
        model.save_extras(draft)
        if record:
            (draft / RECORD_FILE).write_text(json.dumps(record, indent=2) + "\n")
