"""Tables among a PDF's lines. Cells are drawn in turn, so a step rightwards starts the next."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby, pairwise, starmap
from statistics import fmean

from factwise.documents.pdf.lines import Line
from factwise.text.wrapping import is_finished

Cell = list[Line]
Column = tuple[float, float]

# In ems: between the lines of a cell, and between rows.
_LEADING, _ROW_GAP = 1.65, 4.0
# A step up by more of the page's height leads to the page's next column.
_TALLEST_CELL = 0.35
_WORDS_IN_PROSE = 5


@dataclass
class Table:
    rows: list[list[Cell]]


@dataclass
class _Row:
    """`lines[first:stop]` of the document."""

    first: int
    stop: int
    cells: list[Cell]


def with_tables(lines: list[Line]) -> list[Line | Table]:
    """The lines in their order, with a table in place of its own."""
    parts: list[Line | Table] = []
    done = 0
    for rows in _adjacent(list(_rows(lines)), lines):
        by_page = [list(own) for _, own in groupby(rows, lambda row: row.cells[0][0].sheet)]
        for own in [rows] if _columns(rows) else by_page:
            if columns := _columns(own):
                parts += [*lines[done : own[0].first], *_table(own, columns)]
                done = own[-1].stop
    return [*parts, *lines[done:]]


def _rows(lines: list[Line]) -> Iterator[_Row]:
    done = place = 0
    while (place := place + 1) < len(lines):
        if not _steps_right(lines[place - 1], lines[place]):
            continue
        first = place - 1
        while first > done and _begins_cell(lines[first - 1], lines[first], lines[place]):
            first -= 1
        cells = [lines[first:place], [lines[place]]]
        while (place := place + 1) < len(lines):
            before, line = lines[place - 1], lines[place]
            if _steps_right(before, line):
                cells.append([line])
            elif _continues_cell(cells, line):
                cells[-1].append(line)
            else:
                break
        yield _Row(first, done := place, cells)


def _begins_cell(line: Line, below: Line, next_cell: Line) -> bool:
    """Does a row's first cell reach up to this line?"""
    # Its lines may be set at the cell's foot, but a header's are seldom plain above bold.
    is_caption = line.baseline < next_cell.baseline - line.size and line.is_bold != below.is_bold
    return _is_stacked(line, below) and line.right < next_cell.left and not is_caption


def _continues_cell(cells: list[Cell], line: Line) -> bool:
    leaves_header = not line.is_bold and all(cell[-1].is_bold for cell in cells)
    return (
        _is_stacked(cells[-1][-1], line) and line.left > cells[-2][-1].right and not leaves_header
    )


def _steps_right(before: Line, after: Line) -> bool:
    frame, rise = before.sheet.frame, before.baseline - after.baseline
    is_near = -0.6 * after.size < rise < _TALLEST_CELL * (frame.bottom - frame.top)
    return before.sheet is after.sheet and is_near and after.left > before.right - 1


def _is_stacked(above: Line, below: Line) -> bool:
    is_next = above.sheet is below.sheet and 0 < below.baseline - above.baseline < _LEADING * max(
        above.em, below.em
    )
    overlaps = above.left < below.right and below.left < above.right
    return (
        is_next and overlaps and above.is_sized_as(below) and not above.sheet.has_rule(above, below)
    )


def _adjacent(rows: list[_Row], lines: list[Line]) -> Iterator[list[_Row]]:
    """Runs of rows. Between two may stand a row of one cell, such as the end of a split one."""
    run: list[_Row] = []
    for row in rows:
        if run:
            between = lines[run[-1].stop : row.first]
            lone = [_Row(run[-1].stop, row.first, [between])] if between else []
            is_lone_cell = len(between) < 12 and all(
                _is_in_a_column(line, run[-1], row) for line in between
            )
            if is_lone_cell and all(_is_close(*pair) for pair in pairwise([run[-1], *lone, row])):
                run += lone
            else:
                yield run
                run = []
        run.append(row)
    if run:
        yield run


