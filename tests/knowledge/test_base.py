import csv
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwise import FactwiseError, KnowledgeBase
from factwise.knowledge.base import database_of, hidden_texts
from factwise.knowledge.browsing import statistics
from factwise.text.checks import MAX_FACT_CHARACTERS


def contents(base):
    with database_of(base).reading() as db:
        rows = db.execute("SELECT text, source, subject, relation, object FROM facts").fetchall()
    return sorted(rows, key=str), hidden_texts(base)


def notes(path, count):
    path.write_text("".join(f"Widget {number} is a gadget.\n" for number in range(count)))
    return path


def python(code, *arguments):
    command = [sys.executable, "-c", f"import sys, factwise\n{code}", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize(
    "text", ["x'); DROP TABLE facts; --", 'gadget NEAR "x" OR *', "100% of_gadgets", "  spaced x  "]
)
def test_a_fact_stays_as_given(kb, text):
    fact = kb.add(text)
    assert (fact.text, fact.source) == (text, "user")
    assert kb.add(text) == fact
    assert kb.search() == [fact]
    assert kb.search("%") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ", "empty"),
        (None, "missing"),
        ("x" * (MAX_FACT_CHARACTERS + 1), "limit is 2,000"),
        ("a\ud800", "Unicode"),
    ],
    ids=["blank", "none", "long", "surrogate"],
)
def test_a_bad_fact_is_refused(kb, text, cause):
    with pytest.raises(FactwiseError, match=cause):
        kb.add(text)


def test_removing_by_id_term_and_source_leaves_no_trace(kb):
    first = kb.add("A zorble is a hat.")
    kb.add("Blicks are boots.")
    kb.add("A wug is a bird.", source="field notes")
    assert (kb.remove(first.id), kb.remove(term="BLICK"), kb.remove(source="field notes")) == (
        1,
        1,
        1,
    )
    assert statistics(kb)["terms"] == len(kb) == 0
    assert kb.add("A zorble is a hat.").id > first.id


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
@given(st.lists(st.text("ab'\"=+@-,;\t\n\r é", max_size=6).map("{}x ".format), max_size=5))
def test_an_export_imports_again_without_loss(suffix, texts):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with KnowledgeBase(folder / "a") as one, KnowledgeBase(folder / "b") as other:
            for text in texts:
                one.add(text, source=f"={text}")
            (folder / "triples.csv").write_text("subject,relation,object\n007,is a,null\n")
            one.import_file(folder / "triples.csv")
            one.hide("-sofa means couch")
            one.export(folder / f"export{suffix}")
            other.import_file(folder / f"export{suffix}")
            assert contents(other) == contents(one)


def test_an_exported_cell_is_no_formula(kb, tmp_path):
    kb.add("=SUM(A1) is a total")
    kb.export(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["text"] == "'=SUM(A1) is a total"


def test_a_newer_format_is_refused(kb):
    with closing(sqlite3.connect(kb.path)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(FactwiseError, match=r"kb.db: .*newer format version 99"):
        KnowledgeBase(kb.path)


@pytest.mark.parametrize("kept", [0.1, 0.5, 0.9])
def test_a_file_cut_short_says_so(kb, tmp_path, kept):
    kb.import_file(notes(tmp_path / "notes.txt", 500))
    kb.close()
    kb.path.write_bytes(kb.path.read_bytes()[: int(kept * kb.path.stat().st_size)])
    with pytest.raises(FactwiseError, match="cut short"):
        KnowledgeBase(kb.path).search("gadget")


def test_another_kind_of_file_is_left_alone(tmp_path):
    path = notes(tmp_path / "notes.txt", 50)
    before = path.read_bytes()
    with pytest.raises(FactwiseError, match="not a factwise knowledge base"):
        KnowledgeBase(path)
    assert path.read_bytes() == before


def test_a_full_disk_changes_nothing(kb, tmp_path):
    kb.add("A zorble is a hat.")
    before = contents(kb)
    with database_of(kb).writing() as db:
        db.execute("PRAGMA max_page_count = 30")
    with pytest.raises(FactwiseError, match="disk is full"):
        kb.import_file(notes(tmp_path / "notes.txt", 3_000))
    assert contents(kb) == before


def test_a_killed_import_changes_nothing(kb, tmp_path):
    kb.add("A zorble is a hat.")
    before = contents(kb)
    # It stops where most is at stake: the facts are written, and their counts are not.
    code = """
import time
from factwise.knowledge import writes
def stop(db, *_):
    db.execute("PRAGMA cache_size = 1"); db.execute("PRAGMA shrink_memory")
    print(db.execute("SELECT count(*) FROM facts").fetchone()[0], flush=True); time.sleep(60)
writes._recount = stop
factwise.KnowledgeBase(sys.argv[1]).import_file(sys.argv[2])"""
    with python(code, kb.path, notes(tmp_path / "notes.txt", 5_000)) as importer:
        assert importer.stdout.readline() == "5001\n"
        assert contents(kb) == before
        importer.kill()
    assert contents(KnowledgeBase(kb.path)) == before
    assert kb.import_file(tmp_path / "notes.txt").added == 5_000


def test_writers_beside_readers_in_other_processes_lose_nothing(tmp_path):
    opening = "kb = factwise.KnowledgeBase(sys.argv[1])\n"
    write = "for n in range(40): kb.add(f'Widget {sys.argv[2]}{n} is a gadget.')"
    read = """
import time
seen, end = 0, time.time() + 60
while seen < 80:
    now = len(kb.search('gadget'))
    assert now >= seen and time.time() < end
    seen = now"""
    jobs = [(read, ""), (write, "a"), (read, ""), (write, "b")]
    processes = [python(opening + code, tmp_path / "kb.db", name) for code, name in jobs]
    for process in processes:
        process.communicate()
    assert [process.returncode for process in processes] == [0] * 4
    assert len(KnowledgeBase(tmp_path / "kb.db")) == 80
