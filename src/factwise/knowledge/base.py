"""`KnowledgeBase`: facts that users add, import, search and take back."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from types import TracebackType
from typing import Self

from factwise.errors import FactwiseError, excerpt
from factwise.files.places import PathArgument
from factwise.knowledge import lookup, writes
from factwise.knowledge.database import Database
from factwise.knowledge.exports import write_export
from factwise.knowledge.importers import read_items
from factwise.knowledge.records import Entry, Hidden, ImportReport, Record
from factwise.text.checks import MAX_FACT_CHARACTERS, checked_fact, checked_text
from factwise.text.terms import term_key
from factwise.types import USER_SOURCE, Fact

_REPORT_EVERY = 5_000
_LARGEST_ID = 2**63 - 1


class KnowledgeBase:
    """Facts in one SQLite file. Threads and processes may read and write it at once.

    Args:
        path: The file.
        create: Whether to make the file if it is missing.
    """

    def __init__(self, path: PathArgument, *, create: bool = True) -> None:
        self.path = Path(path)
        self._database = Database.open(self.path, create=create)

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
    ) -> ImportReport:
        """Add all the facts in a file, or none if it has a fault.

        Args:
            path: A table, text, JSON Lines, SKOS, OBO or ConceptNet file, or WordNet's folder.
            format: The format's name, where the file does not tell it.
            columns: A table's own name for `subject`, `relation`, `object`, `term`, `definition`
                or `text`.
            progress: Called now and then with the number of entries read.
        """
        items = read_items(Path(path), format, columns or {})
        with self._database.writing() as db:
            return writes.insert(db, _reported(items, progress), Path(path).absolute().name)

    def search(self, term: str | None = None, *, limit: int | None = None) -> list[Fact]:
        """The facts about a term, in any inflection or letter case, or else all. Newest first."""
        if limit is not None and limit < 0:
            raise FactwiseError(f"the limit must be 0 or more, not {limit}")
        with self._database.reading() as db:
            if term is None:
                query = "SELECT id, text, source FROM facts ORDER BY id DESC LIMIT ?"
                return [Fact(*row) for row in db.execute(query, [-1 if limit is None else limit])]
            return lookup.facts_by_id(db, _ids_about(db, term)[::-1][:limit])

    def remove(
        self, fact: Fact | int | None = None, *, term: str | None = None, source: str | None = None
    ) -> int:
        """Delete one fact, all that `search(term)` finds, or all from a source. Return how many."""
        if sum(choice is not None for choice in (fact, term, source)) != 1:
            raise FactwiseError("name one of a fact's id, a term or a source to remove")
        with self._database.writing() as db:
            if term is not None:
                ids = _ids_about(db, term)
            elif source is not None:
                ids = _ids_where(db, "source", checked_fact(source, "source"))
            elif isinstance(fact, Fact):
                # By text: a background fact's id belongs to another file.
                ids = _ids_where(db, "text", fact.text)
            elif isinstance(fact, int) and not isinstance(fact, bool):
                ids = _ids_where(db, "id", fact) if abs(fact) <= _LARGEST_ID else []
            else:
                raise FactwiseError(f"give a fact or its id to remove, not {excerpt(fact)}")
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
                writes.insert(db, [Hidden(text)], USER_SOURCE)

    def export(self, path: PathArgument) -> int:
        """Write all facts and hidden texts to a `.jsonl` or `.csv` file. Return how many."""
        with self._database.reading() as db:
            return write_export(db, Path(path), self.path)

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


def statistics(kb: KnowledgeBase) -> dict[str, object]:
    with database_of(kb).reading() as db:
        totals = {
            table: db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
            for table in ("facts", "terms", "hidden")
        }
        counts = {
            f"{column}s": dict(
                db.execute(
                    f"""SELECT {column}, count(*) FROM facts WHERE {column} IS NOT NULL
                    GROUP BY 1 ORDER BY 2 DESC, 1"""
                )
            )
            for column in ("source", "relation")
        }
    return {**totals, **counts}


def _ids_about(db: sqlite3.Connection, term: str) -> list[int]:
    key = term_key(checked_text(term, "term", MAX_FACT_CHARACTERS))
    return lookup.ids_about(db, key)


def _ids_where(db: sqlite3.Connection, column: str, value: object) -> list[int]:
    return [row[0] for row in db.execute(f"SELECT id FROM facts WHERE {column} = ?", [value])]


def _reported(items: Iterable[Record], progress: Callable[[int], None] | None) -> Iterator[Record]:
    for count, item in enumerate(items, start=1):
        yield item
        if progress and count % _REPORT_EVERY == 0:
            progress(count)
