"""Fields that the rows of both tasks share."""

import json

from factwise.errors import FactwiseError, excerpt
from factwise.files.rows import Row
from factwise.text.checks import checked_fact

MAX_FACTS_PER_CALL = 1_000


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


def list_cell(value: object) -> object:
    """A table cell where a list is due holds a JSON list, or one item a line."""
    if not isinstance(value, str):
        return value
    if value.lstrip().startswith(("[", "{")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            raise FactwiseError(
                f'{excerpt(value)} is not a JSON list, such as ["a", "b"]'
            ) from None
    return [line for line in value.splitlines() if line.strip()]


def row_facts(row: Row) -> tuple[str, ...]:
    return checked_facts(list_cell(row.get("facts", "fact")))
