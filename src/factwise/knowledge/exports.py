"""A knowledge base as JSON Lines or CSV that imports again without loss."""

import csv
import json
import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from factwise.errors import file_error
from factwise.files.atomic import atomic_text

COLUMNS = ("text", "source", "subject", "relation", "object", "hidden")

# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
_NEEDS_APOSTROPHE = re.compile(r"'*[\s=+\-@]")


def write_export(db: sqlite3.Connection, path: Path, own_path: Path) -> int:
    suffix = path.suffix.lower()
    if suffix not in (".jsonl", ".csv"):
        raise file_error(path, "the export's name must end in .jsonl or .csv")
    if path.resolve() == own_path.resolve():
        raise file_error(path, "is the knowledge base itself; choose another name")
    count = 0
    with atomic_text(path) as file:
        table = csv.DictWriter(file, COLUMNS)
        if suffix == ".csv":
            file.write("\ufeff")  # Without this mark, Excel misreads UTF-8.
            table.writeheader()
        for record in _records(db):
            if suffix == ".csv":
                table.writerow({name: guarded(str(value)) for name, value in record.items()})
            else:
                file.write(json.dumps(record, ensure_ascii=False) + "\n")
            count += 1
    return count


def unguarded(cell: str) -> str:
    """An exported CSV cell's own text."""
    return cell[1:] if cell.startswith("'") and _NEEDS_APOSTROPHE.match(cell) else cell


def guarded(text: str) -> str:
    return f"'{text}" if _NEEDS_APOSTROPHE.match(text) else text


def _records(db: sqlite3.Connection) -> Iterator[dict[str, str | bool]]:
    for row in db.execute("SELECT text, source, subject, relation, object FROM facts ORDER BY id"):
        yield {name: value for name, value in zip(COLUMNS, row, strict=False) if value is not None}
    for (text,) in db.execute("SELECT text FROM hidden"):
        yield {"text": text, "hidden": True}
