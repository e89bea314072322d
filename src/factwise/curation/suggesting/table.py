"""Suggestions as a table to edit in a spreadsheet, which `kb import` reads by its first column."""

import csv
from collections.abc import Iterable
from pathlib import Path

from factwise.curation.results import Suggestion
from factwise.documents import ParsedDocument
from factwise.errors import file_error
from factwise.files.atomic import atomic_text
from factwise.knowledge.exports import guarded

_COLUMNS = ("fact", "kind", "quotation", "document", "place")


def check_table_name(path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise file_error(path, "the name of the suggestions' file must end in .csv")


def write_table(suggestions: Iterable[Suggestion], path: Path) -> None:
    check_table_name(path)
    with atomic_text(path) as file:
        file.write("\ufeff")  # Without this mark, Excel misreads UTF-8.
        table = csv.writer(file)
        table.writerow(_COLUMNS)
        for suggestion in suggestions:
            where = suggestion.evidence
            place = f"line {where.line}" if where.line else f"page {where.page}" * bool(where.page)
            quotation = " ".join(where.text.split())
            cells = (suggestion.text, suggestion.kind, quotation, where.document or "", place)
            table.writerow(map(guarded, cells))


def is_table_of_suggestions(document: ParsedDocument) -> bool:
    """One that was written into the documents' own folder is no source."""
    rows = (block.cells for block in document.blocks[:2])
    return any(tuple(name for name, _ in cells[:3]) == _COLUMNS[:3] for cells in rows)
