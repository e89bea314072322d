"""What the rest of the package may ask of a knowledge base, with no sight of its SQL."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from factwise.knowledge import lookup
from factwise.knowledge.base import KnowledgeBase, database_of
from factwise.knowledge.lookup import Link
from factwise.knowledge.records import Triple
from factwise.types import Fact

_TERM = "(SELECT id FROM terms WHERE key = ?1)"


class Snapshot:
    """All its answers come from one state of the file."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def links(self, first: set[str], second: set[str]) -> list[Link]:
        """Facts that join a term of each text, the best first."""
        triples = lookup.linking_triples(self._db, first, second)
        return triples + lookup.linking_sentences(self._db, first, second)

    def facts_about(self, first: set[str], second: set[str], limit: int) -> tuple[list[Fact], int]:
        return lookup.facts_about(self._db, first, second, limit)

    def hidden_among(self, facts: Collection[Fact]) -> set[Fact]:
        return lookup.hidden_among(self._db, facts)

    def triple(self, text: str) -> Triple | None:
        """The triple that the fact with this text was worded from."""
        query = "SELECT subject, relation, object FROM facts WHERE text = ? AND relation NOT NULL"
        row = self._db.execute(query, [text]).fetchone()
        return Triple(*row) if row else None

    def subjects(self, relation: str) -> list[str]:
        query = "SELECT DISTINCT subject FROM facts WHERE relation = ? ORDER BY 1"
        return self._column(query, relation)

    def related(self, key: str, relation: str, *, both_ways: bool) -> set[str]:
        query = f"SELECT object FROM facts WHERE subject_term = {_TERM} AND relation = ?2"
        if both_ways:
            query += (
                f" UNION SELECT subject FROM facts WHERE object_term = {_TERM} AND relation = ?2"
            )
        return set(self._column(query, key, relation))

    def siblings(self, key: str, largest_family: int) -> set[str]:
        """The terms that are a kind of what this one is a kind of."""
        parents = f"""SELECT object_term FROM facts JOIN terms ON terms.id = object_term
            WHERE subject_term = {_TERM} AND relation = 'IsA' AND as_object < ?2"""
        query = f"SELECT subject FROM facts WHERE object_term IN ({parents}) AND relation = 'IsA'"
        return set(self._column(query, key, largest_family))

    def _column(self, query: str, *arguments: object) -> list[str]:
        return [value for (value,) in self._db.execute(query, arguments)]


@contextmanager
def snapshot(kb: KnowledgeBase) -> Iterator[Snapshot]:
    with database_of(kb).reading() as db:
        yield Snapshot(db)
