import math

import pytest

from factwise import FactwiseError, read_documents
from factwise.documents import parse_text
from factwise.retrieval import index as indexes
from factwise.retrieval.bm25 import Bm25
from factwise.retrieval.index import index_of
from factwise.retrieval.passages import evidence_text, passages_of

NOTES = {
    "fees": "# Fees\n\nInvoices are sent by the billing service.\n\nDebtors are fined €1,500.",
    "boats": "# Boats\n\nYou cannot bring:\n\n- Knives\n- Flares\n\nThe café is run by IT.",
}


def best(query, facts=()):
    return index_of(NOTES).search(query, facts, top=1)[0]


def test_scores_are_those_of_the_bm25_formula():
    texts = [["a", "b", "a"], ["b"], ["c", "c"], ["d"], ["a", "d", "d", "d"], ["e"]]
    rarity, mean = math.log((6 - 2 + 0.5) / (2 + 0.5)), 12 / 6
    expected = {
        number: rarity * count * 2.2 / (count + 1.2 * (0.25 + 0.75 * len(text) / mean))
        for number, text in enumerate(texts)
        if (count := text.count("a"))
    }
    assert Bm25((text, []) for text in texts).scores({"a": 1.0}) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("query", "word"),
    [
        ("a knife", "Knives"),
        ("1500", "fined"),
        ("CAFE", "café"),
        ("IT", "café"),
        ('flare" OR (*', "Flares"),
    ],
)
def test_a_word_is_found_in_other_forms_and_a_query_is_never_syntax(query, word):
    assert word in best(query).quote


def test_a_chain_of_facts_leads_to_a_passage_that_shares_no_word():
    facts = [
        "Wren is the new name of Tally.",
        "Tally is our billing service.",
        "Otto sells flares.",
    ]
    assert best("Wren is down").score == 0
    assert best("Wren is down", facts).quote == "Invoices are sent by the billing service."


def test_one_row_of_a_long_table_is_found_alone():
    rows = "".join(
        f"| Lock{letter} | Keeper{letter} |\n" for letter in "abcdefghijklmnopqrstuvwxyz"
    )
    (found,) = index_of(f"| Place | Owner |\n|---|---|\n{rows}").search("who owns lockq", top=1)
    assert (found.text, found.quote, found.line) == (
        "Place: Lockq; Owner: Keeperq.",
        "| Lockq | Keeperq |",
        19,
    )


def test_context_is_no_part_of_the_document():
    passage = best("flares")
    assert passage.text == "Boats. You cannot bring: Flares"
    assert passage.locate(0, len("Boats. You cannot")) is None
    assert [passage.text[own.start : own.end] for own in passage.quoted] == ["Flares"]


def test_evidence_from_several_places_says_a_shared_context_once():
    assert evidence_text([best("flares"), best("invoices"), best("knives")]) == (
        "Fees: Invoices are sent by the billing service.\nBoats. You cannot bring: Knives;\nFlares"
    )


def test_neighbours_stay_in_their_document():
    assert [own.document for own in index_of(NOTES).neighbours(best("fined"), 1, 3)] == ["fees"] * 2


def test_a_long_paragraph_is_cut_between_sentences():
    text = " ".join(f"Lock {n} was opened by Sen. Ward in May." for n in range(60))
    bodies = [passage.body for passage in passages_of(parse_text(text))]
    assert " ".join(bodies) == text
    assert all(body.endswith("in May.") and len(body) < 700 for body in bodies)


def test_only_a_changed_file_is_indexed_again(tmp_path, monkeypatch):
    indexed = []
    monkeypatch.setattr(
        indexes, "passages_of", lambda own: indexed.append(own.text) or passages_of(own)
    )
    (tmp_path / "a.md").write_text("Weirs are deep.")
    for text in ("Sluices are old.", "Sluices are new."):
        (tmp_path / "b.md").write_text(text)
        assert index_of(read_documents(tmp_path)).search("sluice")[0].quote == text
    assert indexed == ["Weirs are deep.", "Sluices are old.", "Sluices are new."]


@pytest.mark.parametrize("sources", [7, None, ["a", 7], {"a": b"bytes"}])
def test_sources_that_are_not_text_are_refused(sources):
    with pytest.raises(FactwiseError, match="must be"):
        index_of(sources)
