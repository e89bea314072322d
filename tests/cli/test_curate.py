"""`kb suggest` and `kb review` as a user runs them."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("leave.md").write_text("Take paid time off (PTO).\n\nOur \x1b[2J QBR, the QBR, a QBR.")


def test_from_documents_to_a_knowledge_base(cli):
    first = cli("kb", "suggest", "team.db", ".")
    assert "PTO stands for paid time off\t[leave.md:1]" in first.out
    assert "QBR (3)" in first.out
    assert not Path("team.db").exists()
    # The first file may have been edited, and it now lies among the documents.
    (second,) = cli("kb", "suggest", "team.db", ".", "--json").records
    assert second["file"] == "suggestions-2.csv"
    assert [own["evidence"]["document"] for own in second["facts"]] == ["leave.md"]
    assert cli("kb", "import", "team.db", "suggestions.csv").status == 0
    (third,) = cli("kb", "suggest", "team.db", ".", "--json").records
    assert (third["facts"], third["known"], third["file"]) == ([], 1, None)


def test_a_review_lists_ids_and_sources(cli):
    cli("kb", "add", "team.db", "PTO: paid time off", "PTO: power take-off", "PTO = paid time off")
    assert cli("kb", "review", "team.db").out.splitlines() == [
        "repeat",
        "  1\tPTO: paid time off\t[user]",
        "  3\tPTO = paid time off\t[user]",
        "several senses: PTO",
        "  1\tPTO: paid time off\t[user]",
        "  2\tPTO: power take-off\t[user]",
        "facts: 3; contradictions: 0; repeats: 1; terms with several senses: 1",
    ]
    cli("kb", "add", "team.db", "Tea is free.", "Tea is not free.")
    done = cli("kb", "review", "team.db", "--max-pairs", "0", "--json")
    assert (done.records[0]["unjudged"], len(done.records[0]["findings"])) == (1, 2)
    assert "--max-pairs 1 reads them all" in done.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["suggest", "team.db", "missing"], "missing"),
        (["suggest", "leave.md", "."], "leave.md"),
        (["suggest", "team.db", "leave.md", "--out", "out.txt"], "must end in .csv"),
        (["suggest", "team.db", "terms.csv", "--out", "terms.csv"], "also read"),
        (["review", "team.db"], "team.db"),
        (["review", "team.db", "--model", "qa"], "qa"),
    ],
)
def test_a_fault_is_one_line(cli, arguments, cause):
    assert cause in cli("kb", *arguments).error
