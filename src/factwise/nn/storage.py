"""A torch model's weights, to and from its folder."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import save

from factwise.artifacts.folder import (
    CONFIG_FILE,
    RECORD_FILE,
    WEIGHTS_FILE,
    check_replaceable,
    intact,
)
from factwise.artifacts.weights import STORED_AS, read_weights
from factwise.files.atomic import atomic_path
from factwise.nn.model import TorchModel


def load_weights(model: TorchModel, folder: Path) -> None:
    weights = read_weights(folder)
    with intact(folder / WEIGHTS_FILE):
        model.network.load_state_dict({name: torch.tensor(own) for name, own in weights.items()})


def save_model(model: TorchModel, folder: Path, record: Mapping[str, Any] | None = None) -> None:
    """Write a folder that needs nothing outside it. `record` says how the model was trained."""
    check_replaceable(folder)
    config = model.config.stored()
    with atomic_path(folder) as draft:
        draft.mkdir()
        (draft / CONFIG_FILE).write_text(json.dumps(config, indent=2) + "\n")
        weights = {
            STORED_AS.get(name, name): value.cpu()
            for name, value in model.network.state_dict().items()
        }
        (draft / WEIGHTS_FILE).write_bytes(save(weights))
        model.save_extras(draft)
        if record:
            (draft / RECORD_FILE).write_text(json.dumps(record, indent=2) + "\n")