def _is_in_a_column(line: Line, before: _Row, after: _Row) -> bool:
    spans = [_span(cell) for cell in max(before.cells, after.cells, key=len)]
    if sum(left < line.right and line.left < right for left, right in spans) != 1:
        return False
    # Or else it is the heading of another table.
    is_above_header = line.left < spans[0][1] and all(cell[0].is_bold for cell in after.cells)
    return line.is_sized_as(after.cells[0][0]) and not is_above_header


def _is_close(above: _Row, below: _Row) -> bool:
    last = max(chain(*above.cells), key=lambda line: line.baseline)
    first = min(chain(*below.cells), key=lambda line: line.baseline)
    return (
        last.sheet is not first.sheet or 0 < first.baseline - last.baseline < _ROW_GAP * first.size
    )


def _columns(rows: list[_Row]) -> list[Column]:
    """There are none unless the fullest rows leave a gutter between each two."""
    counts = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    if counts.total() < 2:
        return []
    # A header names even a column that is mostly empty. Another full row may be an accident.
    likely = [count for count in counts if counts[count] > 1 or count == len(rows[0].cells)]
    for count in sorted(likely, reverse=True):
        full = [row.cells for row in rows if len(row.cells) == count]
        columns = [_span(list(chain(*cells))) for cells in zip(*full, strict=True)]
        if all(first[1] <= second[0] + 1 for first, second in pairwise(columns)):
            return columns
    return []


def _table(rows: list[_Row], columns: list[Column]) -> list[Line | Table]:
    grid: list[list[Cell]] = []
    header = None
    for row in rows:
        cells = row.cells if len(row.cells) == len(columns) else _placed(row.cells, columns)
        texts = [[word.text for line in cell for word in line.words] for cell in cells]
        if texts == header:
            continue
        if grid and _goes_on(grid[-1], cells):
            grid[-1] = [above + below for above, below in zip(grid[-1], cells, strict=True)]
        else:
            grid.append(cells)
        header = header or texts
    return list(chain(*chain(*zip(*grid, strict=True)))) if _is_prose(grid) else [Table(grid)]


def _placed(cells: list[Cell], columns: list[Column]) -> list[Cell]:
    """By position. Where no gap parted two cells, a word at a column's edge starts the second."""
    placed: list[Cell] = [[] for _ in columns]
    for line in chain(*cells):
        cuts = [
            n
            for n, word in enumerate(line.words)
            if n and any(abs(word.left - left) < 0.3 for left, _ in columns)
        ]
        for first, stop in pairwise([0, *cuts, len(line.words)]):
            part = Line(line.words[first:stop], line.sheet, None if first else line.marker)
            overlaps = [min(part.right, right) - max(part.left, left) for left, right in columns]
            nearest = next(
                (n for n, own in enumerate(overlaps) if own > part.size),
                overlaps.index(max(overlaps)),
            )
            placed[nearest].append(part)
    return placed


def _goes_on(above: list[Cell], below: list[Cell]) -> bool:
    """Is this the rest of a row: after a page break, or in a table that is drawn line by line?"""
    pairs = [(up[-1], down[0]) for up, down in zip(above, below, strict=True) if up and down]
    if len(pairs) < sum(map(bool, below)):
        return False
    is_partial = len(pairs) < sum(map(bool, above))
    is_cut = all(not is_finished(up.text) and down.text[0].islower() for up, down in pairs)
    if pairs[0][0].sheet is not pairs[0][1].sheet:
        has_capitals = any(cell[0].text[0].isupper() for cell in above if cell)
        return (is_cut and has_capitals) or (is_partial and (is_cut or len(pairs) == 1))
    return is_partial and (is_cut or len(pairs) == 1) and all(starmap(_is_stacked, pairs))


def _is_prose(grid: list[list[Cell]]) -> bool:
    """Columns of running text, drawn line by line across the page."""
    for column in zip(*grid, strict=True):
        starts = [cell[0] for cell in column if cell]
        if len(starts) < 3 or fmean(len(line.words) for line in starts) < _WORDS_IN_PROSE:
            return False
        if 2 * sum(line.text[0].islower() for line in starts) < len(starts) - 1:
            return False
    return True


def _span(lines: list[Line]) -> Column:
    return min(line.left for line in lines), max(line.right for line in lines)
