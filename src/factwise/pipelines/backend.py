"""The torch back end. Import it inside a function, so that torch loads only when it is needed."""

from pathlib import Path

import torch

from factwise.artifacts.config import EvidenceConfig, LiteConfig, PretrainedConfig
from factwise.artifacts.folder import checked_config, find_model, intact
from factwise.artifacts.vectors import VECTORS_FILE, load_vectors
from factwise.files.places import PathArgument
from factwise.nn.adapted import AdaptedModel
from factwise.nn.lite.model import LiteModel
from factwise.nn.model import TorchModel, choose_device
from factwise.nn.pretrained.model import PretrainedModel
from factwise.nn.storage import load_weights
from factwise.runtime.threads import thread_count
from factwise.types import Task

__all__ = ["choose_device", "export_backbone", "load_adapted", "load_model", "load_on"]


def load_adapted(folder: PathArgument, device: str) -> AdaptedModel:
    model = load_model(folder, choose_device(device))
    assert isinstance(model, AdaptedModel)
    return model


def load_on(folder: Path, device: str) -> TorchModel:
    return load_model(folder, choose_device(device))


def load_model(name: PathArgument, device: torch.device, *, task: Task | None = None) -> TorchModel:
    folder, config = find_model(name), checked_config(name, task)
    if device.type == "cpu" and (threads := thread_count()) < torch.get_num_threads():
        torch.set_num_threads(threads)  # Torch knows nothing of a container's quota.
    # Loading must not use up the caller's random numbers.
    with torch.random.fork_rng(devices=[]):
        model: TorchModel
        if isinstance(config, LiteConfig):
            with intact(folder / VECTORS_FILE):
                model = LiteModel(config, load_vectors(folder, config.network.vector_size))
        else:
            from factwise.nn.pretrained.hub import load_backbone

            backbone = load_backbone(config.backbone, config.revision, config.task, device)
            if isinstance(config, EvidenceConfig):
                model = AdaptedModel(config, backbone)
            else:
                model = PretrainedModel(config, backbone)
    if not isinstance(config, EvidenceConfig) or config.rank:
        load_weights(model, folder)
    model.network.to(device).eval()
    return model


def export_backbone(config: PretrainedConfig, folder: Path) -> None:
    from factwise.export.exporter import export

    export(config.backbone, config.revision, config.task, folder)
