"""A question, the documents in which to look, and its gold answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from factwise.datasets.fields import checked_facts
from factwise.errors import FactwiseError, excerpt
from factwise.files.lines import read_text
from factwise.text.checks import MAX_DOCUMENT_CHARACTERS, checked_query, checked_text

Metric = Literal["squad", "triviaqa"]


@dataclass(frozen=True, slots=True)
class Document:
    """A text, or a file that is read only when needed, as TriviaQA's evidence is gigabytes."""

    content: str | Path
    name: str | None = None

    def text(self) -> str:
        if isinstance(self.content, Path):
            return read_text(self.content, limit=MAX_DOCUMENT_CHARACTERS)
        return self.content


@dataclass(frozen=True, slots=True)
class Question:
    """`span` is the first answer's place in the only document, where the file gives one.

    `span_fault` says why an offset that it gives cannot be trusted.
    """

    question: str
    documents: tuple[Document, ...]
    facts: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    span: tuple[int, int] | None = None
    span_fault: str | None = None
    metric: Metric = "squad"


def checked_question(question: object, context: object, facts: object = None) -> Question:
    return Question(
        checked_query(question, "question"),
        (Document(checked_text(context, "context", MAX_DOCUMENT_CHARACTERS)),),
        checked_facts(facts),
    )


def checked_search(question: object, documents: object, facts: object = None) -> Question:
    """One question over documents given by name."""
    if not isinstance(documents, Mapping):
        raise FactwiseError(f"documents must map names to texts, not be {excerpt(documents)}")
    return Question(
        checked_query(question, "question"),
        tuple(
            Document(checked_text(text, f"document {name}", MAX_DOCUMENT_CHARACTERS), str(name))
            for name, text in documents.items()
        ),
        checked_facts(facts),
    )
