"""The trained models, on the faults that users of similar tools hit."""

from collections import Counter
from statistics import fmean

import pytest

from factwise.evaluation.metrics import score_of
from factwise.evaluation.readers.examples import labelled_examples
from factwise.files.places import SHIPPED
from factwise.pipelines.runs import results

FILLER = "The committee met again and discussed the weather in the northern valleys. "
SOUP = "Chop two onions and fry them in butter. Add the stock and simmer. Season with pepper."
FERRY = "The ferry leaves at 9:15 from the north pier."


@pytest.fixture(params=["qa", "qa-lite"])
def answerer(request, shipped):
    return shipped(request.param)


def test_shipped_files_stay_under_70_mb():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file()) < 70e6


@pytest.mark.parametrize("name", ["nli", "nli-lite"])
@pytest.mark.parametrize(
    ("fact", "label"),
    [
        ("Zorble is another name for hat.", "entailment"),
        ("A zorble is a hat.", "entailment"),
        ("A hat is a kind of zorble.", "neutral"),
        ("A zorble is not a hat.", "contradiction"),
    ],
)
def test_one_stored_fact_decides_the_verdict(shipped, kb, name, fact, label):
    stored = kb.add(fact)
    verdict = shipped(name, kb=kb).predict("A man is wearing a zorble.", "A man is wearing a hat.")
    assert (verdict.label, verdict.facts[0]) == (label, stored)


def test_a_fact_overrides_a_belief_and_explains_the_verdict(shipped):
    pair, entailer = ("The door is open.", "The door is closed."), shipped("nli")
    facts = ["A wug is a bird.", "Here, closed means open.", "Doors are made of wood."]
    verdict = entailer.predict(*pair, facts=facts, explain=True)
    assert (entailer.predict(*pair).label, verdict.label) == ("contradiction", "entailment")
    assert [fact.effect > 0.5 for fact in verdict.facts] == [False, True, False]


def test_a_definitions_meaning_reaches_the_text(shipped):
    pair, entailer = (
        ("A zorp sleeps on the mat.", "A cat sleeps on the mat."),
        shipped("nli-xsmall"),
    )
    verdicts = [
        entailer.predict(*pair, facts=[f"A zorp is a {own}."]) for own in ("kitten", "puppy")
    ]
    assert [verdict.label for verdict in verdicts] == ["entailment", "contradiction"]


@pytest.mark.parametrize(
    ("name", "premise", "claim"),
    [
        ("symp.obo", "The patient has epistaxis.", "The patient has a nose symptom."),
        ("physh_skos_compat.ttl", "We study skyrmions.", "We study a magnetic texture."),
    ],
)
def test_a_fact_from_a_real_ontology_changes_a_verdict(shipped, kb, data, name, premise, claim):
    entailer = shipped("nli", kb=kb)
    assert entailer.predict(premise, claim).label != "entailment"
    assert (
        kb.import_file(data / "kb/domain" / name, broader_is_kind=name.endswith("ttl")).added
        > 1_000
    )
    verdict = entailer.predict(premise, claim)
    assert (verdict.label, verdict.facts[0].source) == ("entailment", name)


@pytest.mark.parametrize(
    ("claim", "label"),
    [("A boat departs from a pier.", "entailment"), ("The ferry leaves at noon.", "contradiction")],
)
def test_a_claim_against_a_document_gives_its_evidence(shipped, claim, label):
    document = f"{FILLER * 30}{FERRY} {FILLER * 5}"
    verdict = shipped("nli").predict(document, claim)
    evidence = document[verdict.evidence.start : verdict.evidence.end]
    assert verdict.label == label
    assert FERRY in evidence
    assert len(evidence) <= len(FERRY + FILLER)


def test_an_answer_in_the_last_line_of_5000_words_is_found(answerer):
    assert "9:15" in answerer.predict("When does the ferry leave?", FILLER * 420 + FERRY).answer


def test_one_ranking_spans_three_documents(answerer):
    documents = {"soup.txt": SOUP, "ferry.txt": FERRY, "minutes.txt": FILLER}
    answers = answerer.rank("When does the ferry leave?", documents, top=5)
    assert (answers[0].document, len(answers)) == ("ferry.txt", 5)
    assert all(documents[a.document][a.start : a.end] == a.answer for a in answers)


def test_a_text_without_the_answer_scores_low(answerer):
    wrong, right = (
        answerer.predict("When does the ferry leave?", text).score for text in (SOUP, FERRY)
    )
    assert wrong < 0.1 < right


def test_offsets_hold_after_an_emoji(answerer):
    context = "İpek 🙂  lives in Köln"
    answer = answerer.predict("Where does İpek live?", context)
    assert context[answer.start : answer.end] == answer.answer == "Köln"


def test_a_fact_steers_an_answer(shipped):
    context = "The dog sleeps in the barn. The cat sleeps in the kitchen."
    answers = [
        shipped("qa").predict(
            "Where does the zorp sleep?", context, facts=[f"Zorp means {animal}."]
        )
        for animal in ("dog", "cat")
    ]
    assert [answer.answer.split()[-1] for answer in answers] == ["barn", "kitchen"]


@pytest.mark.parametrize(
    ("name", "path", "floor"),
    [
        ("nli-lite", "nli/snli/dev.jsonl.gz", 76),
        ("qa-lite", "qa/squad/dev.json.gz", 66),
        ("nli", "nli/snli/dev.jsonl.gz", 85),
    ],
)
def test_accuracy_on_a_sample_of_real_data(shipped, data, name, path, floor):
    sample = labelled_examples(data / path, Counter(), print)[::40]
    assert fmean(score_of(*scored) for scored in results(shipped(name), sample)) > floor
