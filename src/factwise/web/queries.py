"""A request's rows as what the pipelines take, and their results as JSON."""

from typing import Any

from pydantic import ValidationError

from factwise.errors import FactwiseError, first_problem
from factwise.pipelines.answerer import search_of
from factwise.pipelines.inputs import (
    checked_claim,
    checked_pair,
    checked_question,
    checked_response,
)
from factwise.types import as_json
from factwise.web.bodies import BatchRequest, PairRow, QuestionRow, ResponseRow, Row, SourceChoice
from factwise.web.library import by_name

# A reply of many sentences gets narrower margins, so that it stays near this size.
_MARGIN_CHARACTERS = 8_000_000


def own_text(row: Row) -> str | None:
    """The premise or the context, which takes the place of any sources."""
    return row.premise if isinstance(row, PairRow) else getattr(row, "context", None)


def ignored_sources(row: Row) -> list[str]:
    given = [name for name in SourceChoice.model_fields if getattr(row, name)]
    field = "premise" if isinstance(row, PairRow) else "context"
    cause = f"was ignored, as {field!r} is given"
    return [f"the field {name!r} {cause}" for name in given] if own_text(row) is not None else []


def query_of(row: Row, sources: Any) -> Any:
    if isinstance(row, ResponseRow):
        if sources is None:
            raise FactwiseError("sources: Field required")
        return checked_response(row.response, sources, row.facts, row.question, row.threshold)
    if isinstance(row, PairRow):
        if row.premise is not None:
            return checked_pair(row.premise, row.hypothesis, row.facts)
        return checked_claim(_required(sources, "premise"), row.hypothesis, row.facts)
    assert isinstance(row, QuestionRow)
    if row.context is not None:
        return checked_question(row.question, row.context, row.facts)
    return search_of(row.question, _required(sources, "context"), row.facts)


def batch_row(kind: type[Row], given: object, batch: BatchRequest) -> Row | FactwiseError:
    """With what the top of the batch says for all rows."""
    try:
        row = kind.model_validate(given)
    except ValidationError as error:
        return FactwiseError(first_problem(error))
    shared: dict[str, object] = {"facts": [*(batch.facts or ()), *(row.facts or ())]}
    names = SourceChoice.model_fields
    if own_text(row) is None and all(getattr(row, name) is None for name in names):
        shared |= {name: getattr(batch, name) for name in names}
    if isinstance(row, ResponseRow) and row.threshold is None:
        shared["threshold"] = getattr(batch, "threshold", None)
    return row.model_copy(update=shared)


def record_of(id_: object, result: Any) -> dict[str, Any]:
    fields = {"error": str(result)} if isinstance(result, FactwiseError) else as_json(result)
    return fields if id_ is None else {"id": id_, **fields}


def add_margins(record: dict[str, Any], sources: Any, margin: int) -> None:
    """Give an answer, or each piece of a report's evidence, the text `before` and `after` it."""
    sentences = record.get("sentences")
    places = [record] if sentences is None else [e for s in sentences for e in s["evidence"]]
    margin = min(margin, _MARGIN_CHARACTERS // (2 * len(places) or 1))
    documents = by_name(sources)
    for place in places:
        text, start, end = str(documents[place["document"]]), place["start"], place["end"]
        place["before"] = text[max(0, start - margin) : start]
        place["after"] = text[end : end + margin]


def _required(sources: Any, instead_of: str) -> Any:
    if sources is None:
        raise FactwiseError(f"{instead_of}: Field required")
    return sources
