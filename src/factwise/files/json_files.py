"""JSON Lines and whole JSON documents."""

import json
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from factwise.errors import file_error
from factwise.files.lines import MAX_LINE_CHARACTERS, read_text
from factwise.files.rows import Row, row_from_record


def read_json(path: Path) -> Any:
    return _parse_document(path, read_text(path), first_row=1)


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
    try:
        return row_from_record(path, number, json.loads(line))
    except (ValueError, RecursionError) as error:
        return Row(path, number, fault=_cause(error))


def _document_rows(path: Path, first_row: int, lines: Iterator[str]) -> Iterator[Row]:
    parts, size = [], 0
    for line in lines:
        parts.append(line)
        size += len(line)
        if size > MAX_LINE_CHARACTERS:
            raise file_error(path, f"over {MAX_LINE_CHARACTERS:,} characters; use JSON Lines")
    document = _parse_document(path, "".join(parts), first_row)
    for number, record in enumerate(document if isinstance(document, list) else [document], 1):
        yield row_from_record(path, number, record)


def _parse_document(path: Path, text: str, first_row: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        row = first_row + getattr(error, "lineno", 1) - 1
        raise file_error(path, _cause(error), row=row) from None


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        problem = error.msg.removesuffix(" at")
        return f"not valid JSON ({problem} at column {error.colno}); is the line cut off?"
    return "not valid JSON (nested too deeply, or a number is too long)"
