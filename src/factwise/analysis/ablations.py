"""Facts withheld, synonym and antonym swapped, and each relation left out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from statistics import fmean
from typing import Any

from factwise.analysis.altered import SWAPS, AlteredFinder, Relations
from factwise.analysis.intervals import interval_of_mean
from factwise.evaluation.metrics import MAIN_MEASURE, score_of
from factwise.pipelines.runs import AnyPredictor, facts_for, parts_of, predictor_for, results
from factwise.types import Fact, Pair

Alter = Callable[[Fact], Fact | None]


def analyse(
    predictor: AnyPredictor,
    examples: Sequence[Any],
    advance: Callable[[int], None] = lambda _: None,
) -> dict[str, Any]:
    """Changes are in points of the main measure. Only the rows that one affects are run again."""
    model, finder = parts_of(predictor)
    relations = Relations(finder)
    done = 0

    def run(own: AnyPredictor, rows: Iterable[int]) -> dict[int, Any]:
        nonlocal done
        found = {}
        rows = sorted(rows)
        for row, (_, result) in zip(rows, results(own, (examples[i] for i in rows)), strict=True):
            found[row], done = result, done + 1
            advance(done)
        return found

    def rerun(alter: Alter, rows: Iterable[int]) -> dict[int, Any]:
        altered = AlteredFinder(finder.kb, finder.background, finder.background_facts, alter=alter)
        return run(predictor_for(model, altered), rows)

    before = run(predictor, range(len(examples)))
    scores = [score_of(example, before[row]) for row, example in enumerate(examples)]
    rows_with: dict[str, set[int]] = defaultdict(set)
    for row, example in enumerate(examples):
        for fact in facts_for(predictor, example):
            rows_with[relations.name(fact)].add(row)

    def compared(after: dict[int, Any]) -> dict[str, Any]:
        changes = [score_of(examples[row], result) - scores[row] for row, result in after.items()]
        return {
            "affected": len(changes),
            "change": sum(changes) / len(examples),
            "change_on_affected": fmean(changes) if changes else None,
            "interval": interval_of_mean(changes) if changes else None,
        }

    def unless(name: str, fact: Fact) -> Fact | None:
        return None if relations.name(fact) == name else fact

    swapped = rerun(relations.swapped, {row for name in SWAPS for row in rows_with.get(name, ())})
    return {
        "measure": MAIN_MEASURE[model.config.task],
        "score": fmean(scores),
        "rows": len(examples),
        "withheld": compared(rerun(lambda _: None, set().union(*rows_with.values()))),
        "swapped": compared(swapped),
        "relations": {
            name: compared(rerun(partial(unless, name), rows))
            for name, rows in sorted(rows_with.items(), key=lambda item: (-len(item[1]), item[0]))
        },
        "flips": [
            _flip(examples[row], before[row], result, relations)
            for row, result in swapped.items()
            if _outcome(result) != _outcome(before[row])
        ],
    }


def _outcome(result: Any) -> str:
    return str(result.label if hasattr(result, "label") else result.answer)


def _flip(example: Any, before: Any, after: Any, relations: Relations) -> dict[str, Any]:
    """A row like those of the paper's Table 4."""
    names = ("premise", "hypothesis") if isinstance(example, Pair) else ("question",)
    facts = [fact for fact in before.facts if relations.name(fact) in SWAPS]
    return {
        **{name: getattr(example, name) for name in names},
        "facts": [fact.text for fact in facts],
        "prediction": _outcome(before),
        "swapped_facts": [relations.swapped(fact).text for fact in facts],
        "swapped_prediction": _outcome(after),
    }
