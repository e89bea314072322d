"""The migration from format 1, and files that others hold or that cannot be written."""

import gzip
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path

import pytest

from factwise import FactwiseError, KnowledgeBase
from factwise.knowledge import connections
from factwise.knowledge.base import database_of
from factwise.knowledge.snapshot import links_between
from factwise.retrieval.finder import FactFinder
from factwise.text.tokens import tokenize

STORED = Path(__file__).parents[1] / "stored"
GEESE = "Geese are kept in the barn."


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(STORED / "knowledge-1.db", tmp_path))


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        tables = ("facts", "hidden", "sqlite_sequence", "pragma_integrity_check")
        return [db.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


def version(path):
    with closing(sqlite3.connect(path)) as db:
        return connections.pragma(db, "user_version")


def read(kb, text):
    return [fact.text for fact in FactFinder(kb).about(tokenize(text))]


def without_writing(path, monkeypatch):
    """As a user who may not write to the folder. Root, who runs CI, may write anywhere."""
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)
        return KnowledgeBase(path, create=False)


def test_a_migration_keeps_every_row_and_link(old):
    before = dump(old)
    with KnowledgeBase(old) as kb:
        links = links_between(kb, {"lumarin"}, {"antibiotic"})
        assert read(kb, "Where are the geese kept?") == [GEESE]
        assert [link.fact.id for link in links] == [2]
        assert links_between(kb, {"lumarin"}, {"antibiotic"}) == links
    assert (dump(old), version(old)) == (before, 2)


def test_a_kill_during_the_migration_loses_nothing(old):
    before = dump(old)
    # It stops with the old index dropped and the new one half built, both spilled to disk.
    code = """
import sys, time, factwise
from factwise.knowledge import schema
build = schema.build_word_index
def stop(db, name):
    build(db, name)
    db.execute("PRAGMA cache_size = 1"); db.execute("PRAGMA shrink_memory")
    db.execute("DELETE FROM words WHERE rowid = 1")
    print("half", flush=True); time.sleep(60)
schema.build_word_index = stop
factwise.KnowledgeBase(sys.argv[1]).search("goose")"""
    with subprocess.Popen([sys.executable, "-c", code, old], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"half"
        process.kill()
    assert (dump(old), version(old)) == (before, 1)
    with KnowledgeBase(old) as kb:
        assert [fact.text for fact in kb.search("goose")] == [GEESE]


@pytest.mark.parametrize("packed", [False, True])
def test_format_1_is_read_where_it_cannot_be_written(old, monkeypatch, packed):
    path = old.with_suffix(".gz") if packed else old
    if packed:
        path.write_bytes(gzip.compress(old.read_bytes()))
    before = path.read_bytes()
    with without_writing(path, monkeypatch) as kb:
        assert read(kb, "Is Lumarin safe?") == ["Lumarin is a kind of antibiotic"]
        assert [fact.id for fact in kb.search("Lum")] == [2]
        with pytest.raises(FactwiseError, match="read-only"):
            kb.add("A wug is a bird.")
    assert path.read_bytes() == before


def test_a_reader_that_cannot_write_sees_a_migration_and_each_change(old, monkeypatch):
    with without_writing(old, monkeypatch) as reader:
        assert read(reader, "a wug") == []
        with KnowledgeBase(old) as writer:
            writer.add("A wug is a bird.")
        assert read(reader, "a wug") == ["A wug is a bird."]
        with KnowledgeBase(old) as writer:
            for count, text in enumerate(["Wugs sing.", "Wugs fly."], start=2):
                writer.add(text)
                assert len(reader.search("wug")) == count


def test_reads_go_on_while_a_writer_waits_for_the_lock(kb):
    fact, seen = kb.add("A zorble is a hat."), []
    waiting = threading.Event()
    database_of(kb)._writer.set_trace_callback(lambda _: waiting.set())
    with KnowledgeBase(kb.path) as other, database_of(other).writing():
        writer = threading.Thread(target=kb.add, args=["A wug is a bird."])
        writer.start()
        waiting.wait(30)
        reader = threading.Thread(target=lambda: seen.extend(kb.search("zorble")))
        reader.start()
        reader.join(30)
        assert (seen, writer.is_alive()) == ([fact], True)
    writer.join()
    assert len(kb) == 2


def test_no_commit_can_land_during_a_checkpoint(kb, monkeypatch):
    connect, refusals = connections.connect, []

    def with_rival(path, options):
        with closing(sqlite3.connect(path, timeout=0)) as rival:
            with pytest.raises(sqlite3.OperationalError) as refusal:
                rival.execute("BEGIN IMMEDIATE")
            refusals.append(refusal.value.sqlite_errorname)
        return connect(path, options)

    monkeypatch.setattr(connections, "connect", with_rival)
    kb.add("A zorble is a hat.")
    assert refusals == ["SQLITE_BUSY"]
    assert connections.pragma(database_of(kb)._writer, "wal_autocheckpoint") == 0
    with closing(sqlite3.connect(f"{kb.path.as_uri()}?immutable=1", uri=True)) as file_alone:
        assert file_alone.execute("SELECT count(*) FROM facts").fetchone() == (1,)


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(FactwiseError, match=r"need SQLite 3\.33"):
        KnowledgeBase(tmp_path / "kb.db")
