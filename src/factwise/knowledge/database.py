"""The SQLite file behind a knowledge base: its schema, version and transactions."""

import gzip
import os
import sqlite3
import threading
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from factwise.errors import StoreError, file_error

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"fwkb")
_WAIT_FOR_WRITER_SECONDS = 60
# Filled only as pages are read. SQLite's own 2 MB cannot hold a large index's inner pages.
_CACHE_KIB = 64_000

# A triple is found through its two term columns, a sentence through `mentions`. The counts in
# `terms` are the numbers of facts that hold the term in each of those three ways.
_SCHEMA = """
CREATE TABLE terms (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    as_subject INTEGER NOT NULL DEFAULT 0,
    as_object INTEGER NOT NULL DEFAULT 0,
    as_mention INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    subject TEXT,
    relation TEXT,
    object TEXT,
    subject_term INTEGER,
    object_term INTEGER
);
CREATE INDEX facts_by_terms ON facts (subject_term, object_term);
CREATE INDEX facts_by_object ON facts (object_term);
CREATE TABLE mentions (term INTEGER, fact INTEGER, PRIMARY KEY (term, fact)) WITHOUT ROWID;
CREATE INDEX mentions_by_fact ON mentions (fact);
CREATE TABLE hidden (text TEXT PRIMARY KEY) WITHOUT ROWID
"""
_DAMAGED = "the knowledge base is damaged or cut short; restore it or import its facts again"
_CAUSES = {
    "SQLITE_NOTADB": "not a factwise knowledge base; to make one, run `factwise kb import KB FILE`",
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_FULL": "the disk is full, so nothing was changed; free some space",
    "SQLITE_BUSY": "another process is writing to it; try again when that has finished",
    "SQLITE_READONLY": "the knowledge base is read-only; copy it to a folder that you can write to",
    "SQLITE_CANTOPEN": "cannot be opened; check the path and its permissions",
}


class Database:
    """One connection that threads take turns on. Other processes may use the file meanwhile."""

    def __init__(self, name: str, connection: sqlite3.Connection) -> None:
        self.name = name
        self._connection = connection
        self._lock = threading.RLock()
        self.close = weakref.finalize(self, connection.close)

    @classmethod
    def open(cls, path: Path, *, create: bool) -> "Database":
        if not create and not path.exists():
            raise file_error(path, "no such knowledge base; `factwise kb add` makes one")
        if path.suffix == ".gz" and path.is_file():
            return cls._unpack(path)
        # A read-only folder has no room for the write-ahead log's files.
        frozen = path.exists() and not os.access(path.parent, os.W_OK)
        with _explained(str(path)):
            database = cls(str(path), _connect(f"{path.resolve().as_uri()}?immutable={frozen:d}"))
            if create and not database._pragma("page_count"):
                database._connection.execute("PRAGMA journal_mode = WAL")
            if create and not database._pragma("schema_version"):
                database._create_schema()
            database._check_version()
        return database

    @classmethod
    def _unpack(cls, path: Path) -> "Database":
        """Open a gzipped knowledge base in memory, read-only."""
        try:
            image = bytearray(gzip.decompress(path.read_bytes()))
        except (OSError, EOFError, zlib.error):
            raise file_error(path, _DAMAGED) from None
        image[18:20] = b"\1\1"  # The header's journal mode: memory has no write-ahead log.
        with _explained(str(path)):
            database = cls(str(path), _connect(":memory:"))
            database._connection.deserialize(image)
            database._connection.execute("PRAGMA query_only = ON")
            database._check_version()
        return database

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Queries that all see one state of the file."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Changes that are all on disk when the block ends, or all undone."""
        with self._lock:
            with self._transaction("BEGIN IMMEDIATE") as connection:
                yield connection
            # Move the changes into the file itself, so that a copy of that one file has them.
            with suppress(sqlite3.OperationalError):
                connection.execute("PRAGMA wal_checkpoint(PASSIVE)")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._lock, _explained(self.name):
            self._connection.execute(begin)
            with self._connection:
                yield self._connection

    def _pragma(self, name: str) -> int:
        return int(self._connection.execute(f"PRAGMA {name}").fetchone()[0])

    def _create_schema(self) -> None:
        with self.writing() as connection:
            if self._pragma("schema_version"):  # Another process got here first.
                return
            for statement in _SCHEMA.split(";"):
                connection.execute(statement)
            connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def _check_version(self) -> None:
        if self._pragma("application_id") != _APPLICATION_ID:
            empty = not self._pragma("page_count")
            raise file_error(self.name, _DAMAGED if empty else _CAUSES["SQLITE_NOTADB"])
        if (version := self._pragma("user_version")) > FORMAT_VERSION:
            raise file_error(
                self.name,
                f"the knowledge base has the newer format version {version}, and this factwise "
                f"reads up to {FORMAT_VERSION}; upgrade factwise",
            )


def _connect(uri: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        uri,
        uri=True,
        timeout=_WAIT_FOR_WRITER_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
    connection.execute(f"PRAGMA journal_size_limit = {1 << 24}")
    return connection


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
        raise StoreError(f"{name}: {_CAUSES.get(code, error)}") from error
