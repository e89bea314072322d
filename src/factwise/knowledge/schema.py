"""A knowledge base's tables, and the migration from the earlier format."""

import logging
import sqlite3

from factwise.knowledge.indexing import WORD_INDEX, index_row
from factwise.knowledge.records import Triple

FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"fwkb")
_WORTH_A_NOTICE = 50_000

# As background, a triple is found through its two term columns. `terms` counts the triples that
# hold a term on each side. Every other search goes through the word index.
_TERMS = """
CREATE TABLE terms (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    as_subject INTEGER NOT NULL DEFAULT 0,
    as_object INTEGER NOT NULL DEFAULT 0
)"""
_DISMISSED = "CREATE TABLE dismissed (key TEXT PRIMARY KEY) WITHOUT ROWID"
_SCHEMA = f"""
{_TERMS};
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
CREATE TABLE hidden (text TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE VIRTUAL TABLE {WORD_INDEX};
PRAGMA application_id = {APPLICATION_ID};
{_DISMISSED};
PRAGMA user_version = {FORMAT_VERSION}
"""
# Format 1 had no word index. It filed a sentence under its n-grams, in `terms` and `mentions`.
_FROM_FORMAT_1 = f"""
DROP TABLE mentions;
ALTER TABLE terms RENAME TO old_terms;
{_TERMS};
INSERT INTO terms SELECT id, key, as_subject, as_object FROM old_terms WHERE as_subject + as_object;
DROP TABLE old_terms;
{_DISMISSED};
PRAGMA user_version = {FORMAT_VERSION}
"""


def create(db: sqlite3.Connection) -> None:
    run(db, _SCHEMA)


def migrate(db: sqlite3.Connection) -> None:
    """From format 1. The caller holds the transaction, and facts and hidden texts are only read."""
    run(db, _FROM_FORMAT_1)
    build_word_index(db, "main")


def build_word_index(db: sqlite3.Connection, schema: str) -> None:
    if (count := db.execute("SELECT count(*) FROM facts").fetchone()[0]) >= _WORTH_A_NOTICE:
        logging.getLogger(__name__).info(f"indexing the words of {count:,} facts")
    db.execute(f"CREATE VIRTUAL TABLE {schema}.{WORD_INDEX}")
    facts = db.execute("SELECT id, text, subject, relation, object FROM facts ORDER BY id")
    db.executemany(
        f"INSERT INTO {schema}.words (rowid, keys, forms) VALUES (?, ?, ?)",
        (
            (fact_id, *index_row(text, None if sides[0] is None else Triple(*sides)))
            for fact_id, text, *sides in facts
        ),
    )


def run(db: sqlite3.Connection, statements: str) -> None:
    # Not `executescript`, which would commit.
    for statement in statements.split(";"):
        db.execute(statement)
