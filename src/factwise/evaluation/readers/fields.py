"""Fields that the rows of both tasks share."""

import json

from factwise.errors import FactwiseError, excerpt
from factwise.files.rows import Row
from factwise.pipelines.inputs import checked_facts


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
