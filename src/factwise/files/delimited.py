"""CSV and TSV as people save them. The header row tells the separator."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path

from factwise.errors import file_error
from factwise.files.headers import (
    HEADER_SEARCH_ROWS,
    Header,
    find_header,
    missing_header,
    note_header,
)
from factwise.files.rows import Layout, Row, TableNotes, plain_name

# Room for the longest document that a model reads, and its question.
MAX_ROW_CHARACTERS = 25_000_000
SEPARATORS = "\t,;|"
_MAX_HEADER = 100_000
_CELL = r'(?:"(?:[^"]|"")*+"|[^"\t][^\t]*+|)'
_WELL_QUOTED_TABS = re.compile(rf"{_CELL}(?:\t{_CELL})*+")


def delimited_rows(
    path: Path, lines: Iterator[str], layouts: Sequence[Layout], notes: TableNotes
) -> Iterator[Row]:
    """Rows under the first line that names a layout's columns. Lines above it are a title."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    head = list(islice(lines, HEADER_SEARCH_ROWS))
    splits = line_splits(head)
    if header := find_header(path, splits, layouts):
        note_header(notes, header, splits)
        body = _Lines(path, chain(head[header.number :], lines), header.number)
        yield from _body_rows(path, body, header, notes)
    elif splits:
        raise missing_header(path, splits, layouts, notes)
    elif any(line.strip() for line in lines):
        raise file_error(path, f"its first {HEADER_SEARCH_ROWS} rows are empty; remove them")


def line_splits(lines: Sequence[str]) -> list[Header]:
    """Each line that has content, split at each separator."""
    return [
        Header(number, next(csv.reader([text], delimiter=mark, skipinitialspace=True)), mark)
        for number, line in enumerate(lines, start=1)
        if (text := line[:_MAX_HEADER].rstrip("\r\n")).strip()
        for mark in SEPARATORS
    ]


class _Lines:
    """Counts the lines that are taken, since a quoted cell may take any number of them."""

    def __init__(self, path: Path, lines: Iterator[str], number: int) -> None:
        self._path, self._lines, self.number = path, lines, number

    def __iter__(self) -> Iterator[str]:
        for line in self._lines:
            self.number += 1
            yield line

    def rest_of_row(self) -> Iterator[str]:
        first, size = self.number, 0
        for line in self:
            if (size := size + len(line)) > MAX_ROW_CHARACTERS:
                cause = f"a quoted cell passes the limit of {MAX_ROW_CHARACTERS:,} characters"
                remedy = "no row from here on was read; close the quote"
                raise file_error(self._path, f"{cause}, so {remedy}", row=first)
            yield line


def _body_rows(path: Path, lines: _Lines, header: Header, notes: TableNotes) -> Iterator[Row]:
    names, width, separator = header.names, header.width, header.separator
    # SNLI, MultiNLI and GLUE quote nothing: a quote in them is part of the sentence.
    quoted = separator != "\t" or "sentence1" not in header.cells
    filled = 0  # How far the rows so far reach.
    for line in lines:
        number = lines.number
        if line.isspace():
            continue
        try:
            cells = _split(line, lines.rest_of_row(), separator, width, quoted=quoted)
        except csv.Error:
            yield Row(path, number, fault=_quote_fault(number, lines.number))
            continue
        if not "".join(cells).strip() or _repeats_header(cells, names):
            continue
        is_whole = filled <= len(cells) if filled else line.endswith(("\n", "\r"))
        if separator == "\t" and is_whole:
            cells += [""] * (width - len(cells))  # Editors strip the tabs that end a line.
        if len(cells) < width:
            cause = f"{len(cells)} cells where the header has {width}; is the line cut off?"
            yield Row(path, number, fault=cause)
        elif "".join(cells[len(names) :]).strip():
            cause = f"{len(cells)} cells where the header has {width}"
            yield Row(path, number, fault=f"{cause}; put quotes around text with {separator!r}")
        else:
            filled = max(filled, *(index for index, cell in enumerate(cells, start=1) if cell))
            notes.note_unnamed(cells[width:])
            yield Row(path, number, dict(zip(names, cells, strict=False)))


def _quote_fault(first: int, last: int) -> str:
    if first == last:
        return "a quoted cell is cut off or has a stray quote in it; close or double the quote"
    unread = f"rows {first} to {last} ({last - first + 1:,} rows) were not read"
    return f"a quoted cell opens here and is not closed, so {unread}; close or double the quote"


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    pairs = zip_longest(cells, names, fillvalue="")
    return all(plain_name(cell[:200]) == name for cell, name in pairs)


def _split(
    line: str, rest: Iterator[str], separator: str, width: int, *, quoted: bool
) -> list[str]:
    bare = line.rstrip("\r\n")
    if separator == "\t":
        cells = bare.split("\t")
        # Typed TSV quotes nothing, so a full row whose quotes are not a spreadsheet's is literal.
        opens_cell = cells[-1].startswith('"') and cells[-1].count('"') % 2 == 1
        literal = len(cells) >= width and not opens_cell and not _WELL_QUOTED_TABS.fullmatch(bare)
        if not quoted or '"' not in bare or literal:
            return cells
    # The reader takes further lines only while a quoted cell is open.
    record = chain([line], rest)
    return next(csv.reader(record, delimiter=separator, strict=True, skipinitialspace=True), [])
