"""Scoring a prediction file in SQuAD's and TriviaQA's official format: answers by id."""

from collections import Counter
from pathlib import Path
from typing import Any

from factwise.errors import FactwiseError, file_error
from factwise.evaluation.metrics import AnswerTally
from factwise.evaluation.readers.examples import example_rows, row_id
from factwise.evaluation.readers.question_files import (
    answer_texts,
    gold_answers,
    is_unanswerable,
    metric_of,
    squad_version,
)
from factwise.files.json_files import read_json
from factwise.files.rows import Row


def score_predictions(questions: Path, predictions: Path, skipped: Counter[str]) -> dict[str, Any]:
    """A question without a prediction scores 0, and counts as `unanswered`."""
    given = read_json(predictions)
    if not isinstance(given, dict) or not all(isinstance(own, str) for own in given.values()):
        raise file_error(
            predictions,
            'expected one JSON object such as {"id": "answer"}; `predict --format squad` writes it',
        )
    tally, unanswered = AnswerTally(), 0
    for row in example_rows(questions):
        try:
            answers = answer_texts(row)
        except FactwiseError as error:
            raise row.error(error) from None
        if not answers and not is_unanswerable(row):
            skipped["no gold answer"] += 1
        elif (id_ := row_id(row)) is None:
            raise row.error("the question has no id by which to find its prediction")
        else:
            tally.add(given.get(str(id_)), answers, metric_of(row))
            unanswered += str(id_) not in given
    return {**tally.report(), "unanswered": unanswered}


def expects_a_span(row: Row) -> bool:
    """Whether the row could be of a set that answers every question, as SQuAD 1.1 does.

    Where all of a file's rows are, an empty prediction can only lose.
    """
    try:
        has_answer = bool(gold_answers(row))
    except FactwiseError:
        return False
    return metric_of(row) != "squad2" and (has_answer or squad_version(row) == "1")
