"""Native TriviaQA: a question file, and an `evidence` folder beside it or one level up."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Any

from factwise.errors import FactwiseError, excerpt
from factwise.files.lines import read_text
from factwise.files.rows import Row, row_from_record
from factwise.text.checks import MAX_DOCUMENT_CHARACTERS, checked_query
from factwise.types import Document, Question

_FOLDERS = {"entitypages": "wikipedia", "searchresults": "web"}


@dataclass(frozen=True)
class _EvidenceFile:
    """Equal for one path, so that questions on one file are known to share it."""

    path: Path

    def __call__(self) -> str:
        return read_text(self.path, limit=MAX_DOCUMENT_CHARACTERS)


def trivia_rows(file: Row) -> Iterator[Row]:
    """Rows as the official scorer counts them: by question for Wikipedia, by document for Web."""
    verified = file.get("verifiedeval") is True
    by_document = str(file.get("domain")).lower() == "web"
    for record in file.get("data"):
        row = row_from_record(file.path, file.number, record)
        try:
            if verified and not row.get("questionpartofverifiedeval"):
                continue
            files = [
                (folder, page["Filename"])
                for key, folder in _FOLDERS.items()
                for page in row.get(key) or []
                if "Filename" in page and (not verified or page.get("DocPartOfVerifiedEval"))
            ]
            values = {"question": row.get("question"), "answers": _aliases(row.get("answer"))}
        except (FactwiseError, TypeError, AttributeError):
            yield replace(row, fault="not a TriviaQA question; is the file edited or damaged?")
            continue
        question_id = row.get("questionid")
        units = (
            {f"{question_id}--{name}": [(folder, name)] for folder, name in files}
            if by_document
            else {question_id: files}
        )
        for unit_id, evidence in units.items():
            unit = {**values, "id": unit_id, "evidencefiles": evidence, "metric": "triviaqa"}
            yield replace(row, values=unit)


def trivia_question(row: Row) -> Question:
    question = checked_query(row.get("question"), "question")
    documents = tuple(
        Document(_EvidenceFile(_evidence_file(row.path, folder, name)), name)
        for folder, name in row.get("evidencefiles")
    )
    if not documents:
        raise FactwiseError("the question names no evidence file; use TriviaQA's `rc` files")
    answers = tuple(row.get("answers"))
    return Question(question, documents, answers=answers, metric="triviaqa")


def _aliases(answer: Any) -> list[str]:
    answer = answer or {}  # The test files give none.
    return [str(a) for key in ("NormalizedAliases", "HumanAnswers") for a in answer.get(key, [])]


def _evidence_file(question_file: Path, folder: str, name: object) -> Path:
    relative = PurePosixPath(str(name))
    if relative.is_absolute() or ".." in relative.parts:
        raise FactwiseError(f"the evidence file {excerpt(name)} lies outside the evidence folder")
    here = question_file.absolute().parent
    for root in (here, here.parent):
        if (path := root / "evidence" / folder / relative).is_file():
            return path
    raise FactwiseError(
        f"evidence/{folder}/{relative} is missing; keep TriviaQA's evidence folder beside qa/"
    )
