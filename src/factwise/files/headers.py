"""Finding the row that names a table's columns."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from factwise.errors import FactwiseError, excerpt, file_error
from factwise.files.rows import Layout, TableNotes, describe, fits, plain_name

HEADER_SEARCH_ROWS = 50
_TITLE_ROWS = 5


class Header(NamedTuple):
    """A row that may be the header, with its cells as written."""

    number: int
    cells: Sequence[str]
    separator: str = ""

    @property
    def names(self) -> list[str]:
        return [plain_name(cell[:200]) for cell in self.cells]

    @property
    def width(self) -> int:
        """How far the named columns reach."""
        return max((index for index, name in enumerate(self.names, start=1) if name), default=0)


def find_header(path: Path, rows: Iterable[Header], layouts: Sequence[Layout]) -> Header | None:
    """The first row that names a layout's columns."""
    narrow = None
    for row in rows:
        names = row.names
        fitting = next((layout for layout in layouts if fits(names, layout)), {})
        needed = set(chain(*fitting.values()))
        for name, count in Counter(names).items() if fitting else ():
            if count > 1 and (name in needed or name == "label"):
                cause = f"{count} columns are named {name!r}; rename one"
                raise file_error(path, cause, row=row.number)
        if fitting and sum(map(bool, names)) > 1:
            return row
        if fitting and (not narrow or (row.number == narrow.number and len(names) > 1)):
            narrow = row
    # One word, such as "Facts", may be the title above a wider header, so it counts last.
    return narrow


def note_header(notes: TableNotes, header: Header, rows: Iterable[Header]) -> None:
    """A few rows above the header are its title. More may be content, so they are counted."""
    notes.note_columns(header.cells)
    above = {row.number for row in rows if row.number < header.number and any(row.names)}
    if len(above) > _TITLE_ROWS:
        notes.skipped["a row above the header"] += len(above)


def missing_header(
    path: Path, rows: Sequence[Header], layouts: Sequence[Layout], notes: TableNotes
) -> FactwiseError:
    likeliest = max(rows, key=lambda row: min(3, sum(map(bool, row.names))))
    notes.note_columns(cell[:200] for cell in likeliest.cells)
    found = excerpt(", ".join(likeliest.cells), 80)
    cause = f"a column is missing: the header must name {describe(layouts)}, but it has {found}"
    return file_error(path, cause, row=likeliest.number)
