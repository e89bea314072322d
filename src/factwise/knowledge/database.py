"""The SQLite file behind a knowledge base: its version and its transactions."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from factwise.errors import StoreError, file_error
from factwise.files.atomic import atomic_path
from factwise.knowledge import connections, schema
from factwise.knowledge.connections import connect, explained, log_of, pragma
from factwise.knowledge.links import KeptTriples
from factwise.knowledge.schema import FORMAT_VERSION


class Database:
    """Threads take turns on one connection to read and one to write, so no read waits for a write.

    Other processes may use the file meanwhile. A gzipped file is read into memory.
    """

    def __init__(self, path: Path, *, create: bool) -> None:
        if not create and not path.exists():
            raise file_error(path, "no such knowledge base; `factwise kb add` makes one")
        self.name, self._path = str(path), path.resolve()
        self.is_packed = path.suffix == ".gz" and path.is_file()
        self.kept_triples = KeptTriples() if self.is_packed else None
        self._read_lock, self._write_lock = threading.RLock(), threading.RLock()
        self._open = ExitStack()
        self.close = weakref.finalize(self, self._open.close)
        self._writer: sqlite3.Connection | None = None
        self._rested_as: tuple[int, ...] | None = None
        self._indexed_at: int | None = None
        with explained(self.name):
            if self.is_packed:
                self._reader = self._kept(connections.unpacked(path))
            elif path.exists() and not os.access(self._path.parent, os.W_OK):
                self._connect_without_writing()
            else:
                self._connect(create=create)
            self._may_be_old = self._version(self._reader) < FORMAT_VERSION

    @contextmanager
    def reading(self, *, by_words: bool = False) -> Iterator[sqlite3.Connection]:
        """Queries that all see one state of the file. `by_words` if they use the word index."""
        if by_words and self._may_be_old and self._indexed_at is None:
            with suppress(StoreError), self.writing():
                pass  # That migrates it, where it can be written.
        with self._read_lock, explained(self.name):
            if self._rested_as and self._rested_as != self._state() and self.close.alive:
                self._open.close()
                self._connect_without_writing()
            if by_words and self._may_be_old:
                self._index_aside()
            self._reader.execute("BEGIN")
            with self._reader:
                yield self._reader

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Changes that are all on disk when the block ends, or all undone."""
        if self._writer is None:
            raise StoreError(f"{self.name}: {connections.READ_ONLY}")
        with self._write_lock, explained(self.name):
            self._writer.execute("BEGIN IMMEDIATE")
            with self._writer:
                if self._version(self._writer) < FORMAT_VERSION:
                    schema.migrate(self._writer)
                yield self._writer
            connections.checkpoint(self._writer, self._path)

    def copy_to(self, path: Path) -> None:
        if path.resolve() == self._path:
            raise file_error(path, "is the knowledge base itself; choose another name")
        if path.is_dir() or path.suffix == ".gz":
            raise file_error(path, "a backup is one plain file; give it a name such as copy.db")
        if log_of(path.resolve()).exists():
            raise file_error(path, "is a knowledge base that is in use; choose another name")
        with (
            atomic_path(path) as draft,
            self.reading() as db,
            explained(str(path)),
            closing(connect(draft)) as copy,
        ):
            db.backup(copy)

    def _connect(self, *, create: bool) -> None:
        writer = self._writer = self._kept(connect(self._path))
        if create and not pragma(writer, "page_count"):
            writer.execute("PRAGMA journal_mode = WAL")
        if create and not pragma(writer, "schema_version"):
            writer.execute("BEGIN IMMEDIATE")
            with writer:
                if not pragma(writer, "schema_version"):  # Else another process got here first.
                    schema.create(writer)
            connections.checkpoint(writer, self._path)
        self._reader = self._kept(connect(self._path))

    def _connect_without_writing(self) -> None:
        """A read-only folder has no room for a log, but a writer's log can be read.

        Without one the file is at rest, and is taken as unchanging until `_state` says otherwise.
        """
        self._rested_as = self._indexed_at = None
        state = self._state()
        if log_of(self._path).exists():
            with suppress(sqlite3.OperationalError):  # The writer may have just left.
                self._reader = self._kept(connect(self._path, "mode=ro"))
                return
        self._reader = self._kept(connect(self._path, "immutable=1"))
        self._rested_as = state

    def _state(self) -> tuple[int, ...]:
        state: list[int] = []
        for path in (self._path, log_of(self._path)):
            with suppress(OSError):
                status = path.stat()
                state += status.st_ino, status.st_size, status.st_mtime_ns
        return tuple(state)

    def _index_aside(self) -> None:
        """A file that stays in format 1 gets a temporary word index, anew after each change."""
        reader = self._reader
        if (change := pragma(reader, "data_version")) == self._indexed_at:
            return
        reader.execute("BEGIN")
        with reader:
            reader.execute("DROP TABLE IF EXISTS temp.words")
            self._may_be_old = self._version(reader) < FORMAT_VERSION
            if self._may_be_old:
                schema.build_word_index(reader, "temp")
        self._indexed_at = change

    def _kept(self, connection: sqlite3.Connection) -> sqlite3.Connection:
        return self._open.enter_context(closing(connection))

    def _version(self, connection: sqlite3.Connection) -> int:
        if pragma(connection, "application_id") != schema.APPLICATION_ID:
            is_empty = not pragma(connection, "page_count")
            raise file_error(self.name, connections.DAMAGED if is_empty else connections.FOREIGN)
        if (version := pragma(connection, "user_version")) > FORMAT_VERSION:
            raise file_error(
                self.name,
                f"the knowledge base has the newer format version {version}, and this factwise "
                f"reads up to {FORMAT_VERSION}; upgrade factwise",
            )
        return version
