"""The default model, on the ways in which real documents and answers mislead a checker."""

import json
from pathlib import Path

import pytest

from factwise import Checker
from factwise.pipelines.runs import parts_of

POLICY = (Path(__file__).parents[2] / "examples/policy.md").read_text()
FILLER = " ".join(f"Locker {n} stands beside door {n + 50}." for n in range(20))
TABLE = "| Ship | Captain | Crew |\n|---|---|---|\n" + "".join(
    f"| {ship} | {captain} | {10 + n} |\n"
    for n, (ship, captain) in enumerate(
        zip(
            ["Avocet", "Bittern", "Curlew", "Dunlin", "Egret", "Fulmar"] * 5,
            ["Abara", "Bello", "Costa", "Diallo", "Eriksen", "Fofana"] * 5,
            strict=True,
        )
    )
)
STORY = "The kiln cracked on Monday. A potter came at four. He patched the wall."


@pytest.fixture
def checker(shipped):
    return Checker(*parts_of(shipped("nli")))


def buried(text):
    return f"{FILLER}\n\n{text}\n\n{FILLER}"


@pytest.mark.parametrize(
    ("premise", "claim", "labels"),
    [
        (buried(POLICY), "The waiver covers damage from racing.", ["contradiction"]),
        (buried("We pay for parking on client visits."), "We pay for conferences.", ["neutral"]),
        (buried("May guests use the pool? No."), "Guests may use the pool.", ["contradiction"]),
        (buried("Nothing shows that Gov. Amis hid the report."), "Amis hid the report.", None),
        (buried("The court did not find that\n\nOrrin Ltd dumped oil."), "Orrin dumped oil.", None),
        (buried(STORY), STORY, ["entailment"]),
        (buried(STORY), STORY.replace("four", "nine"), ["contradiction"]),
        (STORY, "The kiln cracked on Monday [3].", ["entailment"]),
        (STORY, "The kiln cracked (Hale and Ito, 2021).", ["entailment"]),
        (STORY, "The kiln cracked ([log](https://example.org/log)).", ["entailment"]),
        (TABLE, "Costa is the captain of the Curlew.", ["entailment"]),
        (TABLE, "Bello is the captain of the Egret.", None),
        (
            f"The key is {'x7Qp2' * 200}. Dana waters the ferns in May.",
            "Dana waters the ferns.",
            ["entailment"],
        ),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_entail_and_check_agree_on_a_document(shipped, checker, premise, claim, labels):
    assert shipped("nli").predict(premise, claim).label in (labels or ["neutral", "contradiction"])
    assert checker.check(claim, premise).supported == (labels == ["entailment"])


def test_a_term_that_a_line_end_cuts_keeps_its_fact(shipped, kb):
    kb.add("Tolbrook is the payroll system.")
    verdict = shipped("nli", kb=kb).predict("At noon Tol-\nbrook went down.", "Payroll went down.")
    assert [fact.text for fact in verdict.facts] == ["Tolbrook is the payroll system."]


@pytest.mark.parametrize(
    ("response", "question", "failing"),
    [
        ("Electric bikes cost $42 a day. You get a helmet and a lock.", None, []),
        ("The cargo bike costs $35 a day. It needs a $50 deposit.", None, [1]),
        ("The waiver is $6 a day. We also give students 10% off.", None, [1]),
        ("The waiver won't cover:\n- Lost keys\n- Racing damage", None, []),
        ("The waiver covers:\n- Lost keys", None, [1]),
        ("No.", "Does the waiver cover lost keys?", []),
        ("Yes.", "Does the waiver cover lost keys?", [0]),
    ],
)
def test_the_bad_sentence_is_named(checker, response, question, failing):
    report = checker.check(response, POLICY, question=question)
    assert [n for n, sentence in enumerate(report.sentences) if not sentence.supported] == failing


def test_a_stored_name_finds_its_evidence_and_is_read(shipped, checker, kb):
    claim = "Safeguard is $6 a day."
    kb.add("Safeguard is our name for the damage waiver.")
    (sentence,) = Checker(*parts_of(shipped("nli", kb=kb))).check(claim, buried(POLICY)).sentences
    assert (sentence.label, len(sentence.facts)) == ("entailment", 1)
    assert "waiver" in sentence.evidence[0].text
    assert not checker.check(claim, buried(POLICY)).supported


def test_a_record_is_a_source(checker):
    record = json.dumps({"name": "Pine Lodge", "city": "Tromsø", "pool": False, "rooms": 12})
    report = checker.check("Pine Lodge has 12 rooms. It has a pool.", record)
    assert [sentence.supported for sentence in report.sentences] == [True, False]
