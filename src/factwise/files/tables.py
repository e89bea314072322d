"""One reader for every file of rows: JSON Lines, JSON, CSV, TSV, Parquet and xlsx."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path

from factwise.errors import file_error, needs_full_install
from factwise.files.delimited import MAX_ROW_CHARACTERS, delimited_rows
from factwise.files.json_files import json_rows
from factwise.files.lines import InputFile, open_input, plain_suffix
from factwise.files.rows import Layout, Row, TableNotes, row_from_record
from factwise.files.streams import check_expansion
from factwise.files.workbooks import workbook_rows

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
DELIMITED_SUFFIXES = (".csv", ".tsv")
BINARY_SUFFIXES = (".xlsx", ".xlsm", ".parquet")
ZIP_MAGIC, PARQUET_MAGIC = b"PK\x03\x04", b"PAR1\x15"
# Parquet stores a repeated value once, and a batch holds it once for each row.
_PARQUET_BATCH = 64


def read_rows(path: Path, layouts: Sequence[Layout], *, suffix: str | None = None) -> Iterator[Row]:
    """Stream a file's rows. A table's header must fit one of `layouts`."""
    with open_input(path) as file:
        yield from table_rows(file, layouts, suffix or plain_suffix(path))


def table_rows(
    file: InputFile, layouts: Sequence[Layout], suffix: str, notes: TableNotes | None = None
) -> Iterator[Row]:
    """With `notes`, a workbook's hidden sheets and those without a header are counted there."""
    magic = file.head(len(PARQUET_MAGIC))
    if suffix == ".parquet" or magic == PARQUET_MAGIC:
        return _parquet_rows(file)
    if suffix in BINARY_SUFFIXES or magic.startswith(ZIP_MAGIC):
        return workbook_rows(file, layouts, notes)
    starts_as_json = file.head_text(256).lstrip().startswith(("{", "["))
    if suffix in JSON_SUFFIXES or (starts_as_json and suffix not in DELIMITED_SUFFIXES):
        return json_rows(file.path, file.lines())
    return delimited_rows(file.path, file.lines(MAX_ROW_CHARACTERS), layouts, notes or TableNotes())


def _parquet_rows(file: InputFile) -> Iterator[Row]:
    with needs_full_install("a Parquet file"):
        import pyarrow as pa
        import pyarrow.parquet as pq

    stream = file.stream if file.stream.seekable() else io.BytesIO(file.content())
    try:
        table = pq.ParquetFile(stream)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        expanded = sum(group.total_byte_size + group.num_rows for group in groups)
        check_expansion(file.path, expanded, stream.seek(0, io.SEEK_END), "save it as CSV")
        batches = table.iter_batches(batch_size=_PARQUET_BATCH)
        records = (record for batch in batches for record in batch.to_pylist())
        for number, record in enumerate(records, start=1):
            yield row_from_record(file.path, number, record)
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise file_error(file.path, "not a Parquet file, or cut off; copy it again") from None
