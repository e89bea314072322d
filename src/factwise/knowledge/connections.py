"""Connections to SQLite files, and their failures in plain words."""

import gzip
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from factwise.errors import StoreError, file_error

_OLDEST_SQLITE = (3, 33)  # For UPDATE ... FROM.
_WAIT_FOR_WRITER_SECONDS = 60
# Filled only as pages are read. SQLite's own 2 MB cannot hold a large index's inner pages.
_CACHE_KIB = 64_000

DAMAGED = "the knowledge base is damaged or cut short; restore it or import its facts again"
FOREIGN = "not a factwise knowledge base; to make one, run `factwise kb import KB FILE`"
READ_ONLY = "the knowledge base is read-only; copy it to a folder that you can write to"
_CAUSES = {
    "SQLITE_NOTADB": FOREIGN,
    "SQLITE_CORRUPT": DAMAGED,
    "SQLITE_FULL": "the disk is full, so nothing was changed; free some space",
    "SQLITE_BUSY": "another process is writing to it; try again when that has finished",
    "SQLITE_READONLY": READ_ONLY,
    "SQLITE_CANTOPEN": "cannot be opened; check the path and its permissions",
}


def connect(path: Path | None, options: str = "") -> sqlite3.Connection:
    """To a file, with the options of SQLite's URIs, or else to memory."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StoreError(
            f"knowledge bases need SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this "
            f"Python has {sqlite3.sqlite_version}; install a newer Python"
        )
    connection = sqlite3.connect(
        f"{path.as_uri()}?{options}" if path else ":memory:",
        uri=True,
        timeout=_WAIT_FOR_WRITER_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        connection.execute(f"PRAGMA journal_size_limit = {1 << 24}")
        connection.execute("PRAGMA wal_autocheckpoint = 0")  # See `checkpoint`.
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def unpacked(path: Path) -> sqlite3.Connection:
    """A gzipped file, in memory."""
    try:
        image = bytearray(gzip.decompress(path.read_bytes()))
    except (OSError, EOFError, zlib.error):
        raise file_error(path, DAMAGED) from None
    image[18:20] = b"\1\1"  # The header's journal mode: memory has no write-ahead log.
    connection = connect(None)
    connection.deserialize(image)
    return connection


def checkpoint(writer: sqlite3.Connection, path: Path) -> None:
    """Move the log's changes into the file itself, unless another writer is about to.

    Before 3.51.3, SQLite can lose a commit that lands while a checkpoint starts (its "WAL-reset
    bug"). So one connection holds the write lock while a second does the work.
    """
    writer.execute("PRAGMA busy_timeout = 0")
    try:
        with suppress(sqlite3.OperationalError), writer:
            writer.execute("BEGIN IMMEDIATE")
            with closing(connect(path, "mode=rw")) as second:
                second.execute("PRAGMA wal_checkpoint(PASSIVE)")
    finally:
        writer.execute(f"PRAGMA busy_timeout = {1000 * _WAIT_FOR_WRITER_SECONDS}")


def log_of(path: Path) -> Path:
    """The write-ahead log, which exists while some process has the file open."""
    return path.with_name(f"{path.name}-wal")


def pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        raise StoreError(f"{name}: {_CAUSES.get(code, error)}") from error
