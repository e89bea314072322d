"""Adding and deleting facts, with the indexes kept in step. The caller holds the transaction."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count

from factwise.knowledge.indexing import index_row
from factwise.knowledge.records import Entry, Hidden, ImportReport, Record, Skip, StoredFact
from factwise.knowledge.schema import run
from factwise.text.terms import term_key

_IMPORT_CACHE_KIB = 200_000
_LISTED = "IN (SELECT value FROM json_each(?1))"

# Entries go to a temporary table first, so that the large indexes are then filled in sorted order.
_STAGE = """CREATE TEMP TABLE staged (
    id INTEGER PRIMARY KEY, text, source, subject, relation, object, subject_key, object_key,
    keys, forms
)"""
_MERGE = """
DELETE FROM staged WHERE text IN (SELECT text FROM facts);
INSERT INTO terms (key)
    SELECT subject_key FROM staged WHERE subject_key IS NOT NULL
    UNION ALL SELECT object_key FROM staged WHERE object_key IS NOT NULL
    ORDER BY 1 ON CONFLICT DO NOTHING;
INSERT INTO facts
    SELECT id, text, source, subject, relation, object,
        (SELECT id FROM terms WHERE key = subject_key),
        (SELECT id FROM terms WHERE key = object_key)
    FROM staged WHERE true ON CONFLICT DO NOTHING
"""
_NEW = "staged CROSS JOIN facts USING (id)"
_SIDES = ("subject", "object")


def insert(
    db: sqlite3.Connection,
    items: Iterable[Record],
    source: str,
    *,
    replace: bool = False,
    report: ImportReport | None = None,
) -> ImportReport:
    """Store the entries whose text is new. With `replace`, the source loses its other facts."""
    report = report or ImportReport()
    staged = _stage(db, zip(count(_last_id(db) + 1), _entries(db, items, report)), source)
    if replace:
        query = "SELECT id FROM facts WHERE source = ? AND text NOT IN (SELECT text FROM staged)"
        outdated = [fact_id for (fact_id,) in db.execute(query, [source])]
        delete(db, outdated)
        report.removed = len(outdated)
    report.added = _merge(db)
    report.present = staged - report.added
    return report


def put_back(db: sqlite3.Connection, facts: Sequence[StoredFact]) -> int:
    """Store facts under the ids that they had, unless the id or the text is there. Count them."""
    last_id = _last_id(db)
    taken = db.execute(
        f"SELECT id FROM facts WHERE id {_LISTED}", [json.dumps([f.id for f in facts])]
    )
    free = {fact.id for fact in facts if 0 < fact.id <= last_id} - {row[0] for row in taken}
    returning = {fact.id: fact for fact in facts if fact.id in free}.values()
    _stage(db, ((f.id, Entry(f.text, f.triple, f.source)) for f in returning), "")
    for fact in returning:
        if fact.hidden:
            hide(db, fact.text)
    return _merge(db)


def delete(db: sqlite3.Connection, ids: Sequence[int]) -> None:
    """Delete facts, and the terms and hidden marks that only they held."""
    listed = [json.dumps(ids)]
    marks = {text for (text,) in db.execute("SELECT text FROM hidden")}
    if marks:
        texts = db.execute(f"SELECT text FROM facts WHERE id {_LISTED}", listed)
        marks = {key for (text,) in texts if (key := hidden_key(text)) in marks}
    _recount(db, "-", f"facts WHERE id {_LISTED}", *listed)
    held = " UNION ".join(f"SELECT {side}_term FROM facts WHERE id {_LISTED}" for side in _SIDES)
    db.execute(f"DELETE FROM terms WHERE id IN ({held}) AND as_subject + as_object = 0", listed)
    db.execute(f"DELETE FROM words WHERE rowid {_LISTED}", listed)
    db.execute(f"DELETE FROM facts WHERE id {_LISTED}", listed)
    if marks:
        marks.difference_update(hidden_key(row[0]) for row in db.execute("SELECT text FROM facts"))
        db.executemany("DELETE FROM hidden WHERE text = ?", zip(marks))


def hide(db: sqlite3.Connection, text: str) -> None:
    db.execute("INSERT OR IGNORE INTO hidden VALUES (?)", [hidden_key(text)])


def unhide(db: sqlite3.Connection, text: str) -> None:
    db.execute("DELETE FROM hidden WHERE text = ?", [hidden_key(text)])


def hidden_key(text: str) -> str:
    """What two texts share if only letter case, spacing and a closing full stop part them."""
    return " ".join(text.casefold().split()).rstrip(". ") or text


def _last_id(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence").fetchone()[0])


def _entries(
    db: sqlite3.Connection, items: Iterable[Record], report: ImportReport
) -> Iterator[Entry]:
    for item in items:
        if isinstance(item, Skip):
            report.skipped[item.reason] += 1
        elif isinstance(item, Hidden):
            hide(db, item.text)
        else:
            yield item


def _stage(db: sqlite3.Connection, entries: Iterable[tuple[int, Entry]], source: str) -> int:
    key_of = lru_cache(maxsize=1 << 15)(term_key)

    def rows() -> Iterator[tuple[object, ...]]:
        for fact_id, (text, triple, own_source) in entries:
            sides = (
                (*triple, key_of(triple.subject), key_of(triple.object)) if triple else [None] * 5
            )
            yield fact_id, text, own_source or source, *sides, *index_row(text, triple)

    db.execute(_STAGE)
    return db.executemany(f"INSERT INTO staged VALUES ({', '.join('?' * 10)})", rows()).rowcount


def _merge(db: sqlite3.Connection) -> int:
    with _large_cache(db):
        run(db, _MERGE)
        _recount(db, "+", _NEW)
        query = f"INSERT INTO words (rowid, keys, forms) SELECT id, keys, forms FROM {_NEW}"
        added = db.execute(query).rowcount
        db.execute("DROP TABLE staged")
    return added


def _recount(db: sqlite3.Connection, sign: str, facts: str, *arguments: object) -> None:
    for side in _SIDES:
        db.execute(
            f"""UPDATE terms SET as_{side} = as_{side} {sign} change.facts
            FROM (SELECT +{side}_term AS term, count(*) AS facts FROM {facts} GROUP BY 1) AS change
            WHERE terms.id = change.term""",
            arguments,
        )


@contextmanager
def _large_cache(db: sqlite3.Connection) -> Iterator[None]:
    (usual,) = db.execute("PRAGMA cache_size").fetchone()
    db.execute(f"PRAGMA cache_size = -{_IMPORT_CACHE_KIB}")
    try:
        yield
    finally:
        db.execute(f"PRAGMA cache_size = {usual}")
