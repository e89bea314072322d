"""What callers pass, checked and made into pairs, questions and responses."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar, cast

from factwise.errors import FactwiseError, excerpt
from factwise.text.checks import MAX_DOCUMENT_CHARACTERS, checked_fact, checked_query, checked_text
from factwise.types import Document, Pair, Question

if TYPE_CHECKING:
    from factwise.retrieval.index import PassageIndex, Sources

MAX_FACTS_PER_CALL = 1_000
MAX_RESPONSE_CHARACTERS = 1_000_000
DEFAULT_THRESHOLD = 0.5


Query = TypeVar("Query")


@dataclass(frozen=True, slots=True)
class Response:
    """A text to check. `supported` is the gold label, where a file gives one."""

    text: str
    sources: "Sources | PassageIndex"
    facts: tuple[str, ...] = ()
    question: str = ""
    threshold: float = DEFAULT_THRESHOLD
    explain: bool = False
    supported: bool | None = None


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


def checked_claim(documents: Mapping[str, Any], hypothesis: object, facts: object = None) -> Pair:
    """One claim against documents given by name."""
    return Pair("", checked_query(hypothesis, "hypothesis"), checked_facts(facts), None, documents)


def checked_question(question: object, context: object, facts: object = None) -> Question:
    return Question(
        checked_query(question, "question"),
        (Document(checked_text(context, "context", MAX_DOCUMENT_CHARACTERS)),),
        checked_facts(facts),
    )


def checked_response(
    response: object,
    sources: object,
    facts: object = None,
    question: object = None,
    threshold: object = None,
) -> Response:
    """The sources are checked as they are indexed."""
    text = checked_text(response, "response", MAX_RESPONSE_CHARACTERS)
    if sources is None:
        raise FactwiseError("the sources are missing")
    least = DEFAULT_THRESHOLD if threshold is None else threshold
    if isinstance(least, bool) or not isinstance(least, int | float) or not 0 <= least <= 1:
        raise FactwiseError(f"the threshold must be a number from 0 to 1, not {excerpt(least)}")
    is_blank = question is None or (isinstance(question, str) and not question.strip())
    asked = "" if is_blank else checked_query(question, "question")
    return Response(text, cast("Sources", sources), checked_facts(facts), asked, least)


def checked_rows(
    rows: Iterable[object],
    names: tuple[str, str],
    check: Callable[..., Query],
    optional: tuple[str, ...] = ("facts",),
) -> Iterator[Query]:
    """Rows given in Python: mappings with these two names, or tuples, each with optional facts."""
    for number, row in enumerate(rows, start=1):
        try:
            if isinstance(row, Mapping):
                query = check(*map(row.get, (*names, *optional)))
            elif isinstance(row, tuple | list) and len(row) in (2, 3):
                query = check(*row)
            else:
                raise FactwiseError(f"expected {' and '.join(names)}, not {excerpt(row)}")
        except FactwiseError as error:
            raise FactwiseError(f"row {number}: {error}") from None
        yield query
