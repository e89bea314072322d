"""Running a model over examples that are already checked, for the commands and for training."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from factwise.datasets.examples import Example
from factwise.datasets.pairs import Pair
from factwise.errors import FactwiseError
from factwise.knowledge.facts import Fact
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


def task_of(example: Example) -> Task:
    return "nli" if isinstance(example, Pair) else "qa"


def score_of(example: Example, result: Any) -> float:
    """One example's part of the main measure, in percent."""
    if isinstance(example, Pair):
        return 100.0 if result.label == example.label else 0.0
    return 100 * answer_scores(result.answer, example.answers, example.metric)[1]


def ranked(predictor: AnyPredictor, example: Example, *, explain: bool, top: int) -> list[Any]:
    return next(predictor._run([example], explain=explain, top=top))


def facts_for(predictor: AnyPredictor, example: Example) -> set[Fact]:
    """The facts read in any of an example's windows."""
    return {fact for window in predictor._windows(example) for fact in window.found.facts}


def updated_words(predictor: AnyPredictor, example: Example) -> Callable[[Fact], set[str]]:
    """For each fact, the words of the example whose embeddings it updates."""
    windows, model = predictor._windows(example), predictor._model
    return lambda fact: {
        word
        for window in windows
        if replace(fact, effect=None) in window.found.facts
        for word in model.updated_words(window.reading(), fact.text)
    }
