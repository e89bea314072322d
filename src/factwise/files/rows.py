"""A row of any tabular file, and the matching of its column names."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from factwise.errors import FactwiseError, file_error

Layout = Mapping[str, Sequence[str]]
"""The columns that a kind of file needs, each with the names that it may go by."""


@dataclass(frozen=True, slots=True)
class Row:
    """Values by plain column name. A row that could not be parsed has a `fault` instead."""

    path: Path
    number: int
    values: Mapping[str, Any] = field(default_factory=dict)
    fault: str | None = None

    def error(self, cause: object) -> FactwiseError:
        return file_error(self.path, str(cause), row=self.number)

    def get(self, *names: str) -> Any:
        """The value of the first of these columns that the row has."""
        if self.fault:
            raise FactwiseError(self.fault)
        return next((self.values[name] for name in names if name in self.values), None)


@dataclass(slots=True)
class TableNotes:
    """What a table holds beside its rows, for a caller that reports it.

    `columns` gives each plain name as it was written. `skipped` counts what is in no row.
    """

    columns: dict[str, str] = field(default_factory=dict)
    skipped: Counter[str] = field(default_factory=Counter)

    def note_columns(self, written: Iterable[str]) -> None:
        for name in written:
            if plain_name(name):
                self.columns.setdefault(plain_name(name), name.strip())

    def note_unnamed(self, cells: Iterable[str]) -> None:
        for cell in cells:
            if cell.strip():
                self.skipped["a cell under no column name"] += 1


@lru_cache(maxsize=1024)
def plain_name(name: str) -> str:
    """Fold the spellings of a column name: "Gold Label" and "gold_label" are "goldlabel"."""
    return re.sub(r"[\W_]+", "", name.casefold())


def fits(names: Iterable[str], layout: Layout) -> bool:
    present = set(names)
    return all(present.intersection(choices) for choices in layout.values())


def describe(layouts: Sequence[Layout]) -> str:
    return ", or ".join(dict.fromkeys(" and ".join(layout) for layout in layouts))


def row_from_record(path: Path, number: int, record: object) -> Row:
    if not isinstance(record, dict):
        return Row(path, number, fault='expected a JSON object, such as {"column": "text"}')
    return Row(path, number, {plain_name(name): value for name, value in record.items()})
