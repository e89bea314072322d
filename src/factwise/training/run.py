"""One training run, from its settings to a model folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from factwise.artifacts.folder import check_replaceable
from factwise.errors import FactwiseError, file_error
from factwise.evaluation.metrics import MAIN_MEASURE, report
from factwise.nn.adapted import AdaptedModel
from factwise.nn.model import TorchModel
from factwise.nn.pretrained.model import PretrainedModel
from factwise.nn.storage import save_model
from factwise.pipelines.runs import predictor_for, results
from factwise.retrieval.finder import FactFinder, open_background
from factwise.runtime.kernels import limit_kernel_caches
from factwise.training.adapter_dataset import AdapterDataset
from factwise.training.adapters import calibrate_temperature
from factwise.training.calibration import calibrate
from factwise.training.config import TrainingConfig
from factwise.training.data import Data, read_data
from factwise.training.dataset import Backgrounds, Dataset
from factwise.training.distributed import ProcessGroup
from factwise.training.loop import Listener, Trainer
from factwise.training.mixed_dataset import MixedDataset, generator_for, synthetic_dev
from factwise.training.models import first_model
from factwise.training.pair_dataset import PairDataset
from factwise.training.question_dataset import QuestionDataset
from factwise.training.refiner_dataset import RefinerDataset


def train(config: TrainingConfig, listener: Listener) -> dict[str, Any]:
    """Train or resume, write the best model, and return the record that is saved with it."""
    check_replaceable(config.output)
    limit_kernel_caches()
    group = ProcessGroup(config.device)
    listener = listener if group.leads else Listener()
    data = read_data(config, listener.say)
    model = first_model(config, data, group.device)
    model.network.to(group.device)
    finder = FactFinder(
        None, open_background(model.config.background), model.config.background_facts
    )
    dataset = _dataset(config, data, model, finder)
    if not len(dataset):
        raise file_error(
            config.train[0], "no answer occurs in its text, so there is nothing to train on"
        )
    listener.say(
        f"{len(dataset):,} rows to train on, {len(data.dev):,} to check on"
        + "".join(f"; {count:,} skipped ({reason})" for reason, count in data.skipped.items())
    )

    dev = synthetic_dev(data, 1 if isinstance(model, PretrainedModel) else config.teaching)
    trainer = Trainer(config, model, dataset, lambda: _score(model, finder, dev, group), group)
    trainer.run(listener)
    if (
        isinstance(model, PretrainedModel)
        and data.task == "qa"
        and config.wrong_paragraphs
        and not model.config.first_token_abstains
    ):
        calibrate(model, data.train)
    if isinstance(model, AdaptedModel):
        calibrate_temperature(model, data.dev)
    record = {
        "settings": {name: _portable(value) for name, value in config if name != "output"},
        "train_rows": len(dataset),
        "dev_rows": len(data.dev),
        "skipped": dict(data.skipped),
        "parameters": sum(parameter.numel() for parameter in model.network.parameters()),
        "seconds": round(trainer.progress.seconds),
        "checks": [
            {"step": step, "dev": round(score, 2)} for step, score in trainer.progress.checks
        ],
    }
    if group.leads:
        save_model(model, config.output, record)
        trainer.checkpoint.unlink(missing_ok=True)
    return record


def _dataset(config: TrainingConfig, data: Data, model: TorchModel, finder: FactFinder) -> Dataset:
    if isinstance(model, AdaptedModel):
        return AdapterDataset(data.train, model, data.skipped)
    if isinstance(model, PretrainedModel):
        generator = generator_for(data.task, data.train)
        return RefinerDataset(generator, len(data.train), model, config.backbone_share)
    backgrounds = Backgrounds(config, finder)
    dataset = (
        PairDataset(data.train, backgrounds)
        if data.task == "nli"
        else QuestionDataset(data.train, backgrounds, config.wrong_paragraphs, data.skipped)
    )
    if not config.teaching:
        return dataset
    if not model.reads_user_facts:
        raise FactwiseError("teaching needs a model that reads facts; use the set-up 'knowledge'")
    return MixedDataset(dataset, generator_for(data.task, data.train), config.teaching, backgrounds)


def _score(
    model: TorchModel, finder: FactFinder, dev: Sequence[Any], group: ProcessGroup
) -> float | None:
    if not dev:
        return None
    task = model.config.task
    own = report(task, results(predictor_for(model, finder), dev[group.rank :: group.size]))
    totals = group.gather([(own[MAIN_MEASURE[task]] or 0) * own["rows"]])
    return float(sum(totals) / len(dev))


def _portable(value: object) -> object:
    """A shared model should not tell where its files lay."""
    if isinstance(value, list):
        return list(map(_portable, value))
    if isinstance(value, str | Path) and Path(value).is_absolute():
        return Path(value).name
    return str(value) if isinstance(value, Path) else value
