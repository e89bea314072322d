"""What callers pass, checked and made into pairs and questions."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from factwise.errors import FactwiseError, excerpt
from factwise.text.checks import MAX_DOCUMENT_CHARACTERS, checked_fact, checked_query, checked_text
from factwise.types import Document, Pair, Question

MAX_FACTS_PER_CALL = 1_000


Query = TypeVar("Query")


def checked_facts(facts: object) -> tuple[str, ...]:
    """The facts passed with one call."""
    if facts is None:
        return ()
    if not isinstance(facts, list | tuple):
        raise FactwiseError(f'facts must be a list such as ["A fact."], not {excerpt(facts)}')
    if len(facts) > MAX_FACTS_PER_CALL:
        raise FactwiseError(
            f"{len(facts):,} facts are over the limit of {MAX_FACTS_PER_CALL:,} for one call; "
            "put them in a knowledge base"
        )
    return tuple(dict.fromkeys(map(checked_fact, facts)))


def checked_pair(premise: object, hypothesis: object, facts: object = None) -> Pair:
    return Pair(
        checked_text(premise, "premise", MAX_DOCUMENT_CHARACTERS),
        checked_query(hypothesis, "hypothesis"),
        checked_facts(facts),
    )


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


def checked_rows(
    rows: Iterable[object], names: tuple[str, str], check: Callable[..., Query]
) -> Iterator[Query]:
    """Rows given in Python: mappings with these two names, or tuples, each with optional facts."""
    for number, row in enumerate(rows, start=1):
        try:
            if isinstance(row, Mapping):
                query = check(*map(row.get, (*names, "facts")))
            elif isinstance(row, tuple | list) and len(row) in (2, 3):
                query = check(*row)
            else:
                raise FactwiseError(f"expected {' and '.join(names)}, not {excerpt(row)}")
        except FactwiseError as error:
            raise FactwiseError(f"row {number}: {error}") from None
        yield query
