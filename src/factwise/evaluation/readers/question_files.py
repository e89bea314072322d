"""Questions from SQuAD 1.1 and 2.0, MRQA, Hugging Face rows, flat rows and native TriviaQA."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from factwise.errors import FactwiseError, excerpt
from factwise.evaluation.readers.fields import list_cell, row_facts
from factwise.evaluation.readers.triviaqa import trivia_question, trivia_rows
from factwise.files.rows import Layout, Row, row_from_record
from factwise.files.tables import read_rows
from factwise.pipelines.inputs import checked_question
from factwise.types import Metric, Question

QUESTION_LAYOUT: Layout = {"question": ("question",), "context": ("context",)}

_NESTING = ("data", "paragraphs", "qas")
_INHERITED = ("context", "metric", "squadversion")


def read_questions(path: Path) -> Iterator[Question | FactwiseError]:
    """Stream questions with their gold answers. A bad row gives its error in its place."""
    for row in flatten(read_rows(path, [QUESTION_LAYOUT])):
        try:
            yield question_from_row(row, labelled=True)
        except FactwiseError as error:
            yield error


def flatten(rows: Iterable[Row]) -> Iterator[Row]:
    """One row for each question. Within one JSON document, rows are numbered by question."""
    metric: Metric = "squad"
    for row in rows:
        if "header" in row.values and "context" not in row.values:  # MRQA's first line
            metric = "triviaqa" if "triviaqa" in str(row.values["header"]).lower() else "squad"
        elif isinstance(row.values.get("data"), list) and "question" not in row.values:
            top = replace(row, values={**row.values, "squadversion": row.values.get("version")})
            leaves = trivia_rows(row) if "domain" in row.values else _leaves(top, _NESTING)
            yield from (replace(leaf, number=number) for number, leaf in enumerate(leaves, 1))
        elif "qas" in row.values or "paragraphs" in row.values:
            yield from _leaves(replace(row, values={**row.values, "metric": metric}), _NESTING[1:])
        else:
            yield row


def question_from_row(row: Row, *, labelled: bool) -> Question:
    """Without `labelled`, the answers are not looked at."""
    try:
        if row.get("evidencefiles") is not None:
            return trivia_question(row)
        question = checked_question(row.get("question"), row.get("context"), row_facts(row))
        return _with_gold(question, row) if labelled else question
    except FactwiseError as error:
        raise row.error(error) from None


def metric_of(row: Row) -> Metric:
    if row.get("metric") == "triviaqa":
        return "triviaqa"
    marked = squad_version(row) == "2" or "isimpossible" in row.values or is_unanswerable(row)
    return "squad2" if marked else "squad"


def squad_version(row: Row) -> str:
    """The major version that the row's SQuAD file declares, if any."""
    return str(row.get("squadversion") or "").lower().removeprefix("v").partition(".")[0]


def is_unanswerable(row: Row) -> bool:
    """SQuAD 2.0's mark, or a list of answers that is there and empty. A blank cell is neither."""
    if (mark := row.get("isimpossible")) not in (None, ""):
        return str(mark).strip().lower() in ("true", "1", "1.0", "yes")
    if row.get("metric") == "triviaqa" or squad_version(row) == "1":
        return False
    answers = row.get("answers", "answer")
    if isinstance(answers, str) and answers.lstrip().startswith(("[", "{")):
        with suppress(FactwiseError):
            answers = list_cell(answers)
    return (answers.get("text") if isinstance(answers, dict) else answers) == []


def gold_answers(row: Row) -> list[tuple[Any, Any]]:
    """Each answer's text and offset, from any of the shapes in which files give them."""
    if is_unanswerable(row):
        return []
    answers = row.get("answers")
    if answers is None:
        text = row.get("answer", "answertext")
        if not isinstance(text, list | dict):
            return [] if text in (None, "") else [(text, row.get("answerstart"))]
        answers = text
    answers = list_cell(answers)
    if isinstance(answers, dict):  # Hugging Face: parallel lists
        texts, starts = _listed(answers.get("text")), _listed(answers.get("answer_start"))
        return list(zip(texts, starts + [None] * len(texts), strict=False))
    return [
        (answer.get("text"), answer.get("answer_start"))
        if isinstance(answer, dict)
        else (answer, None)
        for answer in _listed(answers)
    ]


def answer_texts(row: Row) -> tuple[str, ...]:
    texts = [text for text, _ in gold_answers(row)]
    for text in texts:
        if isinstance(text, bool) or not isinstance(text, str | int | float):
            raise FactwiseError(f"an answer must be text, not {excerpt(text)}")
    return tuple(map(str, texts))


def _leaves(row: Row, nesting: tuple[str, ...]) -> Iterator[Row]:
    """Descend through articles and paragraphs; a question inherits its paragraph's context."""
    level = next((index for index, key in enumerate(nesting) if key in row.values), None)
    if level is None:
        yield row
        return
    children = row.values[nesting[level]]
    if not isinstance(children, list):
        yield replace(row, fault=f"{nesting[level]!r} must be a list, not {excerpt(children)}")
        return
    inherited = {key: row.values[key] for key in _INHERITED if key in row.values}
    for record in children:
        child = row_from_record(row.path, row.number, record)
        yield from _leaves(
            replace(child, values={**inherited, **child.values}), nesting[level + 1 :]
        )


def _with_gold(question: Question, row: Row) -> Question:
    question = replace(
        question,
        answers=answer_texts(row),
        metric=metric_of(row),
        unanswerable=is_unanswerable(row),
    )
    context = question.documents[0].text()
    if question.answers and (start := gold_answers(row)[0][1]) not in (None, ""):
        answer, digits = question.answers[0], str(start).strip().removesuffix(".0")
        if digits.isdecimal() and len(digits) < 10 and context.startswith(answer, int(digits)):
            return replace(question, span=(int(digits), int(digits) + len(answer)))
        cause = f"the answer {excerpt(answer)} is not at offset {excerpt(start)} of the context"
        return replace(question, span_fault=str(row.error(f"{cause}; correct answer_start")))
    return question


def _listed(value: object) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]
