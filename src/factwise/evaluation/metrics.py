"""Accuracy for entailment, and the official SQuAD and TriviaQA measures."""

import re
import string
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from factwise.types import LABELS, Example, Metric, Pair, Task

MAIN_MEASURE: dict[Task, str] = {"nli": "accuracy", "qa": "f1"}


_ARTICLES = re.compile(r"\b(?:a|an|the)\b")
# SQuAD's scorer deletes punctuation. TriviaQA's turns it, and a few more marks, into spaces.
_PUNCTUATION: dict[Metric, dict[int, str | None]] = {
    "squad": dict.fromkeys(map(ord, string.punctuation)),
    "triviaqa": dict.fromkeys(map(ord, string.punctuation + "‘’\N{ACUTE ACCENT}"), " "),
}


def answer_words(text: str, metric: Metric) -> list[str]:
    return _ARTICLES.sub(" ", text.lower().translate(_PUNCTUATION[metric])).split()


def answer_scores(prediction: str, answers: Sequence[str], metric: Metric) -> tuple[float, float]:
    """Exact match and F1, from 0 to 1, each against the answer that suits it best."""
    predicted = answer_words(prediction, metric)
    golds = [answer_words(answer, metric) for answer in answers]
    return float(predicted in golds), max(_f1(predicted, gold) for gold in golds)


def answer_report(scores: Iterable[tuple[float, float]]) -> dict[str, Any]:
    count, exact, f1 = 0, 0.0, 0.0
    for own_exact, own_f1 in scores:
        count, exact, f1 = count + 1, exact + own_exact, f1 + own_f1
    return {"exact_match": _percent(exact, count), "f1": _percent(f1, count), "rows": count}


def label_report(golds_and_predictions: Iterable[tuple[str | None, str]]) -> dict[str, Any]:
    """`confusion` counts by gold label, then by prediction. A class without rows has no recall."""
    counts = Counter(golds_and_predictions)
    confusion = {gold: {label: counts[gold, label] for label in LABELS} for gold in LABELS}
    return {
        "accuracy": _percent(sum(counts[label, label] for label in LABELS), counts.total()),
        "recall": {gold: _percent(row[gold], sum(row.values())) for gold, row in confusion.items()},
        "confusion": confusion,
        "rows": counts.total(),
    }


def _f1(predicted: list[str], gold: list[str]) -> float:
    shared = (Counter(predicted) & Counter(gold)).total()
    return 2 * shared / (len(predicted) + len(gold)) if shared else 0.0


def _percent(part: float, whole: int) -> float | None:
    return 100 * part / whole if whole else None


def report(task: Task, scored: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """The measures of labelled examples, each given with its result."""
    if task == "nli":
        return label_report((pair.label, verdict.label) for pair, verdict in scored)
    return answer_report(answer_scores(a.answer, q.answers, q.metric) for q, a in scored)


def score_of(example: Example, result: Any) -> float:
    """One example's part of the main measure, in percent."""
    if isinstance(example, Pair):
        return 100.0 if result.label == example.label else 0.0
    return 100 * answer_scores(result.answer, example.answers, example.metric)[1]
