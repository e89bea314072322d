"""What a parser finds, before its context is known."""

from collections.abc import Sequence
from dataclasses import dataclass

from factwise.documents.blocks import Kind
from factwise.documents.limits import MAX_COLUMNS, check_limit
from factwise.text.traced import Traced
from factwise.text.wrapping import is_finished, tidied
from factwise.types import Span

TITLE = 0
# A bold line, or a term above its definition, ranks below every true heading.
MINOR_HEADING = 10
_LONGEST_COLUMN_NAME = 80


@dataclass(frozen=True, slots=True)
class Element:
    """`level` is a heading's rank, or the number of lists that stand around anything else."""

    kind: Kind
    traced: Traced
    level: int = 0
    cells: tuple[tuple[str, str], ...] = ()
    span: Span | None = None


def row(
    columns: Sequence[str], cells: Sequence[Traced], level: int = 0, span: Span | None = None
) -> Element:
    """A table's row as a sentence, each value after its column's name."""
    check_limit(len(cells), MAX_COLUMNS, "columns")
    names = [name.rstrip(": ")[:_LONGEST_COLUMN_NAME] for name in columns[: len(cells)]]
    names += [""] * (len(cells) - len(names))
    pairs = [(name, cell) for name, cell in zip(names, map(tidied, cells), strict=True) if cell]
    parts: list[Traced | str] = []
    for number, (name, cell) in enumerate(pairs, start=1):
        mark = "" if is_finished(cell.text) else "." if number == len(pairs) else ";"
        parts += [f"{name}: " if name else "", cell, f"{mark} "]
    named = tuple((name, cell.text) for name, cell in pairs)
    return Element("row", Traced.joined(parts).strip(), level, named, span)


def table(rows: Sequence[Sequence[Traced]], level: int = 0) -> list[Element]:
    """Rows under a header. A header with nothing below it is a row itself."""
    if len(rows) == 1:
        return [row((), rows[0], level)]
    columns = [tidied(cell).text for cell in rows[0]]
    return [row(columns, cells, level) for cells in rows[1:]]
