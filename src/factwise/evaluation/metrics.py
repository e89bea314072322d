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
    "squad2": dict.fromkeys(map(ord, string.punctuation)),
    "triviaqa": dict.fromkeys(map(ord, string.punctuation + "‘’\N{ACUTE ACCENT}"), " "),
}


def answer_words(text: str, metric: Metric) -> list[str]:
    return _ARTICLES.sub(" ", text.lower().translate(_PUNCTUATION[metric])).split()


def answer_scores(prediction: str, answers: Sequence[str], metric: Metric) -> tuple[float, float]:
    """Exact match and F1, from 0 to 1, each against the answer that suits it best."""
    predicted = answer_words(prediction, metric)
    golds = [answer_words(answer, metric) for answer in answers]
    return float(predicted in golds), max(_f1(predicted, gold) for gold in golds)


def abstaining_scores(prediction: str, answers: Sequence[str]) -> tuple[float, float]:
    """As SQuAD 2.0 scores them: where there is no answer, only an empty prediction is right."""
    if worded := [answer for answer in answers if answer_words(answer, "squad2")]:
        return answer_scores(prediction, worded, "squad2")
    silent = float(not answer_words(prediction, "squad2"))
    return silent, silent


class AnswerTally:
    """Scores a set on its best spans, or as SQuAD 2.0 if any of its questions is of that kind."""

    def __init__(self) -> None:
        self._abstains = False
        self._best_spans: list[tuple[float, float]] = []
        self._answerable: list[tuple[float, float]] = []
        self._unanswerable: list[tuple[float, float]] = []

    def add(
        self, prediction: str | None, answers: Sequence[str], metric: Metric, *, found: bool = True
    ) -> None:
        """No `answers` means that the question has none. No `prediction` scores 0."""
        self._abstains |= metric == "squad2"
        best = given = (0.0, 0.0)
        if prediction is not None:
            best = answer_scores(prediction, answers, metric) if answers else best
            given = abstaining_scores(prediction if found else "", answers)
        self._best_spans.append(best)
        (self._answerable if answers else self._unanswerable).append(given)

    def report(self, failed: int = 0) -> dict[str, Any]:
        """`failed` further rows gave no result, and score 0 as in the official scorers."""
        zeros = [(0.0, 0.0)] * failed
        if not self._abstains:
            return _means(self._best_spans + zeros)
        answerable, unanswerable = _means(self._answerable), _means(self._unanswerable)
        return {
            **_means(self._answerable + self._unanswerable + zeros),
            **{f"answerable_{name}": value for name, value in answerable.items()},
            "unanswerable_silent": unanswerable["exact_match"],
            "unanswerable_rows": unanswerable["rows"],
        }


def _means(scores: Sequence[tuple[float, float]]) -> dict[str, Any]:
    exact, f1 = (_percent(sum(own[kind] for own in scores), len(scores)) for kind in (0, 1))
    return {"exact_match": exact, "f1": f1, "rows": len(scores)}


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
    tally = AnswerTally()
    for question, answer in scored:
        tally.add(answer.answer, question.answers, question.metric, found=answer.found)
    return tally.report()


def score_of(example: Example, result: Any) -> float:
    """One example's part of the main measure, in percent."""
    if isinstance(example, Pair):
        return 100.0 if result.label == example.label else 0.0
    if example.metric == "squad2":
        return 100 * abstaining_scores(result.answer if result.found else "", example.answers)[1]
    return 100 * answer_scores(result.answer, example.answers, example.metric)[1]
