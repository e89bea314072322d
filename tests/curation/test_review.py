"""Which pairs reach the model, what wording alone decides, and the shipped model's findings."""

from itertools import islice, product
from random import Random

import pytest

from benchmarks.common import write_records
from benchmarks.curating import service_notes
from factwise import FactwiseError, KnowledgeBase
from factwise.curation.judge import Judge, Shares
from factwise.curation.review import review
from factwise.knowledge.browsing import dismiss

NEUTRAL, CONTRADICTION, ENTAILMENT = Shares(0, 1, 0), Shares(0, 0, 1), Shares(1, 0, 0)


@pytest.fixture
def base(tmp_path):
    def holding(*facts):
        """A fact is a sentence, or a triple with bars between its parts."""
        names = ("subject", "relation", "object")
        rows = [
            dict(zip(names, fact.split("|"), strict=True)) if "|" in fact else {"text": fact}
            for fact in facts
        ]
        kb.import_file(write_records(tmp_path / "facts.jsonl", rows))
        return kb

    with KnowledgeBase(tmp_path / "team.db") as kb:
        yield holding


def always(shares):
    return lambda pairs: [shares] * len(pairs)


def listed(result):
    return [(own.kind, [fact.id for fact in own.facts]) for own in result.findings]


def inventory(services):
    return [entry.text for entry in islice(service_notes(Random(0)), 6 * services)]


@pytest.mark.parametrize(
    ("facts", "kind"),
    [
        (["The wiki is read-only.", "wiki is read only"], "repeat"),
        (
            ["PTO: paid time off", "PTO stands for Paid Time Off.", "PTO|Synonym|paid time off"],
            "repeat",
        ),
        (["hot|Antonym|cold", "cold|Antonym|hot"], "repeat"),
        (["hot|Antonym|cold", "cold|Synonym|hot"], "contradiction"),
        (["hen|CapableOf|fly", "hen|NotCapableOf|fly"], "contradiction"),
        (["ache|IsA|pain", "pain|IsA|ache"], "contradiction"),
        (["PTO means paid time off", "PTO: power take-off"], "senses"),
        (["Vitamin A is in liver.", "Vitamin C is in liver."], None),
        (["The freezer is at -4.", "The freezer is at 4."], None),
        (["PTO means paid time off", "PTO: days that you may spend away"], None),
        (["cat|CapableOf|chase dog", "chase dog|NotCapableOf|cat"], None),
    ],
)
def test_what_wording_alone_decides(base, facts, kind):
    expected = [(kind, list(range(1, len(facts) + 1)))] if kind else []
    assert listed(review(base(*facts), always(NEUTRAL))) == expected


@pytest.mark.parametrize(
    "facts",
    [
        ("Refunds are issued within 14 days.", "Customers wait a month for a refund."),
        ("Hermes is owned by Ana.", "Bo owns Hermes."),
        ("Ana Ruiz owns Hermes.", "Bo Chen owns Hermes."),
        ("We ship to Peru.", "We do not ship to Peru."),
        ("Note: the lift is open.", "The lift is shut."),
        ("poodle|IsA|dog", "No poodle is a dog."),
        ("ice|HasProperty|cold", "ice|HasProperty|hot"),
        ("hot|Antonym|cold", "hot means cold"),
        ("PTO means paid time off", "PTO: time off without pay"),
        ("Veloria|capital|Astrel", "Veloria|capital|Brennick"),
        ("Retention: logs are kept for a year", "Retention: logs are never kept"),
    ],
)
def test_a_pair_on_one_subject_is_left_to_the_model(base, facts):
    kb = base(*facts)
    assert listed(review(kb, always(CONTRADICTION))) == [("contradiction", [1, 2])]
    assert listed(review(kb, always(NEUTRAL))) == []


@pytest.mark.parametrize(
    "facts",
    [
        ("The lift is open.", "Invoices are never late."),
        ("Room 7 seats four people.", "Room 8 seats ten people."),
        ("The north gate opens at 6.", "The south gate opens at 8."),
        ("Hermes listens on port 80.", "Vorbex listens on port 81."),
        ("mule|IsA|animal", "mule|IsA|hybrid"),
        ("acute pain: pain that is brief", "chronic pain: pain that lasts"),
        tuple(f"Hermes sends mail to {name}." for name in ("Ana", "Bo", "Cy", "Di")),
    ],
)
def test_other_pairs_never_reach_it(base, facts):
    result = review(base(*facts), always(CONTRADICTION))
    assert (result.findings, result.judged) == ([], 0)


def test_an_inventory_shows_which_statements_take_one_value(base):
    notes = inventory(120)
    name = notes[0].split()[0]
    kb = base(*notes, f"The legal team owns {name}.")
    result = review(kb, always(Shares(0, 0.85, 0.15)))
    assert listed(result) == [("contradiction", [1, len(kb)])]
    assert result.judged < 10


def test_the_pairs_of_a_crowded_term_grow_with_the_facts(base):
    def pairs(count):
        verbs = islice(map("".join, product("bdfgklmnpr", repeat=3)), count)
        kb = base(*(f"Hermes can zo{verb} the old queue." for verb in verbs))
        return review(kb, always(NEUTRAL), max_pairs=0).unjudged

    few, many = pairs(100), pairs(400)
    assert 0 < few < many < 6 * few


def test_repeats_and_senses_come_as_groups(base):
    kb = base("Staff get a laptop.", "Staff receive a laptop.", "Staff are given a laptop.")
    assert listed(review(kb, always(ENTAILMENT))) == [("repeat", [1, 2, 3])]
    kb = base("Mercury: a planet", "Mercury: our payments gateway", "mercury: a liquid metal")
    (finding,) = review(kb, always(NEUTRAL)).findings
    assert (finding.kind, finding.term, len(finding.facts)) == ("senses", "Mercury", 3)


def test_hidden_facts_and_dismissed_findings_are_left_out(base):
    kb = base("The lift is open.", "The lift is shut.", "Tea is free.", "Tea is not free.")
    kb.hide("the lift is shut")
    (finding,) = review(kb, always(CONTRADICTION)).findings
    dismiss(kb, finding.key)
    assert review(kb, always(CONTRADICTION)).findings == []
    kb.edit(4, "Tea is never free.")
    assert listed(review(kb, always(CONTRADICTION))) == [("contradiction", [3, 4])]


def test_pairs_past_the_limit_are_counted(base):
    kb = base("The lift is open.", "The lift is shut.", "Tea is free.", "Tea is not free.")
    result = review(kb, always(CONTRADICTION), max_pairs=1)
    assert (len(result.findings), result.judged, result.unjudged) == (1, 1, 1)
    with pytest.raises(FactwiseError, match="0 or more"):
        kb.review(max_pairs=-1)


def test_the_model_is_not_loaded_without_a_pair(base):
    assert review(base("Tea is free."), Judge(pytest.fail)).facts == 1


def test_the_shipped_model(base, shipped):
    kb = base(
        "Refunds are issued within 14 days.",
        "Refunds take a month and a half.",
        "Parking is free.",
        "You must pay for parking.",
        "Hermes is written in Go.",
        "Hermes is fast.",
        "Every visitor must wear a badge.",
        "All visitors have to wear a badge.",
    )
    found = sorted(listed(kb.review(model=shipped("nli"))))
    assert found == [("contradiction", [1, 2]), ("contradiction", [3, 4]), ("repeat", [7, 8])]
