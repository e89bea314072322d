"""One reader for every file of rows: JSON Lines, JSON, CSV, TSV, Parquet and xlsx."""

import io
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from factwise.errors import file_error
from factwise.files.delimited import HEADER_SEARCH_ROWS, delimited_rows
from factwise.files.json_files import json_rows
from factwise.files.lines import open_bytes, plain_suffix, read_lines
from factwise.files.rows import Layout, Row, row_from_record
from factwise.files.workbooks import workbook_rows

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv")


def read_rows(path: Path, layouts: Sequence[Layout], *, suffix: str | None = None) -> Iterator[Row]:
    """Stream a file's rows. A table's header must fit one of `layouts`."""
    suffix = suffix or plain_suffix(path)
    if suffix in (".xlsx", ".xlsm"):
        yield from workbook_rows(path, layouts)
        return
    if suffix == ".parquet":
        yield from _parquet_rows(path)
        return
    lines = read_lines(path)
    head = list(islice(lines, HEADER_SEARCH_ROWS))
    starts_as_json = next((line.lstrip()[0] for line in head if line.strip()), "") in ("{", "[")
    if suffix in _JSON_SUFFIXES or (starts_as_json and suffix not in _TABLE_SUFFIXES):
        yield from json_rows(path, chain(head, lines))
    else:
        yield from delimited_rows(path, chain(head, lines), layouts)


def _parquet_rows(path: Path) -> Iterator[Row]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with open_bytes(path) as file:
        try:
            source = file if isinstance(file, io.BufferedReader) else io.BytesIO(file.read())
            batches = pq.ParquetFile(source).iter_batches(batch_size=1024)
            records = (record for batch in batches for record in batch.to_pylist())
            for number, record in enumerate(records, start=1):
                yield row_from_record(path, number, record)
        except pa.ArrowException:
            raise file_error(path, "not a Parquet file, or cut off; copy it again") from None
