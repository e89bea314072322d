"""How far the int8 path is from the float path, and a row alone from the same row in a batch."""

from statistics import fmean
from typing import Any

from benchmarks.common import examples, save
from benchmarks.throughput import MNLI, SQUAD
from factwise.pipelines.runs import PREDICTORS, results

SETS = {"nli": (MNLI, 500), "qa": (SQUAD, 100)}
ALONE = 30


def difference(these: list[Any], those: list[Any]) -> dict[str, float]:
    """Of the predictions, and of their probabilities."""
    changed, gaps = [], []
    for one, other in zip(these, those, strict=False):
        if hasattr(one, "label"):
            changed.append(one.label != other.label)
            gaps.append(abs(one.probabilities[one.label] - other.probabilities[one.label]))
        else:
            changed.append(one.answer != other.answer)
            gaps.append(abs(one.score - other.score))
    return {"changed": 100 * fmean(changed), "mean_gap": fmean(gaps), "largest_gap": max(gaps)}


def compare(task: str) -> dict[str, Any]:
    rows = examples(*SETS[task])
    fast, exact = (PREDICTORS[task].load(exact=exact, device="cpu") for exact in (False, True))
    batched, floats = ([result for _, result in results(own, rows)] for own in (fast, exact))
    alone = [result for row in rows[:ALONE] for _, result in results(fast, [row])]
    return {
        "rows": len(rows),
        "int8_against_float": difference(floats, batched),
        "alone_against_batch": difference(alone, batched),
    }


if __name__ == "__main__":
    save("precision", {task: compare(task) for task in SETS})
