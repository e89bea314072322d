"""The torch back end. Import it inside a function, so that torch loads only when it is needed."""

import torch

from factwise.artifacts.config import EvidenceConfig, PretrainedConfig
from factwise.artifacts.folder import checked_config, find_model, intact
from factwise.artifacts.vectors import VECTORS_FILE, load_vectors
from factwise.files.places import PathArgument
from factwise.nn.adapted import AdaptedModel
from factwise.nn.lite.model import LiteModel
from factwise.nn.model import TorchModel, choose_device
from factwise.nn.pretrained.backbone import Backbone
from factwise.nn.pretrained.model import PretrainedModel
from factwise.nn.storage import load_weights
from factwise.types import Task


def load_adapted(folder: PathArgument, device: str) -> AdaptedModel:
    model = load_model(folder, choose_device(device))
    assert isinstance(model, AdaptedModel)
    return model


def load_on(name: PathArgument, device: str | None, *, task: Task, exact: bool) -> TorchModel:
    return load_model(name, choose_device(device), task=task, exact=exact)


def load_model(
    name: PathArgument, device: torch.device, *, task: Task | None = None, exact: bool = True
) -> TorchModel:
    folder, config = find_model(name), checked_config(name, task)
    # Loading must not use up the caller's random numbers.
    with torch.random.fork_rng(devices=[]):
        model: TorchModel
        if isinstance(config, EvidenceConfig):
            from factwise.nn.pretrained.hub import load_backbone

            model = AdaptedModel(
                config, load_backbone(config.backbone, config.revision, "nli", device)
            )
        elif isinstance(config, PretrainedConfig):
            model = PretrainedModel(config, _backbone(config, device, exact=exact))
        else:
            with intact(folder / VECTORS_FILE):
                model = LiteModel(config, load_vectors(folder, config.network.vector_size))
    load_weights(model, folder)
    model.network.to(device).eval()
    return model


def _backbone(config: PretrainedConfig, device: torch.device, *, exact: bool) -> Backbone:
    # Each of these takes long to import, and a model needs only one.
    if device.type == "cpu" and not exact:
        from factwise.export.exported import load_exported

        return load_exported(config.backbone, config.revision, config.task)
    from factwise.nn.pretrained.hub import load_backbone

    return load_backbone(config.backbone, config.revision, config.task, device)
