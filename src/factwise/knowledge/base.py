"""`KnowledgeBase`: facts that users add, import, search and take back."""

import sqlite3
from collections.abc import Callable, Mapping
from pathlib import Path
from types import TracebackType
from typing import Self

from factwise.errors import FactwiseError, excerpt
from factwise.files.places import PathArgument
from factwise.knowledge import imports, lookup, writes
from factwise.knowledge.database import Database
from factwise.knowledge.exports import write_export
from factwise.knowledge.importers import read_items, source_name
from factwise.knowledge.records import Entry, ImportReport, StoredFact
from factwise.text.checks import checked_fact
from factwise.types import USER_SOURCE, Fact


class KnowledgeBase:
    """Facts in one SQLite file. Threads and processes may read and write it at once.

    Args:
        path: The file.
        create: Whether to make the file if it is missing.
    """

    def __init__(self, path: PathArgument, *, create: bool = True) -> None:
        self.path = Path(path)
        self._database = Database(self.path, create=create)

    def add(self, text: str, *, source: str = USER_SOURCE) -> Fact:
        """Store a sentence as given, and undo any hiding. If it is there, return that fact."""
        entry = Entry(checked_fact(text))
        with self._database.writing() as db:
            writes.insert(db, [entry], checked_fact(source, "source"))
            writes.unhide(db, text)
            query = "SELECT id, text, source FROM facts WHERE text = ?"
            return Fact(*db.execute(query, [text]).fetchone())

    def import_file(
        self,
        path: PathArgument,
        *,
        format: str | None = None,
        columns: Mapping[str, str] | None = None,
        progress: Callable[[int], None] | None = None,
        source: str | None = None,
        replace: bool = False,
        dry_run: bool = False,
        encoding: str | None = None,
        broader_is_kind: bool = False,
    ) -> ImportReport:
        """Add all the facts in a file, or none if it has a fault.

        Args:
            path: A glossary, table, text, ontology or dump, or "-" for standard input.
            format: The format's name, where the file does not tell it.
            columns: A table's own name for `subject`, `relation`, `object`, `term`, `definition`
                or `text`.
            progress: Called now and then with the number of entries read.
            source: The facts' source, in place of the file's name.
            replace: Also delete the facts of that source which the file no longer holds.
            dry_run: Only report what would happen.
            encoding: The encoding of a file that is not in UTF-8.
            broader_is_kind: Read SKOS's `broader` as "is a kind of".
        """
        report = ImportReport()
        if replace and source is None and source_name(Path(path)) == source_name(Path("-")):
            raise FactwiseError("name the source that standard input replaces, with --source")
        source = checked_fact(source_name(Path(path)) if source is None else source, "source")
        items = read_items(
            Path(path),
            format,
            columns or {},
            encoding=encoding,
            broader_is_kind=broader_is_kind,
            survey=report.survey,
        )
        items = imports.watched(
            imports.replacing(items, source) if replace else items, report, progress
        )
        if dry_run:
            imports.rehearse(self._database, items, source if replace else None, report)
            return report
        with self._database.writing() as db:
            return writes.insert(db, items, source, replace=replace, report=report)

    def search(
        self, term: str | None = None, *, limit: int | None = None, source: str | None = None
    ) -> list[Fact]:
        """The facts that hold a term, or else all. Newest first.

        Inflection, letter case and accents do not matter, and the last word may be unfinished.
        """
        if limit is not None and limit < 0:
            raise FactwiseError(f"the limit must be 0 or more, not {limit}")
        condition, arguments = lookup.matching(term, source, prefix=True)
        with self._database.reading(by_words=term is not None) as db:
            return lookup.newest(db, condition, arguments, limit)

    def edit(self, fact: Fact | int, text: str) -> Fact:
        """Give a fact a new text. It keeps its id and source, and is no longer hidden."""
        checked_fact(text)
        with self._database.writing() as db:
            if not (found := lookup.stored_facts(db, _ids_of(db, fact))):
                raise FactwiseError(f"{self.path} holds no such fact; search for its id")
            old = found[0]
            if text != old.text:
                if twins := _ids_where(db, "text", text):
                    raise FactwiseError(f"fact {twins[0]} already says that; remove one of the two")
                writes.delete(db, [old.id])
                writes.put_back(db, [StoredFact(old.id, text, old.source)])
            writes.unhide(db, text)
        return Fact(old.id, text, old.source)

    def remove(
        self, fact: Fact | int | None = None, *, term: str | None = None, source: str | None = None
    ) -> int:
        """Delete one fact, all that hold a term in whole words, or a source's. Return how many."""
        with self._database.writing() as db:
            ids = ids_to_remove(db, fact, term, source)
            writes.delete(db, ids)
        return len(ids)

    def hide(self, fact: Fact | str, *, undo: bool = False) -> None:
        """Stop models that use this knowledge base from reading a fact, given by its text.

        Letter case, spacing and a closing full stop do not matter. `undo` shows it again.
        """
        text = checked_fact(fact.text if isinstance(fact, Fact) else fact)
        with self._database.writing() as db:
            if undo:
                writes.unhide(db, text)
            else:
                writes.hide(db, text)

    def export(self, path: PathArgument) -> int:
        """Write all facts and hidden texts to a `.jsonl` or `.csv` file. Return how many."""
        with self._database.reading() as db:
            return write_export(db, Path(path), self.path)

    def backup(self, path: PathArgument) -> None:
        """Copy the knowledge base to one file, whole even while others write to it."""
        self._database.copy_to(Path(path))

    def close(self) -> None:
        self._database.close()

    def __len__(self) -> int:
        with self._database.reading() as db:
            return int(db.execute("SELECT count(*) FROM facts").fetchone()[0])

    def __bool__(self) -> bool:
        return True  # Else `if kb:` would pass over one that is still empty.

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"KnowledgeBase({str(self.path)!r})"


def database_of(kb: KnowledgeBase) -> Database:
    """For the rest of the store; nothing outside it sees the database."""
    return kb._database  # noqa: SLF001


def hidden_texts(kb: KnowledgeBase) -> list[str]:
    with database_of(kb).reading() as db:
        return [text for (text,) in db.execute("SELECT text FROM hidden")]


def hidden_among(kb: KnowledgeBase, facts: list[Fact]) -> set[Fact]:
    with database_of(kb).reading() as db:
        return lookup.hidden_among(db, facts)


def ids_to_remove(
    db: sqlite3.Connection, fact: Fact | int | None, term: str | None, source: str | None
) -> list[int]:
    if sum(choice is not None for choice in (fact, term, source)) != 1:
        raise FactwiseError("name one of a fact's id, a term or a source to remove")
    if fact is not None:
        return _ids_of(db, fact)
    condition, arguments = lookup.matching(term, source, prefix=False)
    return [row[0] for row in db.execute(f"SELECT id FROM facts WHERE {condition}", arguments)]


def _ids_of(db: sqlite3.Connection, fact: Fact | int) -> list[int]:
    if isinstance(fact, Fact):
        return _ids_where(db, "text", fact.text)  # A background fact's id belongs to another file.
    if isinstance(fact, int) and not isinstance(fact, bool):
        return _ids_where(db, "id", fact) if abs(fact) <= lookup.LARGEST_ID else []
    raise FactwiseError(f"give a fact or its id, not {excerpt(fact)}")


def _ids_where(db: sqlite3.Connection, column: str, value: object) -> list[int]:
    return [row[0] for row in db.execute(f"SELECT id FROM facts WHERE {column} = ?", [value])]
