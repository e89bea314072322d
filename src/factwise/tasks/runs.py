"""Running a model over examples that are already checked, for the commands and for training."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from factwise.errors import FactwiseError
from factwise.knowledge.finder import FactFinder
from factwise.tasks.answerer import Answerer
from factwise.tasks.entailer import Entailer
from factwise.tasks.metrics import answer_report, answer_scores, label_report
from factwise.tasks.model import Model, Task
from factwise.tasks.predictor import Predictor
from factwise.tasks.results import Answer, Verdict

AnyPredictor = Predictor[Any, Any]
PREDICTORS: dict[Task, type[AnyPredictor]] = {"nli": Entailer, "qa": Answerer}
MAIN_MEASURE: dict[Task, str] = {"nli": "accuracy", "qa": "f1"}

Given = TypeVar("Given")


def predictor_for(model: Model, finder: FactFinder) -> AnyPredictor:
    return PREDICTORS[model.config.task](model, finder)


def parts_of(predictor: AnyPredictor) -> tuple[Model, FactFinder]:
    return predictor._model, predictor._finder


def outcomes(
    predictor: AnyPredictor, items: Iterable[Given], *, explain: bool = False
) -> Iterator[tuple[Given, Verdict | Answer | FactwiseError]]:
    """Each example with its result or its error, in order. An error passes through as its own."""
    waiting: deque[Given] = deque()

    def remembered() -> Iterator[Given]:
        for item in items:
            waiting.append(item)
            yield item

    for outcome in predictor._attempt(remembered(), explain=explain):
        yield waiting.popleft(), outcome if isinstance(outcome, FactwiseError) else outcome[0]


def results(predictor: AnyPredictor, examples: Iterable[Given]) -> Iterator[tuple[Given, Any]]:
    for example, outcome in outcomes(predictor, examples):
        if isinstance(outcome, FactwiseError):
            raise outcome
        yield example, outcome


def report(task: Task, scored: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """The measures of labelled examples, each given with its result."""
    if task == "nli":
        return label_report((pair.label, verdict.label) for pair, verdict in scored)
    return answer_report(answer_scores(a.answer, q.answers, q.metric) for q, a in scored)
