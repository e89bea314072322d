"""What the page and the commands show of a knowledge base, and deletions that can be undone."""

from collections.abc import Sequence
from typing import NamedTuple

from factwise.errors import FactwiseError
from factwise.knowledge import lookup, writes
from factwise.knowledge.base import KnowledgeBase, database_of, ids_to_remove
from factwise.knowledge.records import StoredFact
from factwise.text.checks import checked_fact
from factwise.text.tokens import has_token
from factwise.types import Fact


class Page(NamedTuple):
    """`total` counts the matches on all pages, and `hidden` are those of `facts` that are off."""

    facts: list[Fact]
    total: int
    hidden: set[Fact]


def page(
    kb: KnowledgeBase,
    *,
    term: str | None = None,
    source: str | None = None,
    offset: int = 0,
    limit: int = 100,
) -> Page:
    """Newest first, of the facts that `search` finds. A blank term is no term."""
    if min(offset, limit) < 0:
        raise FactwiseError("the offset and the limit must be 0 or more")
    term = term if term and has_token(term) else None
    condition, arguments = lookup.matching(term, source, prefix=True)
    with database_of(kb).reading(by_words=term is not None) as db:
        (total,) = db.execute(f"SELECT count(*) FROM facts WHERE {condition}", arguments).fetchone()
        facts = lookup.newest(db, condition, arguments, limit, offset)
        return Page(facts, total, lookup.hidden_among(db, facts))


def take(
    kb: KnowledgeBase, fact: int | None = None, *, source: str | None = None
) -> list[StoredFact]:
    """As `remove`, but return what `restore` needs to undo it."""
    with database_of(kb).writing() as db:
        ids = ids_to_remove(db, fact, None, source)
        taken = lookup.stored_facts(db, ids)
        writes.delete(db, ids)
    return taken


def restore(kb: KnowledgeBase, facts: Sequence[StoredFact]) -> int:
    """Put facts back with their ids, sources and hidden marks. Count those that were missing."""
    for fact in facts:
        checked_fact(fact.text)
        checked_fact(fact.source, "source")
    with database_of(kb).writing() as db:
        return writes.put_back(db, facts)


def holds(kb: KnowledgeBase, text: str) -> bool:
    with database_of(kb).reading() as db:
        query = "SELECT 1 FROM facts WHERE text = ?"
        return db.execute(query, [checked_fact(text)]).fetchone() is not None


def dismiss(kb: KnowledgeBase, key: str, *, undo: bool = False) -> None:
    """Note for the whole team that a suggestion or a conflict needs no further look."""
    change = "DELETE FROM dismissed WHERE key = ?" if undo else "REPLACE INTO dismissed VALUES (?)"
    with database_of(kb).writing() as db:
        db.execute(change, [checked_fact(key, "key")])


def dismissed(kb: KnowledgeBase) -> set[str]:
    with database_of(kb).reading() as db:
        if not db.execute("PRAGMA table_info(dismissed)").fetchall():  # It is still in format 1.
            return set()
        return {key for (key,) in db.execute("SELECT key FROM dismissed")}


def sources(kb: KnowledgeBase) -> dict[str, int]:
    """How many facts each source has, the largest first."""
    return _counts(kb, "source")


def statistics(kb: KnowledgeBase) -> dict[str, object]:
    with database_of(kb).reading(by_words=True) as db:
        schema = "temp" if db.execute("PRAGMA temp.table_info(words)").fetchone() else "main"
        db.execute(f"CREATE VIRTUAL TABLE temp.vocabulary USING fts5vocab ({schema}, words, col)")
        tables = {"facts": "facts", "terms": "vocabulary WHERE col = 'keys'", "hidden": "hidden"}
        totals = {
            name: db.execute(f"SELECT count(*) FROM {table}").fetchall()[0][0]
            for name, table in tables.items()
        }
        db.execute("DROP TABLE temp.vocabulary")
    return {**totals, "sources": sources(kb), "relations": _counts(kb, "relation")}


def _counts(kb: KnowledgeBase, column: str) -> dict[str, int]:
    query = f"""SELECT {column}, count(*) FROM facts WHERE {column} IS NOT NULL
        GROUP BY 1 ORDER BY 2 DESC, 1"""
    with database_of(kb).reading() as db:
        return dict(db.execute(query))
