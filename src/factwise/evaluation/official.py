"""Scoring a prediction file in SQuAD's and TriviaQA's official format: answers by id."""

from collections import Counter
from pathlib import Path
from typing import Any

from factwise.errors import FactwiseError, file_error
from factwise.evaluation.metrics import answer_report, answer_scores
from factwise.evaluation.readers.examples import example_rows, row_id
from factwise.evaluation.readers.question_files import answer_texts, metric_of
from factwise.files.json_files import read_json


def score_predictions(questions: Path, predictions: Path, skipped: Counter[str]) -> dict[str, Any]:
    """A question without a prediction scores 0, and counts as `unanswered`."""
    given = read_json(predictions)
    if not isinstance(given, dict) or not all(isinstance(own, str) for own in given.values()):
        raise file_error(
            predictions,
            'expected one JSON object such as {"id": "answer"}; `predict --format squad` writes it',
        )
    scores, unanswered = [], 0
    for row in example_rows(questions):
        try:
            answers = answer_texts(row)
        except FactwiseError as error:
            raise row.error(error) from None
        if not answers:
            skipped["no gold answer"] += 1
        elif (id_ := row_id(row)) is None:
            raise row.error("the question has no id by which to find its prediction")
        elif str(id_) in given:
            scores.append(answer_scores(given[str(id_)], answers, metric_of(row)))
        else:
            scores.append((0, 0))
            unanswered += 1
    return {**answer_report(scores), "unanswered": unanswered}
