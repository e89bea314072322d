"""CSV and TSV files as a table's rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, islice

from factwise.documents.elements import TITLE, Element, row
from factwise.documents.limits import UnreadableError
from factwise.text.checks import MAX_DOCUMENT_CHARACTERS
from factwise.text.traced import Traced
from factwise.text.wrapping import tidied
from factwise.types import Span

_SEPARATORS = "\t,;|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\r\n]')
_LITERAL_QUOTE = re.compile(r'(?m)(?:^|\t)"(?:[^"\t\n]|"")*+(?:"[^\t\r\n]|\t)')
_NUMBER = re.compile(r"[\W\d]+")
_ROWS_SURVEYED = 50

_Record = tuple[list[Traced], Span]


def delimited_elements(text: str) -> Iterator[Element]:
    """Lines above the header are a title."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_CHARACTERS))
    lines = io.StringIO(text, newline="").readlines()
    declared = _SEPARATOR_LINE.match(text)
    separator = declared[1] if declared else _separator(lines[:_ROWS_SURVEYED])
    records = islice(_records(text, lines, separator), bool(declared), None)
    head = list(islice(records, _ROWS_SURVEYED))
    widths = [sum(map(bool, cells)) for cells, _ in head]
    widest = max(widths, default=0)
    first = next(
        (n for n, width in enumerate(widths) if width > min(1, widest - 1) and 2 * width > widest),
        0,
    )
    for number, (cells, _) in enumerate(head[:first]):
        title = Traced.joined(part for cell in cells for part in (cell, " "))
        yield Element("paragraph", title) if number else Element("heading", title, TITLE)
    columns = [tidied(cell).text for cell in head[first][0]] if head else []
    below = [[tidied(cell).text for cell in cells] for cells, _ in head[first + 1 : first + 3]]
    if len(below) == 2 and _is_group_row(columns, *below):
        groups: Iterator[str] = accumulate(columns, lambda group, own: own or group)
        columns = [f"{group} {name}".strip() for group, name in zip(groups, below[0], strict=True)]
        first += 2
    elif len(head) - first < 2 or (widest < 3 and any(map(_is_value, columns))):
        columns = []
    for cells, span in chain(head[first:], records):
        if [cell.text for cell in map(tidied, cells[: len(columns) or None])] != columns:
            yield row(columns, cells, span=span)


def _is_group_row(groups: list[str], names: list[str], values: list[str]) -> bool:
    """A spreadsheet saves a cell that spans several columns' names as one text, then blanks."""
    is_spanning = len(groups) == len(names) and not all(groups[1:]) and all(names)
    return is_spanning and not any(map(_is_value, names)) and any(map(_is_value, values))


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) or (cell.endswith(".") and cell.count(" ") > 2)


def _separator(lines: list[str]) -> str:
    """The one that cuts the most rows into as many cells, and of those, into the most."""

    def fit(separator: str) -> tuple[int, int]:
        widths = Counter(len(cells) for cells in csv.reader(lines, delimiter=separator))
        return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))

    return max(_SEPARATORS, key=fit)


def _records(text: str, lines: list[str], separator: str) -> Iterator[_Record]:
    """The rows that hold anything."""
    starts = list(accumulate(map(len, lines), initial=0))
    # Typed TSV quotes nothing, and then a quote is part of its cell.
    is_literal = separator == "\t" and _LITERAL_QUOTE.search(text)
    quote = None if is_literal else '"'
    reader = csv.reader(
        lines, delimiter=separator, quotechar=quote, strict=True, skipinitialspace=True
    )
    done = 0
    try:
        for values in reader:
            start, end, done = starts[done], starts[reader.line_num], reader.line_num
            if any(map(str.strip, values)):
                span = Span(start, start + len(text[start:end].rstrip()))
                yield list(_placed(values, text, span)), span
    except csv.Error:
        cause = "has a quoted cell that is cut off or holds a stray quote"
        raise UnreadableError(f"{cause}, from line {done + 1}; correct it") from None


def _placed(values: Iterable[str], text: str, span: Span) -> Iterator[Traced]:
    """The library gives no offsets, so the pieces between a value's quotes are looked up."""
    cursor = span.start
    for value in values:
        parts = []
        for piece in re.split('(")', value.strip()):
            cursor = text.index(piece, cursor, span.end)
            parts.append(Traced.copied(piece, cursor))
            cursor += len(piece)
        yield Traced.joined(parts)
