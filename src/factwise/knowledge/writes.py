"""Adding and deleting facts, with the index and the term counts kept in step."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice

from factwise.knowledge.indexing import sentence_terms, stand_in_terms
from factwise.knowledge.records import Entry, Hidden, ImportReport, Record, Skip
from factwise.text.terms import term_key

_CHUNK = 5_000
_IMPORT_CACHE_KIB = 200_000

# Entries go to temporary tables first, so that the large indexes are then filled in sorted order.
_STAGE = """
CREATE TEMP TABLE staged (
    id INTEGER PRIMARY KEY, text, source, subject, relation, object, subject_key, object_key
);
CREATE TEMP TABLE staged_mentions (key, fact)
"""
_MERGE = """
INSERT INTO terms (key)
    SELECT subject_key FROM staged WHERE subject_key IS NOT NULL
    UNION ALL SELECT object_key FROM staged WHERE object_key IS NOT NULL
    UNION ALL SELECT key FROM staged_mentions WHERE true
    ORDER BY 1 ON CONFLICT DO NOTHING;
INSERT INTO facts
    SELECT id, text, source, subject, relation, object,
        (SELECT id FROM terms WHERE key = subject_key),
        (SELECT id FROM terms WHERE key = object_key)
    FROM staged WHERE true ON CONFLICT DO NOTHING;
INSERT INTO mentions
    SELECT terms.id, fact FROM staged_mentions
    CROSS JOIN facts ON facts.id = fact CROSS JOIN terms USING (key) ORDER BY 1, 2;
DROP TABLE staged;
DROP TABLE staged_mentions
"""
_COUNTED = (
    ("as_subject", "subject_term", "facts NOT INDEXED", "id"),
    ("as_object", "object_term", "facts NOT INDEXED", "id"),
    ("as_mention", "term", "mentions INDEXED BY mentions_by_fact", "fact"),
)


def insert(db: sqlite3.Connection, items: Iterable[Record], source: str) -> ImportReport:
    """Store the entries whose text is new. The caller holds the transaction."""
    report = ImportReport()
    (last_id,) = db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").fetchone()
    _run(db, _STAGE)
    staged = _stage(db, enumerate(_entries(db, items, report), start=last_id + 1), source)
    with _large_cache(db):
        _run(db, _MERGE)
        _recount(db, "+", "> ?", last_id)
    (report.added,) = db.execute("SELECT count(*) FROM facts WHERE id > ?", [last_id]).fetchone()
    report.present = staged - report.added
    return report


def delete(db: sqlite3.Connection, ids: Sequence[int]) -> None:
    """Delete facts, and the terms that only they held. The caller holds the transaction."""
    listed, argument = "IN (SELECT value FROM json_each(?1))", json.dumps(ids)
    _recount(db, "-", listed, argument)
    held = " UNION ".join(
        f"SELECT {term} FROM {table} WHERE {fact} {listed}" for _, term, table, fact in _COUNTED
    )
    unused = "as_subject + as_object + as_mention = 0"
    db.execute(f"DELETE FROM terms WHERE id IN ({held}) AND {unused}", [argument])
    db.execute(f"DELETE FROM mentions WHERE fact {listed}", [argument])
    db.execute(f"DELETE FROM facts WHERE id {listed}", [argument])


def unhide(db: sqlite3.Connection, text: str) -> None:
    db.execute("DELETE FROM hidden WHERE text = ?", [hidden_key(text)])


def hidden_key(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(". ") or text


def _entries(
    db: sqlite3.Connection, items: Iterable[Record], report: ImportReport
) -> Iterator[Entry]:
    for item in items:
        if isinstance(item, Skip):
            report.skipped[item.reason] += 1
        elif isinstance(item, Hidden):
            db.execute("INSERT OR IGNORE INTO hidden VALUES (?)", [hidden_key(item.text)])
        else:
            yield item


def _stage(db: sqlite3.Connection, entries: Iterator[tuple[int, Entry]], source: str) -> int:
    key_of = lru_cache(maxsize=1 << 15)(term_key)
    count = 0
    while chunk := list(islice(entries, _CHUNK)):
        facts, mentions = [], []
        for fact_id, (text, triple, own_source) in chunk:
            keys = (key_of(triple.subject), key_of(triple.object)) if triple else ()
            facts.append(
                (fact_id, text, own_source or source, *(triple + keys if triple else [None] * 5))
            )
            terms = stand_in_terms(*keys) if triple else sentence_terms(text)
            mentions += [(term, fact_id) for term in terms]
        db.executemany("INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?, ?, ?)", facts)
        db.executemany("INSERT INTO staged_mentions VALUES (?, ?)", mentions)
        count += len(chunk)
    return count


def _recount(db: sqlite3.Connection, sign: str, which_facts: str, argument: object) -> None:
    for count, term, table, fact in _COUNTED:
        db.execute(
            f"""UPDATE terms SET {count} = {count} {sign} change.facts
            FROM (SELECT {term} AS term, count(*) AS facts FROM {table}
                  WHERE {fact} {which_facts} GROUP BY 1) AS change
            WHERE terms.id = change.term""",
            [argument],
        )


def _run(db: sqlite3.Connection, statements: str) -> None:
    # Not `executescript`, which would commit.
    for statement in statements.split(";"):
        db.execute(statement)


@contextmanager
def _large_cache(db: sqlite3.Connection) -> Iterator[None]:
    (usual,) = db.execute("PRAGMA cache_size").fetchone()
    db.execute(f"PRAGMA cache_size = -{_IMPORT_CACHE_KIB}")
    try:
        yield
    finally:
        db.execute(f"PRAGMA cache_size = {usual}")
