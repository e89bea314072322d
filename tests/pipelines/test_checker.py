"""What holds for any model. The tiny one here has random weights."""

import json
from itertools import count, islice

import pytest

from factwise import Checker, FactwiseError, Report, read_documents
from factwise.pipelines.checker import slices
from factwise.pipelines.inputs import checked_response
from factwise.types import as_json

SOURCE = "# Pets\n\nA cat sleeps here.\n\nThe dog eats at 6 pm.\n"
RESPONSE = "Hello! A cat sleeps here. A dog **runs** [1].\n\n- The dog eats at 7 pm."


@pytest.fixture(scope="module")
def checker(tiny_folders):
    return Checker.load(tiny_folders["nli"])


def test_offsets_index_the_response_and_the_source_as_given(checker):
    report = checker.check(RESPONSE, SOURCE, threshold=0)
    assert [s.text for s in report.sentences] == [
        RESPONSE[s.start : s.end] for s in report.sentences
    ]
    greeting, copied, _, changed = report.sentences
    assert (greeting.label, greeting.evidence) == ("no_claim", [])
    (evidence,) = copied.evidence
    assert (evidence.text, evidence.line, evidence.page) == ("A cat sleeps here.", 3, None)
    assert SOURCE[evidence.start : evidence.end] == evidence.text
    assert changed.label != "entailment"
    assert (report.supported, report.score) == (False, 0)


def test_the_json_has_the_names_of_the_attributes(checker):
    record = json.loads(json.dumps(as_json(checker.check("A dog eats.", {"a.md": SOURCE}))))
    assert list(record) == ["supported", "score", "sentences"]
    (sentence,) = record["sentences"]
    assert list(sentence) == ["text", "start", "end", "label", "score", "evidence", "facts"]
    assert {"document", "start", "end", "text", "page"} <= sentence["evidence"][0].keys()


def test_every_form_of_sources_gives_the_same_score(checker, tmp_path):
    (tmp_path / "a.md").write_text(SOURCE)
    forms = [SOURCE, [SOURCE], {"b": SOURCE}, read_documents(tmp_path)]
    reports = [checker.check("A dog eats.", form) for form in forms]
    assert len({report.score for report in reports}) == 1
    assert [r.sentences[0].evidence[0].document for r in reports] == [None, "0", "b", "a.md"]


def test_the_threshold_moves_the_verdict_and_not_the_score(checker):
    score = checker.check("A dog eats.", SOURCE).score
    low, high = (checker.check("A dog eats.", SOURCE, threshold=t) for t in (score, score + 1e-9))
    assert (low.supported, high.supported, low.score, high.score) == (True, False, score, score)


@pytest.mark.parametrize(
    ("response", "source"),
    [
        ("Der Hund frisst um 18 Uhr.", SOURCE),
        ("Der Hund frisst um 18 Uhr.", "Der Hund frisst um 18 Uhr."),
        ("The dog eats.", "Le chien ne mange pas avec les enfants."),
        ("```\nrm -r cats\n```", SOURCE),
        ("Yes.", SOURCE),
        ("<!-- -->", SOURCE),
        ("cat and " * 2_000, SOURCE),
    ],
    ids=lambda text: text[:12],
)
def test_what_cannot_be_judged_never_passes(checker, response, source):
    report = checker.check(response, source, threshold=0)
    assert [sentence.label for sentence in report.sentences] == ["not_checked"]
    assert (report.supported, report.score) == (False, 0)


def test_a_refusal_is_supported_as_it_claims_nothing(checker):
    report = checker.check("Sorry, I don't know.", SOURCE)
    assert (report.supported, report.score) == (True, 1)


def test_facts_are_listed_and_their_effects_are_differences_in_score(checker):
    fact = "A dog is a cat."
    told = checker.check("A dog sleeps.", SOURCE, facts=[fact], explain=True).sentences[0]
    (read,) = (own for own in told.facts if own.text == fact)
    assert read.effect == pytest.approx(told.score - checker.check("A dog sleeps.", SOURCE).score)


def test_many_rows_are_checked_lazily_in_order_and_as_one_by_one(checker):
    rows = ({"response": "A dog eats. " * (1 + n % 3), "sources": SOURCE} for n in count())
    reports = list(islice(checker.check_many(rows), 5))
    assert [len(report.sentences) for report in reports] == [1, 2, 3, 1, 2]
    assert reports[1].score == pytest.approx(
        checker.check("A dog eats. " * 2, SOURCE).score, abs=1e-4
    )


def test_slices_add_up_to_the_report(checker):
    parts = list(slices(checker, checked_response(RESPONSE, SOURCE), 3))
    assert list(map(len, parts)) == [3, 1]
    whole = Report.of(sentence for part in parts for sentence in part)
    assert [s.label for s in whole.sentences] == [
        s.label for s in checker.check(RESPONSE, SOURCE).sentences
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"response": " ", "sources": SOURCE}, "response is empty"),
        ({"response": "A cat."}, "sources are missing"),
        ({"response": "A cat.", "sources": []}, "sources are empty"),
        ({"response": "Hello!", "sources": [" "]}, "sources are empty"),
        ({"response": "A cat.", "sources": [5]}, "must be text"),
        ({"response": "A cat.", "sources": SOURCE, "threshold": 50}, "from 0 to 1"),
        ({"response": "A cat.", "sources": SOURCE, "threshold": float("nan")}, "from 0 to 1"),
        ({"response": "A cat.", "sources": SOURCE, "question": 5}, "question must be text"),
        ({"response": "a " * 500_001, "sources": SOURCE}, "limit is 1,000,000"),
    ],
)
def test_a_bad_row_is_named_after_the_rows_before_it(checker, row, message):
    reports = checker.check_many([("A cat sleeps here.", SOURCE), row])
    assert next(reports).supported
    with pytest.raises(FactwiseError, match=f"row 2: .*{message}"):
        next(reports)
