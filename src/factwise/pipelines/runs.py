"""Running a model over examples that are already checked, for the commands and for training."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from factwise.errors import FactwiseError
from factwise.pipelines.answerer import Answerer
from factwise.pipelines.answering.pipeline import Search
from factwise.pipelines.entailer import Entailer
from factwise.pipelines.predictor import Predictor, pipeline_of
from factwise.retrieval.finder import FactFinder
from factwise.runtime.model import Model
from factwise.types import Answer, Example, Fact, Pair, Task, Verdict

AnyPredictor = Predictor[Any, Any]
PREDICTORS: dict[Task, type[AnyPredictor]] = {"nli": Entailer, "qa": Answerer}

Given = TypeVar("Given")


def predictor_for(model: Model, finder: FactFinder) -> AnyPredictor:
    return PREDICTORS[model.config.task](model, finder)


def parts_of(predictor: AnyPredictor) -> tuple[Model, FactFinder]:
    pipeline = pipeline_of(predictor)
    return pipeline.model, pipeline.finder


def outcomes(
    predictor: AnyPredictor, items: Iterable[Given], *, explain: bool = False
) -> Iterator[tuple[Given, Verdict | Answer | FactwiseError]]:
    """Each example with its result or its error, in order. An error passes through as its own."""
    waiting: deque[Given] = deque()

    def remembered() -> Iterator[Given]:
        for item in items:
            waiting.append(item)
            yield item

    for outcome in pipeline_of(predictor).attempt(remembered(), explain=explain):
        yield waiting.popleft(), outcome if isinstance(outcome, FactwiseError) else outcome[0]


def results(predictor: AnyPredictor, examples: Iterable[Given]) -> Iterator[tuple[Given, Any]]:
    for example, outcome in outcomes(predictor, examples):
        if isinstance(outcome, FactwiseError):
            raise outcome
        yield example, outcome


def task_of(example: Example) -> Task:
    return "nli" if isinstance(example, Pair) else "qa"


def ranked(
    predictor: AnyPredictor, example: Example | Search, *, explain: bool, top: int
) -> list[Any]:
    return next(pipeline_of(predictor).run([example], explain=explain, top=top))


def facts_for(predictor: AnyPredictor, example: Example) -> set[Fact]:
    """The facts read in any of an example's windows."""
    return {
        fact for window in pipeline_of(predictor).windows_of(example) for fact in window.found.facts
    }


def updated_words(predictor: AnyPredictor, example: Example | Search) -> Callable[[Fact], set[str]]:
    """For each fact, the words of the example whose embeddings it updates."""
    windows, model = pipeline_of(predictor).windows_of(example), pipeline_of(predictor).model
    return lambda fact: {
        word
        for window in windows
        if replace(fact, effect=None) in window.found.facts
        for word in model.updated_words(window.model_input(), fact.text)
    }
