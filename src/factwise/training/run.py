"""One training run, from its settings to a model folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from factwise.errors import FactwiseError, file_error
from factwise.kernels import limit_kernel_caches
from factwise.knowledge.finder import FactFinder, open_background
from factwise.tasks.folder import check_replaceable, save_model
from factwise.tasks.model import Model
from factwise.tasks.pretrained.model import PretrainedModel
from factwise.tasks.runs import MAIN_MEASURE, predictor_for, report, results
from factwise.tasks.team import Team
from factwise.training.calibration import calibrate
from factwise.training.config import TrainingConfig
from factwise.training.data import Data, read_data
from factwise.training.lessons import Backgrounds, Course
from factwise.training.loop import Listener, Trainer
from factwise.training.mixed_course import MixedCourse, taught_dev, teacher_for
from factwise.training.models import first_model
from factwise.training.pair_course import PairCourse
from factwise.training.question_course import QuestionCourse
from factwise.training.refiner_course import RefinerCourse


def train(config: TrainingConfig, listener: Listener) -> dict[str, Any]:
    """Train or resume, write the best model, and return the record that is saved with it."""
    check_replaceable(config.output)
    limit_kernel_caches()
    team = Team(config.device)
    listener = listener if team.leads else Listener()
    data = read_data(config, listener.say)
    model = first_model(config, data, team.device)
    model.network.to(team.device)
    finder = FactFinder(
        None, open_background(model.config.background), model.config.background_facts
    )
    course = _course(config, data, model, finder)
    if not len(course):
        raise file_error(
            config.train[0], "no answer occurs in its text, so there is nothing to train on"
        )
    listener.say(
        f"{len(course):,} rows to train on, {len(data.dev):,} to check on"
        + "".join(f"; {count:,} skipped ({reason})" for reason, count in data.skipped.items())
    )

    dev = taught_dev(data, 1 if isinstance(model, PretrainedModel) else config.teaching)
    trainer = Trainer(config, model, course, lambda: _score(model, finder, dev, team), team)
    trainer.run(listener)
    if isinstance(model, PretrainedModel) and data.task == "qa" and config.wrong_paragraphs:
        calibrate(model, data.train)
    record = {
        "settings": {name: _portable(value) for name, value in config if name != "output"},
        "train_rows": len(course),
        "dev_rows": len(data.dev),
        "skipped": dict(data.skipped),
        "parameters": sum(parameter.numel() for parameter in model.network.parameters()),
        "seconds": round(trainer.progress.seconds),
        "checks": [
            {"step": step, "dev": round(score, 2)} for step, score in trainer.progress.checks
        ],
    }
    if team.leads:
        save_model(model, config.output, record)
        trainer.checkpoint.unlink(missing_ok=True)
    return record


def _course(config: TrainingConfig, data: Data, model: Model, finder: FactFinder) -> Course:
    if isinstance(model, PretrainedModel):
        teacher = teacher_for(data.task, data.train)
        return RefinerCourse(teacher, len(data.train), model, config.backbone_share)
    backgrounds = Backgrounds(config, finder)
    course = (
        PairCourse(data.train, backgrounds)
        if data.task == "nli"
        else QuestionCourse(data.train, backgrounds, config.wrong_paragraphs, data.skipped)
    )
    if not config.teaching:
        return course
    if not model.reads_user_facts:
        raise FactwiseError("teaching needs a model that reads facts; use the set-up 'knowledge'")
    return MixedCourse(course, teacher_for(data.task, data.train), config.teaching, backgrounds)


def _score(model: Model, finder: FactFinder, dev: Sequence[Any], team: Team) -> float | None:
    if not dev:
        return None
    task = model.config.task
    own = report(task, results(predictor_for(model, finder), dev[team.rank :: team.size]))
    totals = team.gather([(own[MAIN_MEASURE[task]] or 0) * own["rows"]])
    return float(sum(totals) / len(dev))


def _portable(value: object) -> object:
    """A shared model should not tell where its files lay."""
    if isinstance(value, list):
        return list(map(_portable, value))
    if isinstance(value, str | Path) and Path(value).is_absolute():
        return Path(value).name
    return str(value) if isinstance(value, Path) else value
