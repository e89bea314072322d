"""Search, edits, replaced sources, undo and backups."""

import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factwise import FactwiseError, KnowledgeBase
from factwise.knowledge import browsing
from factwise.knowledge.base import database_of, hidden_texts
from factwise.knowledge.snapshot import links_between

FACTS = [
    "Zorvex is an anticoagulant.",
    "The Café Müller serves geese.",
    "Hermes is another name for the billing service.",
    "WHO: World Health Organization",
    "Ask who used the catalogue.",
    "US = United States",
    "A cat means trouble.",
]


def texts(facts):
    return [fact.text for fact in facts]


def written(path, *lines):
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


@pytest.mark.parametrize(
    ("term", "places"),
    [
        ("Zorv", [0]),
        ("cafe mul", [1]),
        ("CAFÉS", [1]),
        ("goose", [1]),
        ("the billi", [2]),
        ("service billing", []),
        ("who", [3]),
        ("US", [5]),
        ("cat", [6, 4]),
        ("means", []),
        ('"zorvex" OR cat*', []),
    ],
)
def test_search_matches_prefixes_and_ignores_accents(kb, term, places):
    kb.import_file(written(kb.path.with_suffix(".txt"), *FACTS))
    assert texts(kb.search(term)) == [FACTS[place] for place in places]


def test_removing_by_a_term_takes_whole_words_only(kb):
    kb.import_file(written(kb.path.with_suffix(".txt"), *FACTS))
    assert (kb.remove(term="Zorv"), kb.remove(term="cat"), kb.remove(term="name")) == (0, 1, 0)


@settings(max_examples=15)
@given(st.lists(st.text(min_size=1, max_size=12).map("x {}".format), max_size=6))
def test_any_text_can_be_stored_sought_and_removed(facts):
    with tempfile.TemporaryDirectory() as folder, KnowledgeBase(Path(folder, "kb")) as kb:
        for text in facts:
            if "\0" not in text:
                assert kb.add(text) in kb.search(text)
        kb.remove(source="user")
        assert browsing.statistics(kb)["terms"] == 0


def test_a_fact_with_nul_is_refused(kb):
    with pytest.raises(FactwiseError, match="NUL"):
        kb.add("A zorble\0 is a hat.")


def test_an_edit_keeps_the_id_and_source_and_moves_the_keys(kb, tmp_path):
    kb.import_file(written(tmp_path / "t.csv", "subject,relation,object", "sofa,synonym,table"))
    other = kb.add("A wug is a bird.")
    kb.hide("sofa means table")
    edited = kb.edit(1, "A sofa is a couch.")
    assert (edited.id, edited.source) == (1, "t.csv")
    assert (kb.search("couch"), kb.search("table"), hidden_texts(kb)) == ([edited], [], [])
    assert links_between(kb, {"sofa"}, {"table"}) == []
    with pytest.raises(FactwiseError, match="fact 2 already says that"):
        kb.edit(edited, other.text)
    with pytest.raises(FactwiseError, match="no such fact"):
        kb.edit(9, "A blick is a boot.")
    assert kb.search() == [other, edited]


def test_a_hidden_fact_that_is_deleted_is_gone_and_comes_back_active(kb, tmp_path):
    notes = written(tmp_path / "notes.txt", "A zorble is a hat.", "a zorble is a hat")
    kb.import_file(notes)
    kb.hide("A zorble is a hat.")
    kb.remove(1)
    assert hidden_texts(kb) == ["a zorble is a hat"]
    kb.remove(2)
    kb.import_file(notes)
    assert hidden_texts(kb) == []


def test_replace_swaps_a_source_and_a_dry_run_foretells_it(kb, tmp_path):
    glossary = written(tmp_path / "g.csv", "term,definition", "OOS,sold out", "HTN,low pressure")
    kb.import_file(glossary)
    kb.add("PTO: paid leave")
    before = kb.search()
    rows = ["OOS,sold out", "HTN,high pressure", "HTN,high pressure", "PTO,paid leave"]
    written(glossary, "term,definition", *rows)
    foretold = kb.import_file(glossary, replace=True, dry_run=True)
    assert kb.search() == before
    assert foretold.sample[:2] == ["OOS: sold out", "HTN: high pressure"]
    assert foretold == kb.import_file(glossary, replace=True)
    assert (foretold.added, foretold.present, foretold.removed) == (1, 3, 1)
    assert texts(kb.search()) == ["HTN: high pressure", "PTO: paid leave", "OOS: sold out"]
    assert kb.search("OOS")[0].id == 1


