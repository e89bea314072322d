"""The model that a training run starts from."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import torch

from factwise.artifacts.config import (
    EvidenceConfig,
    LiteConfig,
    NetworkConfig,
    PretrainedConfig,
    Step,
)
from factwise.artifacts.folder import checked_config, find_model
from factwise.artifacts.vectors import VectorTable, principal_components, shipped_vectors
from factwise.errors import FactwiseError
from factwise.nn.lite.model import LiteModel
from factwise.nn.model import TorchModel
from factwise.nn.pretrained.model import PretrainedModel
from factwise.pipelines.backend import load_model
from factwise.pipelines.loading import open_backbone
from factwise.retrieval.finder import NO_BACKGROUND, background_name
from factwise.runtime.refinement.fact_states import FactStates
from factwise.text.tokens import words_of
from factwise.training.adapters import continued_adapter, new_adapter
from factwise.training.config import TrainingConfig
from factwise.training.data import Data
from factwise.training.glove import read_glove
from factwise.types import Pair, Task

# Beyond the words of the data, a vector file's commonest are kept, for facts and for later texts.
COMMONEST_WORDS = 100_000
_LITE_ONLY = (
    "task_model",
    "setup",
    "order",
    "layers",
    "update_unread",
    "case_feature",
    "vectors",
    "pca",
)


def first_model(config: TrainingConfig, data: Data, device: torch.device) -> TorchModel:
    torch.manual_seed(config.seed)
    knows = config.setup == "knowledge"
    common = {
        "task": data.task,
        "background": background_name(config.background) if knows else NO_BACKGROUND,
        "background_facts": config.background_facts if knows else 0,
        "abstains": data.task == "qa" and config.wrong_paragraphs > 0,
    }
    if config.init:
        fixed = {"backbone", "adapter", "backbone_abstains", "width", *_LITE_ONLY}
        _refuse(config, fixed, "is fixed by the model that init names")
        if isinstance(own := checked_config(config.init, data.task), EvidenceConfig):
            return continued_adapter(config, own, find_model(config.init), device)
        old = load_model(config.init, device, task=data.task)
        return _continued(config, old, common)
    if config.adapter:
        _refuse(config, {"teaching", "width", *_LITE_ONLY}, "does not apply to an adapter")
        return new_adapter(config, data.task, device)
    if config.backbone:
        _refuse(config, {"teaching", *_LITE_ONLY}, "does not apply to a backbone")
        return _in_front_of(config.backbone, config, data.task, device)
    vectors = _vectors(config, data)
    steps: tuple[Step, ...] = (
        ("first", "second") if config.order == "first-second" else ("second", "first")
    )
    network = NetworkConfig(
        task_model="spans" if data.task == "qa" else config.task_model,
        width=config.width,
        vector_size=vectors.size if vectors else 0,
        steps=() if config.setup == "plain" else (*steps, "background", "user") if knows else steps,
        update_unread=config.update_unread,
        layers=config.layers,
        lemma_feature=data.task == "qa" and config.setup == "plain",
        case_feature=config.case_feature,
        dropout=config.dropout,
        inner_dropout=config.inner_dropout,
    )
    return LiteModel(LiteConfig.model_validate({**common, "network": network}), vectors)


def _refuse(config: TrainingConfig, names: set[str], cause: str) -> None:
    if given := config.model_fields_set & names:
        raise FactwiseError(f"{min(given)} {cause}; leave it out")


def _in_front_of(name: str, config: TrainingConfig, task: Task, device: torch.device) -> TorchModel:
    from factwise.nn.pretrained.hub import load_backbone

    if config.width % 2:
        raise FactwiseError(f"width must be even with a backbone, not {config.width}")
    name = str(Path(name).absolute()) if Path(name).is_dir() else name
    backbone = load_backbone(name, None, task, device)
    abstains = task == "qa" and config.backbone_abstains
    named = "background" in config.model_fields_set
    own = PretrainedConfig(
        task=task,
        background=background_name(config.background) if named else NO_BACKGROUND,
        background_facts=config.background_facts,
        backbone=name,
        revision=backbone.revision,
        width=config.width,
        dropout=config.dropout,
        abstains=abstains,
        first_token_abstains=abstains,
    )
    torch.manual_seed(config.seed)
    return _with_fast_states(config, PretrainedModel(own, backbone))


def _with_fast_states(config: TrainingConfig, model: PretrainedModel) -> PretrainedModel:
    """No gradient passes through the facts' states, so mixed precision on a CPU takes int8's."""
    if config.precision == "mixed" and model.backbone.table.device.type == "cpu":
        model.fact_states = FactStates(open_backbone(model.config))
    return model


def _continued(config: TrainingConfig, old: TorchModel, common: dict[str, object]) -> TorchModel:
    """The old weights, with those settings that the user gave and that change no weight's shape."""
    given = config.model_fields_set
    changes = {name: common[name] for name in given & {"background", "background_facts"}}
    if isinstance(old, PretrainedModel):
        old.config = old.config.model_copy(update=changes)
        return _with_fast_states(config, old)
    assert isinstance(old, LiteModel)
    changes["abstains"] = old.config.abstains or common["abstains"]
    rates = {name: getattr(config, name) for name in given & {"dropout", "inner_dropout"}}
    changes["network"] = replace(old.config.network, **rates)
    model = LiteModel(old.config.model_copy(update=changes), old.vectors)
    model.network.load_state_dict(old.network.state_dict())
    return model


def _vectors(config: TrainingConfig, data: Data) -> VectorTable | None:
    if config.vectors is None:
        if config.pca:
            raise FactwiseError("pca reduces word vectors; give vectors too")
        return None
    if config.vectors == "shipped":
        table = shipped_vectors()
        if not config.pca:
            return table
        words, values = table.words, table.look_up(table.words)
    else:
        seen = {word for text in _texts(data) for word in words_of(text)}
        words, values = read_glove(
            Path(config.vectors), lambda word, kept: kept < COMMONEST_WORDS or word in seen
        )
    if config.pca and config.pca > values.shape[1]:
        raise FactwiseError(
            f"pca is {config.pca}, but the vectors have {values.shape[1]} dimensions"
        )
    return VectorTable.quantise(
        words, principal_components(values, config.pca) if config.pca else values
    )


def _texts(data: Data) -> Iterator[str]:
    examples = data.train + data.dev
    for example in examples:
        yield from (
            (example.premise, example.hypothesis)
            if isinstance(example, Pair)
            else [example.question]
        )
        yield from example.facts
    if data.task == "qa":
        yield from (document.text() for document in {d for e in examples for d in e.documents})
