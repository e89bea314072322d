"""Models load their parts when first used. A server does that before it takes requests."""

from collections.abc import Mapping

from factwise.pipelines.inputs import checked_pair, checked_question
from factwise.pipelines.runs import AnyPredictor, parts_of, results
from factwise.types import Example, Task

_TEXT = "Hermes failed on Monday."


def warm_up(predictors: Mapping[Task, AnyPredictor]) -> None:
    for task, predictor in predictors.items():
        facts = ["Hermes is the billing service."] * parts_of(predictor)[0].reads_user_facts
        queries: dict[Task, list[Example]] = {
            "nli": [checked_pair(_TEXT, "Billing failed.", own) for own in (None, facts)],
            "qa": [checked_question("When did billing fail?", _TEXT, facts)],
        }
        list(results(predictor, queries[task]))
