"""What may be rows of tables. Cells are drawn in turn, so a step rightwards starts the next."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from factwise.documents.pdf.lines import WIDEST_SPACE, Line
from factwise.text.wrapping import BULLETS, runs_on

Cell = list[Line]

_ROW_GAP = 4.0  # In ems.
# A step up by more of the page's height leads to the page's next column.
_TALLEST_CELL = 0.35
_MOST_LONE_LINES = 12


@dataclass
class Row:
    """`lines[first:stop]` of the document."""

    first: int
    stop: int
    cells: list[Cell]


def runs_of_rows(lines: list[Line], leading: float) -> Iterator[list[Row]]:
    """Between two rows may stand one of a single cell, such as the end of a split one."""
    run: list[Row] = []
    for row in _rows(lines, leading):
        if run:
            between = lines[run[-1].stop : row.first]
            lone = [Row(run[-1].stop, row.first, [between])] if between else []
            is_cell = len(between) <= _MOST_LONE_LINES and all(
                _is_in_a_column(line, run[-1], row) for line in between
            )
            if is_cell and all(_is_close(*pair) for pair in pairwise([run[-1], *lone, row])):
                run += lone
            else:
                yield run
                run = []
        run.append(row)
    if run:
        yield run


def is_stacked(above: Line, below: Line, leading: float) -> bool:
    """As two lines of one cell are."""
    step = (below.baseline - above.baseline) / max(above.em, below.em)
    is_next = above.sheet is below.sheet and 0 < step < leading + 0.2 and above.is_sized_as(below)
    overlaps = above.left < below.right and below.left < above.right
    return is_next and overlaps and not above.sheet.has_rule(above, below)


def extent(lines: list[Line]) -> tuple[float, float]:
    return min(line.left for line in lines), max(line.right for line in lines)


def _rows(lines: list[Line], leading: float) -> Iterator[Row]:
    done = place = 0
    while (place := place + 1) < len(lines):
        if not _steps_right(lines[place - 1], second := lines[place]):
            continue
        first = place - 1
        while first > done and _begins_cell(lines[first - 1], lines[first], second, leading):
            first -= 1
        cells = [lines[first:place], [second]]
        while (place := place + 1) < len(lines):
            if _steps_right(lines[place - 1], lines[place]):
                cells.append([lines[place]])
            elif _continues_cell(cells, lines[place], leading):
                cells[-1].append(lines[place])
            else:
                break
        if not _is_running_text(row := Row(first, place, cells), lines, leading):
            done = place
            yield row


def _is_running_text(row: Row, lines: list[Line], leading: float) -> bool:
    """A line with a wide space in it, across which the line above or below reaches."""
    before, after = row.cells[0][-1], row.cells[1][0]
    if not before.is_beside(after) or after.left - before.right > WIDEST_SPACE * after.size:
        return False
    if before.marker and before.marker.text in BULLETS:
        return True
    last = lines[row.stop - 1]
    above = [(line, before, line) for line in lines[max(0, row.first - 1) : row.first]]
    below = [(last, line, line) for line in lines[row.stop : row.stop + 1]]
    return any(
        line.left < before.right
        and after.left < line.right
        and is_stacked(upper, lower, leading)
        and runs_on(upper.text, lower.text)
        for upper, lower, line in [*above, *below]
    )


def _steps_right(before: Line, after: Line) -> bool:
    frame, rise = before.sheet.frame, before.baseline - after.baseline
    is_near = -0.6 * after.size < rise < _TALLEST_CELL * (frame.bottom - frame.top)
    return before.sheet is after.sheet and is_near and after.left > before.right - 1


def _begins_cell(line: Line, below: Line, next_cell: Line, leading: float) -> bool:
    """Does a row's first cell reach up to this line?"""
    # A cell may start higher than the next, but so does the text above a header.
    is_outside = line.is_bold != below.is_bold and line.baseline < next_cell.baseline - line.size
    return is_stacked(line, below, leading) and line.right < next_cell.left and not is_outside


def _continues_cell(cells: list[Cell], line: Line, leading: float) -> bool:
    leaves_header = not line.is_bold and all(cell[-1].is_bold for cell in cells)
    is_inside = line.left > cells[-2][-1].right and not leaves_header
    return is_inside and is_stacked(cells[-1][-1], line, leading)


def _is_in_a_column(line: Line, before: Row, after: Row) -> bool:
    extents = [extent(cell) for cell in max(before.cells, after.cells, key=len)]
    if sum(left < line.right and line.left < right for left, right in extents) > 1:
        # Unless it is a row whose cells have no gap between them.
        return any(abs(word.left - left) < 0.1 for word in line.words for left, _ in extents[1:])
    # Or else it introduces another table.
    is_above_header = all(cell[0].is_bold for cell in after.cells) or line.text.endswith(":")
    is_caption = line.left < extents[0][1] and (is_above_header or line.left < extents[0][0] - 1)
    return line.is_sized_as(after.cells[0][0]) and not is_caption


def _is_close(above: Row, below: Row) -> bool:
    last = max(chain(*above.cells), key=lambda line: line.baseline)
    first = min(chain(*below.cells), key=lambda line: line.baseline)
    gap = (first.baseline - last.baseline) / first.size
    return last.sheet is not first.sheet or 0 < gap < _ROW_GAP
