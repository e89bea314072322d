"""Model folders: JSON and safetensors, with a format version."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError
from safetensors import SafetensorError

from factwise.artifacts.config import AnyConfig, EvidenceConfig, LiteConfig, PretrainedConfig
from factwise.artifacts.vectors import VECTORS_FILE
from factwise.errors import FactwiseError, file_error, first_problem
from factwise.files.json_files import read_json
from factwise.files.places import SHIPPED, PathArgument
from factwise.types import Task

FORMAT_VERSION = 2
SHIPPED_MODELS = ("nli", "nli-large", "nli-xsmall", "nli-lite", "qa", "qa-lite", "qa-distilbert")
FIRST_STAGE = "nli-first"  # Shipped too, as a part of `nli`.
TASK_NAMES: dict[Task, str] = {"nli": "entailment", "qa": "question answering"}

CONFIG_FILE = "config.json"
WEIGHTS_FILE = "model.safetensors"
RECORD_FILE = "training.json"

_KINDS: dict[str, type[AnyConfig]] = {"pretrained": PretrainedConfig, "evidence": EvidenceConfig}
_REMEDY = "copy the model folder again"


def find_model(name: PathArgument) -> Path:
    """The folder of a shipped model or of a path. A task's default model has the task's name."""
    if name in (*SHIPPED_MODELS, FIRST_STAGE):
        return SHIPPED / name
    if not Path(name).is_dir():
        raise file_error(name, f"no such model; use {', '.join(SHIPPED_MODELS)} or a model folder")
    return Path(name)


def read_config(folder: Path) -> AnyConfig:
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
        return _KINDS.get(str(fields.get("kind")), LiteConfig).model_validate(fields)
    except ValidationError as error:
        raise file_error(path, f"damaged ({first_problem(error)}); {_REMEDY}") from None


def check_replaceable(folder: Path) -> None:
    """Saving replaces the whole folder, so it may hold nothing but a model."""
    own = {CONFIG_FILE, WEIGHTS_FILE, VECTORS_FILE, RECORD_FILE}
    if folder.exists() and (not folder.is_dir() or {p.name for p in folder.iterdir()} - own):
        raise FactwiseError(f"{folder}: holds other files than a model's; choose a new folder")


@contextmanager
def intact(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, SafetensorError, RuntimeError, ValueError, KeyError, TypeError):
        raise file_error(path, f"missing, damaged or cut short; {_REMEDY}") from None


def checked_config(name: PathArgument, task: Task | None) -> AnyConfig:
    """The config of a model that must be one for this task, if a task is given."""
    config = read_config(find_model(name))
    if task not in (None, config.task):
        cause = f"is a model for {TASK_NAMES[config.task]}; use {task} or another"
        raise file_error(name, f"{cause} for {TASK_NAMES[task]}")
    return config
