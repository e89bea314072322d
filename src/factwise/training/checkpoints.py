"""All that a killed run needs to go on exactly, in one safetensors file in the cache."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.optim import Optimizer

from factwise.errors import file_error
from factwise.files.atomic import atomic_path
from factwise.files.places import cache_folder
from factwise.training.config import TrainingConfig


@dataclass
class Progress:
    """`checks` holds each dev check's step and score."""

    step: int = 0
    halvings: int = 0
    seconds: float = 0.0
    checks: list[tuple[int, float]] = field(default_factory=list)


def checkpoint_path(config: TrainingConfig) -> Path:
    """The same settings and data give the same path, which is how a run finds its checkpoint."""
    settings = config.model_dump_json(exclude={"device", "train", "dev", "output"})
    digest = hashlib.sha256(f"{settings}{config.output.absolute()}".encode())
    for path in (*config.train, *config.dev):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return cache_folder() / "checkpoints" / f"{digest.hexdigest()[:24]}.safetensors"


def save_checkpoint(
    path: Path,
    network: nn.Module,
    optimizers: Sequence[Optimizer],
    best: dict[str, Tensor],
    progress: Progress,
) -> None:
    tensors = {f"network/{name}": value for name, value in network.state_dict().items()}
    tensors |= {f"best/{name}": value for name, value in best.items()}
    for number, optimizer in enumerate(optimizers):
        for parameter, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{parameter}/{name}": value for name, value in state.items()}
    with atomic_path(path) as draft:
        tensors = {name: value.cpu().contiguous() for name, value in tensors.items()}
        draft.write_bytes(save(tensors, {"progress": json.dumps(asdict(progress))}))


def load_checkpoint(
    path: Path, network: nn.Module, optimizers: Sequence[Optimizer]
) -> tuple[dict[str, Tensor], Progress]:
    """Restore the network and the optimizers. Return the best weights so far, and the progress."""
    try:
        with safe_open(path, "pt") as file:
            progress = Progress(**json.loads(file.metadata()["progress"]))
        tensors = load_file(path)
        network.load_state_dict(_under("network", tensors))
        for number, optimizer in enumerate(optimizers):
            state: dict[int, dict[str, Any]] = {}
            for key, value in _under(str(number), tensors).items():
                parameter, name = key.split("/")
                state.setdefault(int(parameter), {})[name] = value
            optimizer.load_state_dict({**optimizer.state_dict(), "state": state})
    except (OSError, SafetensorError, RuntimeError, ValueError, KeyError, TypeError):
        raise file_error(
            path, "the checkpoint is damaged; delete it to train from the start"
        ) from None
    return _under("best", tensors), progress


def _under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {
        name.partition("/")[2]: value
        for name, value in tensors.items()
        if name.partition("/")[0] == prefix
    }
