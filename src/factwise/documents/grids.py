"""Tables whose cells may span rows and columns, as in HTML and Word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from factwise.documents.elements import MINOR_HEADING, Element, row
from factwise.documents.limits import MAX_COLUMNS, check_characters, check_limit
from factwise.text.traced import Traced
from factwise.text.wrapping import is_finished, tidied

_LONGEST_NAME = 60


@dataclass(frozen=True, eq=False)
class Cell:
    elements: list[Element]
    is_header: bool = False
    across: int = 1
    down: int = 1

    def traced(self) -> Traced:
        return Traced.joined(own for part in self.elements for own in (part.traced, " "))


def grid_elements(rows: Sequence[Sequence[Cell]], level: int) -> list[Element]:
    """A row for each of the table's. A table that only lays out a page gives what it holds."""
    rows = [cells for cells in rows if cells]
    inner = [element for cells in rows for cell in cells for element in cell.elements]
    if all(len(cells) == 1 for cells in rows) or any(map(_is_layout, inner)):
        return inner
    grid = list(_spread(rows))
    # A first cell across the whole table is its caption.
    captions = list(takewhile(lambda cells: len(set(cells)) == 1, grid[:-1]))
    elements = [Element("paragraph", cells[0].traced(), level) for cells in captions]
    grid = grid[len(captions) :]
    header = _header(grid)
    columns = [
        " ".join(dict.fromkeys(filter(None, (tidied(cell.traced()).text for cell in stack))))
        for stack in zip(*header, strict=False)
    ]
    size = 0
    for cells in grid[len(header) :]:
        seen: set[Cell] = set()
        values = []
        for cell in cells:
            values.append(Traced.written("") if cell in seen else cell.traced())
            seen.add(cell)
        elements.append(row(columns, values, level) if header else _unnamed(values, level))
        check_characters(size := size + len(values) + len(elements[-1].traced))
    return elements


def _is_layout(element: Element) -> bool:
    return element.kind == "row" or (element.kind == "heading" and element.level < MINOR_HEADING)


def _spread(rows: Sequence[Sequence[Cell]]) -> Iterator[list[Cell]]:
    """Each row with one cell for each column: a cell that spans several stands in them all."""
    above: dict[int, tuple[Cell, int]] = {}
    size = 0
    for number, cells in enumerate(rows):
        spread: list[Cell] = []
        for cell in [*cells, None]:
            while len(spread) in above and above[len(spread)][1] > number:
                spread.append(above[len(spread)][0])
            # Authors write a span of 100 or more to mean "the rest of the row".
            for _ in range(min(cell.across, 50) if cell else 0):
                assert cell
                above[len(spread)] = cell, number + cell.down
                spread.append(cell)
            check_limit(len(spread), MAX_COLUMNS, "columns")
        check_limit(size := size + len(spread), 2_000 * MAX_COLUMNS, "cells in a table")
        yield spread


def _header(grid: list[list[Cell]]) -> list[list[Cell]]:
    """The rows marked as headers, or else a first row that reads like names."""
    marked = takewhile(
        lambda cells: all(cell.is_header or not cell.elements for cell in cells), grid[:-1]
    )
    if header := list(marked):
        return header
    names = [tidied(cell.traced()).text for cell in grid[0]]
    if len(grid) == 1 or any(len(name) > _LONGEST_NAME or name.endswith(":") for name in names):
        return []
    # Two columns are often names and values, with no header.
    is_value = len(names) == 2 and (any(map(str.isdigit, names[1])) or names[1].count(" ") > 2)
    is_form = is_value or (len(names) == 2 and grid[0][0].is_header)
    return [] if is_form or any(name.endswith(".") and " " in name for name in names) else grid[:1]


def _unnamed(values: list[Traced], level: int) -> Element:
    """Of two cells without a header, the first names the second."""
    if len(values) != 2:
        return row((), values, level)
    name, value = map(tidied, values)
    traced = Traced.joined([name, " " if is_finished(name.text) or not name else ": ", value])
    return Element("row", traced.strip(), level, ((name.text.rstrip(":"), value.text),))
