"""Stored facts by id, by a term or by their source."""

import json
import sqlite3
from collections.abc import Collection, Iterable

from factwise.knowledge.indexing import term_query
from factwise.knowledge.records import StoredFact, Triple
from factwise.knowledge.writes import hidden_key
from factwise.text.checks import MAX_FACT_CHARACTERS, checked_fact, checked_text
from factwise.types import Fact

LISTED = "IN (SELECT value FROM json_each(?))"
LARGEST_ID = 2**63 - 1


def matching(term: str | None, source: str | None, *, prefix: bool) -> tuple[str, list[str]]:
    """The condition on `facts` for a term and a source, with its arguments."""
    conditions, arguments = ["true"], []
    if term is not None:
        query = term_query(checked_text(term, "term", MAX_FACT_CHARACTERS), prefix=prefix)
        conditions.append("id IN (SELECT rowid FROM words WHERE words MATCH ?)")
        arguments.append(query or '""')
    if source is not None:
        conditions.append("source = ?")
        arguments.append(checked_fact(source, "source"))
    return " AND ".join(conditions), arguments


def newest(
    db: sqlite3.Connection, condition: str, arguments: list[str], limit: int | None, offset: int = 0
) -> list[Fact]:
    query = (
        f"SELECT id, text, source FROM facts WHERE {condition} ORDER BY id DESC LIMIT ? OFFSET ?"
    )
    bounds = [-1 if limit is None else min(limit, LARGEST_ID), min(offset, LARGEST_ID)]
    return [Fact(*row) for row in db.execute(query, [*arguments, *bounds])]


def stored_facts(db: sqlite3.Connection, ids: Collection[int]) -> list[StoredFact]:
    query = f"SELECT id, text, source, subject, relation, object FROM facts WHERE id {LISTED}"
    rows = db.execute(query, [array(ids)]).fetchall()
    hidden = {fact.id for fact in hidden_among(db, [Fact(*row[:3]) for row in rows])}
    return [
        StoredFact(id_, text, source, None if sides[0] is None else Triple(*sides), id_ in hidden)
        for id_, text, source, *sides in rows
    ]


def hidden_among(db: sqlite3.Connection, facts: Collection[Fact]) -> set[Fact]:
    if not facts or not db.execute("SELECT 1 FROM hidden").fetchone():
        return set()
    keys = {fact: hidden_key(fact.text) for fact in facts}
    rows = db.execute(f"SELECT text FROM hidden WHERE text {LISTED}", [array(keys.values())])
    hidden = {row[0] for row in rows}
    return {fact for fact, key in keys.items() if key in hidden}


def array(values: Iterable[object]) -> str:
    return json.dumps(list(values))
