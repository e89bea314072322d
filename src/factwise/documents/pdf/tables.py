"""Tables among a PDF's lines: runs of rows whose cells fall into columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from statistics import fmean, median_low

from factwise.documents.pdf.lines import Line
from factwise.documents.pdf.rows import Cell, Row, extent, is_stacked, runs_of_rows
from factwise.text.wrapping import runs_on

Column = tuple[float, float]

_WORDS_IN_PROSE = 5


@dataclass
class Table:
    rows: list[list[Cell]]


def with_tables(lines: list[Line], leading: float) -> list[Line | Table]:
    """The lines in their order, with a table in place of its own."""
    parts: list[Line | Table] = []
    done = 0
    for rows in runs_of_rows(lines, leading):
        for own, columns in _tables(rows):
            parts += lines[done : own[0].first]
            grid = _grid(own, columns, leading)
            by_column = chain(*chain(*zip(*grid, strict=True)))
            parts += by_column if _is_prose(grid) else [Table(grid)]
            done = own[-1].stop
    return [*parts, *lines[done:]]


def _tables(rows: list[Row]) -> list[tuple[list[Row], list[Column]]]:
    """The whole run if it has columns; else all but one end, or the part on each page."""
    for own in (rows, rows[:-1], rows[1:]):
        if columns := _columns(own):
            while _is_stray(own[-1], columns):
                own = own[:-1]
            return [(own, columns)] if len(own) > 1 else []
    by_page = [list(own) for _, own in groupby(rows, lambda row: row.cells[0][0].sheet)]
    return [table for own in by_page for table in _tables(own)] if len(by_page) > 1 else []


def _columns(rows: list[Row]) -> list[Column]:
    """There are none unless the fullest rows leave a gutter between each two."""
    counts = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if counts.total() < 2:
        return []
    # A header names even a column that is mostly empty. Another full row may be an accident.
    likely = [count for count in counts if counts[count] > 1 or count == len(rows[0].cells)]
    for count in sorted(likely, reverse=True):
        full = [row.cells for row in rows if len(row.cells) == count]
        columns = [extent(list(chain(*cells))) for cells in zip(*full, strict=True)]
        has_gutters = all(first[1] <= second[0] + 1 for first, second in pairwise(columns))
        # A header is often centred above cells that are not.
        body = full[1:] if all(cell[0].is_bold for cell in full[0]) or len(full) > 2 else full
        if has_gutters and any(map(_is_aligned, list(zip(*body, strict=True))[1:] or [()])):
            return columns
    return []


def _is_aligned(cells: Sequence[Cell]) -> bool:
    """Do most share an edge or their middle? The wide gaps of justified text do not."""
    marks = [(left, right, (left + right) / 2) for left, right in map(extent, cells)]
    return not marks or any(
        2 * sum(abs(mark - median_low(own)) < 1 for mark in own) > len(own)
        for own in zip(*marks, strict=True)
    )


def _is_stray(row: Row, columns: list[Column]) -> bool:
    """A line of the text below a table, in which a wide gap looked like a border."""
    lines = list(chain(*row.cells))
    is_across = any(
        line.left < right and left < line.right
        for line in lines
        for (_, right), (left, _) in pairwise(columns)
    )
    starts_column = any(
        abs(word.left - left) < 0.1
        for line in lines
        for word in line.words
        for left, _ in columns[1:]
    )
    return is_across and not starts_column and len(row.cells) != len(columns)


def _grid(rows: list[Row], columns: list[Column], leading: float) -> list[list[Cell]]:
    """Without the header that each page repeats, and with split rows made whole."""
    grid: list[list[Cell]] = []
    header = None
    for row in rows:
        cells = row.cells if len(row.cells) == len(columns) else _placed(row.cells, columns)
        texts = [[word.text for line in cell for word in line.words] for cell in cells]
        if texts == header:
            continue
        if grid and _goes_on(grid[-1], cells, leading):
            for above, below in zip(grid[-1], cells, strict=True):
                above += below
        else:
            grid.append(cells)
        header = header or texts
    return grid


def _placed(cells: list[Cell], columns: list[Column]) -> list[Cell]:
    """By position. Where no gap parted two cells, a word at a column's edge starts the second."""
    placed: list[Cell] = [[] for _ in columns]
    edges = {round(left, 1) for left, _ in columns}
    for line in chain(*cells):
        cuts = [n for n, word in enumerate(line.words) if n and round(word.left, 1) in edges]
        for first, stop in pairwise([0, *cuts, len(line.words)]):
            part = Line(line.words[first:stop], line.sheet, None if first else line.marker)
            # A cell across several columns is in the first.
            shared = [min(part.size, min(part.right, b) - max(part.left, a)) for a, b in columns]
            placed[shared.index(max(shared))].append(part)
    return placed


def _goes_on(above: list[Cell], below: list[Cell], leading: float) -> bool:
    """Is this the rest of a row: after a page break, or in a table that is drawn line by line?"""
    pairs = [(up[-1], down[0]) for up, down in zip(above, below, strict=True) if up and down]
    if len(pairs) < sum(map(bool, below)):
        return False
    is_cut = all(down.text[0].islower() or runs_on(up.text, down.text) for up, down in pairs)
    is_rest = len(pairs) < sum(map(bool, above)) and (is_cut or len(pairs) == 1)
    if any(cell[-1].sheet is pairs[0][1].sheet for cell in above if cell):
        return is_rest and all(is_stacked(up, down, leading) for up, down in pairs)
    # In a table that is all in lower case, every row seems to run on.
    has_capitals = any(cell[0].text[0].isupper() for cell in above if cell)
    is_open = any(" " in up.text and runs_on(up.text, "") for up, _ in pairs)
    return is_rest or (is_cut and (has_capitals or is_open))


def _is_prose(grid: list[list[Cell]]) -> bool:
    """Columns of running text, drawn line by line across the page."""
    for column in zip(*grid, strict=True):
        starts = [cell[0] for cell in column if cell]
        if len(starts) < 3 or fmean(len(line.words) for line in starts) < _WORDS_IN_PROSE:
            return False
        if 2 * sum(line.text[0].islower() for line in starts) < len(starts) - 1:
            return False
    return True
