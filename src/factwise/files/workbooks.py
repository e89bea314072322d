"""Excel workbooks, with each cell as the sheet shows it."""

import io
import warnings
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile, ZipInfo

from factwise.errors import FactwiseError, excerpt, file_error, needs_extra
from factwise.files.cell_formats import shown
from factwise.files.headers import (
    HEADER_SEARCH_ROWS,
    Header,
    find_header,
    missing_header,
    note_header,
)
from factwise.files.lines import InputFile
from factwise.files.rows import Layout, Row, TableNotes
from factwise.files.streams import check_expansion

if TYPE_CHECKING:
    from openpyxl import Workbook

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_SHEET_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 1_000_000
_CELL_BYTES = 10
_REMEDY = "save it as CSV"


def workbook_rows(
    file: InputFile, layouts: Sequence[Layout], notes: TableNotes | None
) -> Iterator[Row]:
    """Without `notes` to count them in, every sheet with content is read, and needs a header."""
    content = file.content()
    sheets = _load(file.path, content).worksheets
    has_table, headless = False, None
    for sheet in sheets:
        place = Path(f"{file.path}, sheet {sheet.title!r}") if len(sheets) > 1 else file.path
        rows = _filled_rows(place, sheet, len(content))
        head = list(islice(rows, HEADER_SEARCH_ROWS))
        is_hidden = notes is not None and sheet.sheet_state != "visible"
        if not is_hidden and (header := find_header(place, head, layouts)):
            has_table, own_notes = True, notes or TableNotes()
            note_header(own_notes, header, head)
            yield from _body_rows(place, chain(head, rows), header, own_notes)
        elif head and notes is None:
            raise missing_header(place, head, layouts, TableNotes())
        elif head and notes:
            why = "is hidden" if is_hidden else "has no known header"
            reason = f"a row of the sheet {excerpt(sheet.title)}, which {why}"
            notes.skipped[reason] += sum(1 for _ in chain(head, rows))
            headless = headless or (None if is_hidden else (place, head))
    if notes and headless and not has_table:
        raise missing_header(*headless, layouts, notes)


def _body_rows(
    place: Path, rows: Iterator[Header], header: Header, notes: TableNotes
) -> Iterator[Row]:
    names = header.names[: header.width]
    for row in rows:
        if row.number > header.number and row.cells != header.cells:
            notes.note_unnamed(row.cells[len(names) :])
            cells = [*row.cells, *[""] * len(names)]
            yield Row(place, row.number, dict(zip(names, cells, strict=False)))


def _filled_rows(place: Path, sheet: Any, file_size: int) -> Iterator[Header]:
    sheet.reset_dimensions()  # Some programs record them wrongly.
    rows, visited = sheet.iter_rows(), 0
    for number in range(1, MAX_SHEET_ROWS + 2):
        try:
            if (row := next(rows, None)) is None:
                return
            if not row:
                continue
            cells = ["" if c.value is None else shown(c.value, c.number_format) for c in row]
        except Exception:  # openpyxl has no exception of its own for a damaged sheet.
            raise _damaged(place) from None
        # The empty cells before a far one take no room in the file.
        check_expansion(place, visited := visited + _CELL_BYTES * len(cells), file_size, _REMEDY)
        if max(map(len, cells), default=0) > MAX_CELL_CHARACTERS:
            cause = f"a cell passes the limit of {MAX_CELL_CHARACTERS:,} characters; shorten it"
            raise file_error(place, cause, row=number)
        if any(map(str.strip, cells)):
            yield Header(number, cells)
    raise file_error(place, f"has more than the limit of {MAX_SHEET_ROWS:,} rows; {_REMEDY}")


def _load(path: Path, content: bytes) -> "Workbook":
    with needs_extra("reading xlsx"):
        from openpyxl.reader.excel import ExcelReader

    try:
        archive = _WithoutLooks(io.BytesIO(content))
        unpacked = sum(part.file_size for part in archive.infolist())
        check_expansion(path, unpacked, len(content), _REMEDY)
        if unpacked > MAX_UNPACKED_BYTES:
            cause = f"unpacks past the limit of {MAX_UNPACKED_BYTES:,} bytes; {_REMEDY}"
            raise file_error(path, cause)
        reader = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
        reader.archive = archive
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            reader.read()
    except FactwiseError:
        raise
    except Exception:  # Any of a dozen, from zipfile, zlib, the XML parser or openpyxl's checks.
        raise _damaged(path) from None
    return reader.wb


class _WithoutLooks(ZipFile):
    """Keeps only the number formats of the styles: openpyxl refuses fills that Excel accepts."""

    def read(self, name: str | ZipInfo, pwd: bytes | None = None) -> bytes:
        from xml.etree.ElementTree import fromstring, tostring

        content = super().read(name, pwd)
        if name != "xl/styles.xml":
            return content
        styles = fromstring(content)
        styles[:] = [part for part in styles if part.tag.endswith(("}numFmts", "}cellXfs"))]
        for style in styles.iterfind("{*}cellXfs/{*}xf"):
            number_format = style.get("numFmtId", "0")
            style.clear()
            style.set("numFmtId", number_format)
        return tostring(styles)


def _damaged(path: Path) -> FactwiseError:
    return file_error(path, "not an xlsx workbook, or cut off; save it again")
