"""Excel workbooks. Every sheet with content must have a header."""

import io
import warnings
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile
from zlib import error as ZlibError  # noqa: N812

from factwise.errors import file_error, needs_extra
from factwise.files.delimited import HEADER_SEARCH_ROWS, header_names, missing_header
from factwise.files.lines import open_bytes
from factwise.files.rows import Layout, Row

MAX_UNPACKED_BYTES = 2_000_000_000


def workbook_rows(path: Path, layouts: Sequence[Layout]) -> Iterator[Row]:
    with needs_extra("reading xlsx"):
        from openpyxl import load_workbook

    with open_bytes(path) as file:
        content = io.BytesIO(file.read())
    try:
        if sum(part.file_size for part in ZipFile(content).infolist()) > MAX_UNPACKED_BYTES:
            raise file_error(path, f"unpacks to over {MAX_UNPACKED_BYTES:,} bytes; save it as CSV")
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            workbook = load_workbook(content, read_only=True, data_only=True)
        for sheet in workbook.worksheets:
            sheet.reset_dimensions()  # Some programs record them wrongly.
            several = len(workbook.worksheets) > 1
            place = Path(f"{path}, sheet {sheet.title!r}") if several else path
            yield from _sheet_rows(place, sheet.iter_rows(values_only=True), layouts)
    except (BadZipFile, KeyError, ParseError, ValueError, OSError, ZlibError):
        raise file_error(path, "not an xlsx workbook, or cut off; save it again") from None


def _sheet_rows(
    place: Path, sheet: Iterable[Sequence[object]], layouts: Sequence[Layout]
) -> Iterator[Row]:
    numbered = ((number, list(map(_text, row))) for number, row in enumerate(sheet, start=1))
    filled = ((number, cells) for number, cells in numbered if "".join(cells).strip())
    first = None
    for number, cells in islice(filled, HEADER_SEARCH_ROWS):
        if names := header_names(place, number, cells, layouts):
            for row, values in filled:
                yield Row(place, row, dict(zip(names, values + [""] * len(names), strict=False)))
            return
        first = first or ", ".join(cells)
    if first:
        raise missing_header(place, first, layouts)


def _text(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell)
