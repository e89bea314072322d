"""Rows that hold a response and its sources."""

import json
from dataclasses import replace

from factwise.errors import FactwiseError, excerpt
from factwise.evaluation.readers.fields import row_facts
from factwise.files.rows import Layout, Row, plain_name
from factwise.pipelines.inputs import Response, checked_response

RESPONSE_LAYOUT: Layout = {
    "response": ("response",),
    "sources": ("sources", "source", "retrievedcontexts"),
}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_SUPPORTED = {
    **dict.fromkeys(["supported", "entailment"], True),
    **dict.fromkeys(["unsupported", "notsupported", "partiallysupported", "hallucinated"], False),
    **dict.fromkeys(["neutral", "contradiction"], False),
}


def response_from_row(row: Row, *, labelled: bool) -> Response:
    """Without `labelled`, the gold label is not looked at."""
    try:
        text, sources = (row.get(*names) for names in RESPONSE_LAYOUT.values())
        question, threshold = row.get("question", "userinput"), _number(row.get("threshold"))
        response = checked_response(text, _listed(sources), row_facts(row), question, threshold)
        return replace(response, supported=_is_supported(row)) if labelled else response
    except FactwiseError as error:
        raise row.error(error) from None


def _listed(sources: object) -> object:
    """A table's cell may hold a JSON list of texts. Other JSON is a source in itself."""
    if not isinstance(sources, str) or not sources.lstrip().startswith("["):
        return sources
    try:
        texts = json.loads(sources)
    except (ValueError, RecursionError):
        return sources
    return texts if all(isinstance(text, str) for text in texts) else sources


def _number(cell: object) -> object:
    try:
        return (float(cell) if cell.strip() else None) if isinstance(cell, str) else cell
    except ValueError:
        return cell


def _is_supported(row: Row) -> bool | None:
    for column, meanings in (
        ("supported", _TRUTHS),
        ("hallucinated", {name: not truth for name, truth in _TRUTHS.items()}),
        ("label", _SUPPORTED),
    ):
        # Spreadsheets and data frames write 1 as "1.0".
        value = row.get(column)
        if name := "" if value is None else plain_name(str(value).removesuffix(".0")):
            if name not in meanings:
                choices = "supported or unsupported" if column == "label" else "true or false"
                raise FactwiseError(f"{column} is {excerpt(value)}; use {choices}")
            return meanings[name]
    return None
