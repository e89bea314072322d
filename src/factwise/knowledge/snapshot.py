"""What the rest of the package may ask of a knowledge base, with no sight of its SQL."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from factwise.knowledge import links, lookup
from factwise.knowledge.base import KnowledgeBase, database_of
from factwise.knowledge.indexing import Filed, any_key, opening_keys, parsed
from factwise.knowledge.links import Link
from factwise.knowledge.records import Triple
from factwise.types import Fact

_TERM = "(SELECT id FROM terms WHERE key = ?1)"


class Snapshot:
    """All its answers come from one state of the file."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def holders(self, *groups: Iterable[str], limit: int) -> list[int]:
        """The ids of the newest facts that hold a key of each group."""
        return self._matches(" AND ".join(map(any_key, groups)), limit)

    def opening_with(self, key: str, *, limit: int) -> list[int]:
        return self._matches(opening_keys([key]), limit)

    def filed(self, ids: Iterable[int]) -> dict[Fact, Filed]:
        """The facts that are not hidden, with their keys."""
        query = """SELECT facts.id, text, source, keys FROM json_each(?)
            CROSS JOIN facts ON facts.id = value CROSS JOIN words ON words.rowid = value"""
        rows = self._db.execute(query, [lookup.array(ids)])
        found = {Fact(id_, text, source): parsed(keys) for id_, text, source, keys in rows}
        for fact in self.hidden_among(found):
            del found[fact]
        return found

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

    def _matches(self, match: str, limit: int) -> list[int]:
        # One array, as a row for each fact costs several times as much.
        query = """SELECT json_group_array(rowid)
            FROM (SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid DESC LIMIT ?)"""
        return list(json.loads(self._column(query, match, limit)[0]))

    def _column(self, query: str, *arguments: object) -> list[str]:
        return [value for (value,) in self._db.execute(query, arguments)]


@contextmanager
def snapshot(kb: KnowledgeBase, *, by_words: bool = False) -> Iterator[Snapshot]:
    """`by_words` if `holders` or `filed` will be asked."""
    with database_of(kb).reading(by_words=by_words) as db:
        yield Snapshot(db)


def links_between(kb: KnowledgeBase, first: set[str], second: set[str]) -> list[Link]:
    """Facts that join a term of each text, the best first."""
    kept = database_of(kb).kept_triples
    with database_of(kb).reading() as db:
        triples = (kept.linking if kept else links.linking_triples)(db, first, second)
        if not links.has_sentences(db):
            return triples
    with database_of(kb).reading(by_words=True) as db:
        return triples + links.linking_sentences(db, first, second)
