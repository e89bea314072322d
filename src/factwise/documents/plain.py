"""Lists and tables that are typed with line ends, spaces and tabs alone."""

import re
from itertools import pairwise

from factwise.documents.elements import Element
from factwise.documents.grids import Cell, grid_elements
from factwise.text.traced import Traced
from factwise.text.wrapping import LIST_MARKER, is_finished, runs_on

# Typists put two spaces after a sentence, too.
_COLUMN_GAP = re.compile(r" ?\t|(?<![.?!: ]) {2,}| {3,}")
_RULE = re.compile(r"[-=_+\s]+")
_FEWEST_ROWS, _WORDS_IN_ITEM = 3, 5


def typed_structure(traced: Traced, level: int) -> list[Element]:
    """The elements of lines that are a table or a list, perhaps under a lead-in; or none."""
    if traced.text.count("\n") < 2:
        return []
    lines = traced.text.split("\n")
    first = int(lines[0].endswith(":"))
    is_table, is_list = _is_table(lines[first:]), bool(first) and _is_list(lines[first:])
    if not is_table and not is_list:
        return []
    parts = list(traced.lines())
    lead = [Element("paragraph", part, level) for part in parts[:first]]
    if is_table:
        rows = [_cells(line) for line in parts[first:] if not _RULE.fullmatch(line.text)]
        return lead + grid_elements(rows, level)
    return lead + [Element("item", line, level + 1) for line in parts[first:]]


def _is_table(lines: list[str]) -> bool:
    gaps = [len(_COLUMN_GAP.findall(line)) for line in lines if not _RULE.fullmatch(line)]
    is_even = len(gaps) >= _FEWEST_ROWS and gaps[0] > 0 and set(gaps) == {gaps[0]}
    return is_even and not LIST_MARKER.match(lines[0])


def _is_list(lines: list[str]) -> bool:
    return not any(
        line.count(" ") >= _WORDS_IN_ITEM
        or is_finished(line)
        or runs_on(line, "")
        or LIST_MARKER.match(line)
        for line in lines
    )


def _cells(line: Traced) -> list[Cell]:
    borders = [(0, 0), *(gap.span() for gap in _COLUMN_GAP.finditer(line.text)), (len(line), 0)]
    return [
        Cell([Element("paragraph", line[start:end])]) for (_, start), (end, _) in pairwise(borders)
    ]