@pytest.mark.parametrize("rows", [[], ["HTN,high pressure", f"OOS,{'x' * 3_000}"]])
def test_a_faulty_file_replaces_nothing(kb, tmp_path, rows):
    kb.import_file(written(tmp_path / "g.csv", "term,definition", "OOS,sold out"))
    with pytest.raises(FactwiseError):
        kb.import_file(written(tmp_path / "g.csv", "term,definition", *rows), replace=True)
    assert texts(kb.search()) == ["OOS: sold out"]


def test_pages_have_their_total_and_filters(kb):
    facts = [
        kb.add(f"Widget {n} is a {'gadget' if n % 2 else 'tool'}.", source="ab"[n // 5])
        for n in range(8)
    ]
    kb.hide(facts[3])
    assert browsing.page(kb, term=" ", offset=6) == (facts[1::-1], 8, set())
    assert browsing.page(kb, term="gadg", source="a", limit=1) == ([facts[3]], 2, {facts[3]})
    assert browsing.sources(kb) == {"a": 5, "b": 3}


def test_a_deletion_can_be_undone_whole(kb, tmp_path):
    rows = ["subject,relation,object", "sofa,synonym,couch", "hot,antonym,cold"]
    kb.import_file(written(tmp_path / "t.csv", *rows))
    kb.hide("hot is the opposite of cold")

    def state():
        links = links_between(kb, {"sofa"}, {"couch"})
        return kb.search(), kb.search("couch"), links, browsing.statistics(kb)

    before = state()
    taken = browsing.take(kb, source="t.csv")
    assert (len(kb), hidden_texts(kb)) == (0, [])
    assert (browsing.restore(kb, taken), browsing.restore(kb, taken)) == (2, 0)
    assert state() == before


def test_dismissals_are_kept_and_undone(kb):
    for key in ("a", "b", "a"):
        browsing.dismiss(kb, key)
    browsing.dismiss(kb, "b", undo=True)
    assert browsing.dismissed(KnowledgeBase(kb.path)) == {"a"}


def test_a_backup_has_facts_that_the_file_alone_lacks(kb, tmp_path):
    kb.add("A wug is a bird.")
    with KnowledgeBase(kb.path) as other, database_of(other).reading() as db:
        db.execute("SELECT count(*) FROM facts").fetchall()  # This keeps new facts in the log.
        kb.add("A zorble is a hat.")
        kb.backup(tmp_path / "copy.db")
    assert [path.name for path in tmp_path.glob("*copy*")] == ["copy.db"]
    with KnowledgeBase(tmp_path / "copy.db") as copy:
        assert copy.search("zorble") == kb.search("zorble") != []
        for path, cause in [(kb.path, "itself"), (copy.path, "in use"), (tmp_path, "plain file")]:
            with pytest.raises(FactwiseError, match=cause):
                kb.backup(path)


def test_a_dry_run_shows_the_columns_and_makes_no_file(cli, tmp_path):
    table = written(tmp_path / "g.csv", "Term,Definition,Owner", "OOS,sold out,Ann")
    ran = cli("kb", "import", tmp_path / "new.db", table, "--dry-run")
    assert "term column: Term\n" in ran.out
    assert "  OOS: sold out\n" in ran.out
    assert "1 added" in ran.out
    assert "columns not read: 'Owner'" in ran.err
    assert not (tmp_path / "new.db").exists()


def test_standard_input_is_read_whole_and_replaces_only_a_named_source(cli, kb):
    notes = "".join(f"Widget {number} is a café.\n" for number in range(2_001)).encode("cp1252")
    command = [sys.executable, "-m", "factwise", "kb", "import", kb.path, "-"]
    subprocess.run([*command, "--encoding", "cp1252"], input=notes, check=True)
    assert browsing.page(kb, term="cafe", source="stdin").total == 2_001
    assert "--source" in cli("kb", "import", kb.path, "-", "--replace").error
