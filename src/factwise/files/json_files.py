"""JSON Lines and whole JSON documents."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from factwise.errors import file_error
from factwise.files.lines import MAX_WHOLE_FILE, joined, read_text
from factwise.files.rows import Row, row_from_record

# Parsed, a value takes up to 25 times the room of its text.
MAX_JSON_VALUES = 15_000_000
_TOO_MANY = f"holds more than the limit of {MAX_JSON_VALUES:,} values; use JSON Lines, a row a line"


def read_json(path: Path) -> Any:
    return parse_json(path, read_text(path))


def json_rows(path: Path, lines: Iterator[str]) -> Iterator[Row]:
    """One row for each line of JSON Lines, each item of an array, or a whole document."""
    numbered = ((number, line) for number, line in enumerate(lines, start=1) if line.strip())
    for number, line in numbered:
        if _opens_document(line):
            yield from _document_rows(path, number, chain([line], lines))
            return
        yield _line_row(path, number, line)
        break
    for number, line in numbered:
        yield _line_row(path, number, line)


def _opens_document(line: str) -> bool:
    """Whether a first line starts an array or an indented object, and so is not JSON Lines."""
    bare = line.strip()
    return bare.startswith("[") or bare.endswith(("{", "["))


def _line_row(path: Path, number: int, line: str) -> Row:
    if _has_too_many_values(line):
        return Row(path, number, fault=_TOO_MANY)
    try:
        return row_from_record(path, number, json.loads(line.lstrip("\ufeff")))
    except (ValueError, RecursionError) as error:
        return Row(path, number, fault=_cause(error))


def _document_rows(path: Path, first_row: int, lines: Iterator[str]) -> Iterator[Row]:
    document = parse_json(path, joined(path, lines, MAX_WHOLE_FILE), first_row=first_row)
    for number, record in enumerate(document if isinstance(document, list) else [document], 1):
        yield row_from_record(path, number, record)


def parse_json(path: Path, text: str, *, first_row: int = 1, **hooks: Any) -> Any:
    """`hooks` are those of `json.loads`."""
    if _has_too_many_values(text):
        raise file_error(path, _TOO_MANY)
    try:
        return json.loads(text, **hooks)
    except (ValueError, RecursionError) as error:
        row = first_row + getattr(error, "lineno", 1) - 1
        raise file_error(path, _cause(error), row=row) from None


def _has_too_many_values(text: str) -> bool:
    return len(text) > MAX_JSON_VALUES and sum(map(text.count, ",[{")) > MAX_JSON_VALUES


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        problem = error.msg.removesuffix(" at")
        is_cut = problem.startswith("Unterminated") or not error.doc[error.pos :].strip()
        remedy = "is the line cut off?" if is_cut else "it allows no comments or closing commas"
        return f"not valid JSON ({problem} at column {error.colno}); {remedy}"
    return "not valid JSON (nested too deeply, or a number is too long)"
