"""Model folders: JSON and safetensors, with a format version."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from pydantic import ValidationError
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from factwise.errors import FactwiseError, file_error, first_problem
from factwise.files.atomic import atomic_path
from factwise.files.json_files import read_json
from factwise.files.places import SHIPPED, PathArgument
from factwise.tasks.lite.model import VECTORS_FILE, LiteConfig, LiteModel, load_vectors
from factwise.tasks.model import Model, Task
from factwise.tasks.pretrained.backbone import Backbone
from factwise.tasks.pretrained.model import PretrainedConfig, PretrainedModel

FORMAT_VERSION = 1
SHIPPED_MODELS = ("nli", "qa", "nli-lite", "qa-lite")
TASK_NAMES: dict[Task, str] = {"nli": "entailment", "qa": "question answering"}

CONFIG_FILE = "config.json"
WEIGHTS_FILE = "model.safetensors"
RECORD_FILE = "training.json"

_REMEDY = "copy the model folder again"


def find_model(name: PathArgument) -> Path:
    """The folder of a shipped model or of a path. A task's default model has the task's name."""
    if name in SHIPPED_MODELS:
        return SHIPPED / name
    if not Path(name).is_dir():
        raise file_error(name, f"no such model; use {', '.join(SHIPPED_MODELS)} or a model folder")
    return Path(name)


def read_config(folder: Path) -> LiteConfig | PretrainedConfig:
    path = folder / CONFIG_FILE
    fields = read_json(path)
    version = fields.pop("format_version", None) if isinstance(fields, dict) else None
    if not isinstance(version, int):
        raise file_error(path, "not the config of a factwise model, as it has no format_version")
    if version > FORMAT_VERSION:
        raise file_error(
            path,
            f"the model has the newer format version {version}, and this factwise reads up to "
            f"{FORMAT_VERSION}; upgrade factwise",
        )
    try:
        kind = PretrainedConfig if fields.get("kind") == "pretrained" else LiteConfig
        return kind.model_validate(fields)
    except ValidationError as error:
        raise file_error(path, f"damaged ({first_problem(error)}); {_REMEDY}") from None


def load_model(
    name: PathArgument, device: torch.device, *, task: Task | None = None, exact: bool = True
) -> Model:
    folder = find_model(name)
    config = read_config(folder)
    if task not in (None, config.task):
        cause = f"is a model for {TASK_NAMES[config.task]}; use {task} or another"
        raise file_error(name, f"{cause} for {TASK_NAMES[task]}")
    # Loading must not use up the caller's random numbers.
    with torch.random.fork_rng(devices=[]):
        model: Model
        if isinstance(config, PretrainedConfig):
            model = PretrainedModel(config, _backbone(config, device, exact=exact))
        else:
            with _intact(folder / VECTORS_FILE):
                model = LiteModel(config, load_vectors(folder, config.network.vector_size))
    with _intact(folder / WEIGHTS_FILE):
        model.network.load_state_dict(load_file(folder / WEIGHTS_FILE))
        if not all(parameter.isfinite().all() for parameter in model.network.parameters()):
            raise ValueError
    model.network.to(device).eval()
    return model


def save_model(model: Model, folder: Path, record: Mapping[str, Any] | None = None) -> None:
    """Write a folder that needs nothing outside it. `record` says how the model was trained."""
    check_replaceable(folder)
    config = {"format_version": FORMAT_VERSION, **model.config.model_dump(mode="json")}
    with atomic_path(folder) as draft:
        draft.mkdir()
        (draft / CONFIG_FILE).write_text(json.dumps(config, indent=2) + "\n")
        weights = {name: value.cpu() for name, value in model.network.state_dict().items()}
        (draft / WEIGHTS_FILE).write_bytes(save(weights))
        model.save_extras(draft)
        if record:
            (draft / RECORD_FILE).write_text(json.dumps(record, indent=2) + "\n")


def check_replaceable(folder: Path) -> None:
    """Saving replaces the whole folder, so it may hold nothing but a model."""
    own = {CONFIG_FILE, WEIGHTS_FILE, VECTORS_FILE, RECORD_FILE}
    if folder.exists() and (not folder.is_dir() or {p.name for p in folder.iterdir()} - own):
        raise FactwiseError(f"{folder}: holds other files than a model's; choose a new folder")


def _backbone(config: PretrainedConfig, device: torch.device, *, exact: bool) -> Backbone:
    # Each of these takes long to import, and a model needs only one.
    if device.type == "cpu" and not exact:
        from factwise.tasks.pretrained.exported import load_exported

        return load_exported(config.backbone, config.revision, config.task)
    from factwise.tasks.pretrained.hub import load_backbone

    return load_backbone(config.backbone, config.revision, config.task, device)


@contextmanager
def _intact(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, SafetensorError, RuntimeError, ValueError, KeyError, TypeError):
        raise file_error(path, f"missing, damaged or cut short; {_REMEDY}") from None
