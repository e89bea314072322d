"""CSV and TSV as people save them. The header row tells the separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from factwise.errors import excerpt, file_error
from factwise.files.rows import Layout, Row, describe, fits, plain_name

HEADER_SEARCH_ROWS = 50
_SEPARATORS = "\t,;|"
_MAX_HEADER = 100_000
_MAX_CELL_CHARACTERS = 100_000_000
_CELL = r'(?:"(?:[^"]|"")*+"|[^"\t][^\t]*+|)'
_WELL_QUOTED_TABS = re.compile(rf"{_CELL}(?:\t{_CELL})*+")


def delimited_rows(path: Path, lines: Iterator[str], layouts: Sequence[Layout]) -> Iterator[Row]:
    """Rows under the first line that names a layout's columns. Lines above it are a title."""
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL_CHARACTERS))
    head = list(islice(lines, HEADER_SEARCH_ROWS))
    if header := find_header(path, head, layouts):
        number, names, separator = header
        # SNLI, MultiNLI and GLUE quote nothing: a quote in them is part of the sentence.
        quoted = "sentence1" not in head[number - 1].split("\t")
        body = enumerate(chain(head[number:], lines), start=number + 1)
        yield from _body_rows(path, body, names, separator, quoted=quoted)
    elif first := next((line for line in head if line.strip()), None):
        raise missing_header(path, first.strip(), layouts)


def find_header(
    path: Path, head: Sequence[str], layouts: Sequence[Layout]
) -> tuple[int, list[str], str] | None:
    """The header's row, column names and separator."""
    headers = []
    for number, line in enumerate(head, start=1):
        for separator in _SEPARATORS:
            cells = next(
                csv.reader([line[:_MAX_HEADER]], delimiter=separator, skipinitialspace=True), []
            )
            if names := header_names(path, number, cells, layouts):
                if len(names) > 1:
                    return number, names, separator
                headers.append((number, names, separator))
    # One word, such as "Facts", may be the title above a wider header, so it counts last.
    return headers[0] if headers else None


def header_names(
    path: Path, number: int, cells: Sequence[str], layouts: Sequence[Layout]
) -> list[str] | None:
    """The plain column names if these cells are the header."""
    names = [plain_name(cell) for cell in cells]
    needed = {name for layout in layouts if fits(names, layout) for name in chain(*layout.values())}
    if not needed:
        return None
    for name, count in Counter(names).items():
        if count > 1 and (name in needed or name == "label"):
            raise file_error(path, f"{count} columns are named {name!r}; rename one", row=number)
    return names


def missing_header(path: Path, first_line: str, layouts: Sequence[Layout]) -> Exception:
    cause = f"a column is missing: the header must name {describe(layouts)}"
    return file_error(path, f"{cause}, but the file starts {excerpt(first_line, 80)}", row=1)


def _body_rows(
    path: Path, lines: Iterator[tuple[int, str]], names: list[str], separator: str, *, quoted: bool
) -> Iterator[Row]:
    width = max(index for index, name in enumerate(names, start=1) if name)
    filled = 0  # How far the rows so far reach.
    for number, line in lines:
        try:
            cells = _split(line, lines, separator, width, quoted=quoted)
        except csv.Error:
            yield Row(path, number, fault="a quoted cell is cut off or has a stray quote in it")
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
            yield Row(path, number, dict(zip(names, cells, strict=False)))


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    return all(plain_name(cell[:80]) == name for cell, name in zip(cells, names, strict=False))


def _split(
    line: str, rest: Iterator[tuple[int, str]], separator: str, width: int, *, quoted: bool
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
    record = chain([line], (text for _, text in rest))
    return next(csv.reader(record, delimiter=separator, strict=True, skipinitialspace=True), [])
