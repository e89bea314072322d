"""Starting an adapter, or going on with one, and calibrating it."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch.nn import functional

from factwise.artifacts.config import EvidenceConfig
from factwise.errors import FactwiseError
from factwise.nn.adapted import AdaptedModel
from factwise.nn.pretrained.backbone import Backbone
from factwise.nn.pretrained.hub import load_backbone
from factwise.nn.storage import load_weights
from factwise.retrieval.finder import NO_BACKGROUND
from factwise.runtime.model import ModelInput
from factwise.text.tokens import tokenize
from factwise.training.config import TrainingConfig
from factwise.training.int8_products import Int8Linear
from factwise.types import LABELS, Pair, Task

_FEWEST_TO_CALIBRATE_ON = 100
_TEMPERATURES = torch.arange(0.5, 4, 0.05)


def new_adapter(config: TrainingConfig, task: Task, device: torch.device) -> AdaptedModel:
    if task != "nli" or not config.backbone or not config.adapter:
        raise FactwiseError("an adapter needs pairs to train on, and a backbone; give both")
    name = config.backbone
    name = str(Path(name).absolute()) if Path(name).is_dir() else name
    backbone = load_backbone(name, None, task, device)
    own = EvidenceConfig(
        background=NO_BACKGROUND,
        background_facts=config.background_facts,
        backbone=name,
        revision=backbone.revision,
        rank=config.adapter,
    )
    return _adapted(config, own, backbone)


def continued_adapter(
    config: TrainingConfig, own: EvidenceConfig, folder: Path, device: torch.device
) -> AdaptedModel:
    """It loses its first stage, which would answer without what the adapter learns now."""
    if not own.rank:
        raise FactwiseError(f"{config.init} has no adapter to train; give backbone and adapter")
    own = own.model_copy(update={"first": None, "first_sure": 1})
    model = _adapted(config, own, load_backbone(own.backbone, own.revision, own.task, device))
    load_weights(model, folder)
    return model


def calibrate_temperature(model: AdaptedModel, pairs: Sequence[Pair]) -> None:
    """Choose the temperature under which the labels of these unseen pairs are likeliest."""
    inputs, labels = [], []
    for pair in pairs:
        if model.fits(*(texts := (tokenize(pair.premise), tokenize(pair.hypothesis)))):
            inputs.append(ModelInput(*texts, user=model.readable(*texts, pair.facts)))
            labels.append(LABELS.index(pair.label or ""))
    if len(inputs) >= _FEWEST_TO_CALIBRATE_ON:
        logits, gold = torch.stack(model.infer(inputs)), torch.tensor(labels)
        best = min(
            _TEMPERATURES, key=lambda own: float(functional.cross_entropy(logits / own, gold))
        )
        model.config = model.config.model_copy(update={"temperature": round(float(best), 2)})


def _adapted(config: TrainingConfig, own: EvidenceConfig, backbone: Backbone) -> AdaptedModel:
    torch.manual_seed(config.seed)
    has_bfloat16 = not backbone.table.is_cpu or torch.cpu.get_capabilities().get("avx512_bf16")
    if config.precision == "mixed" and not has_bfloat16:
        return AdaptedModel(own, backbone, Int8Linear)
    return AdaptedModel(own, backbone)
