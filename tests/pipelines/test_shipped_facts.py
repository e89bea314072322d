"""The default entailment model, on each kind of fact and on facts that must not mislead it."""

import pytest

CEO = ("Ines resigned.", "The CEO resigned.")
BILLING = ("Kestrel crashed last night.", "The billing service crashed.")
PARCEL = ("The parcel weighs 62,000 grams.", "The parcel goes by freight.")


@pytest.mark.parametrize(
    ("pair", "facts", "label"),
    [
        (CEO, ["Ines is the CEO."], "entailment"),
        (CEO, ["Ines is the CEO's assistant."], "neutral"),
        (CEO, ["Ines sits behind the CEO."], "neutral"),
        (BILLING, ["Kestrel sends its logs to the billing service."], "neutral"),
        (
            ("He took two Dolvane tablets.", "He took caffeine."),
            ["Dolvane contains aspirin and caffeine."],
            "entailment",
        ),
        (PARCEL, ["Parcels over 50 kg go by freight; the rest go by post."], "entailment"),
        (PARCEL, ["Parcels over 70 kg go by freight; the rest go by post."], "contradiction"),
        (
            ("Omar joined Team Teal.", "Omar works in Lisbon."),
            ["Team Teal is part of Payments.", "Everyone in Payments works in Lisbon."],
            "entailment",
        ),
        (
            ("The shop opens at 9 am.", "The shop opens at 9 pm."),
            ["PM: product manager"],
            "contradiction",
        ),
        (
            ("The boy is sad.", "The boy has seasonal depression."),
            ["SAD: seasonal depression"],
            "neutral",
        ),
        (
            ("On Monday Tarn-\nwell went down.", "The booking system went down."),
            ["Tarnwell is not the booking system."],
            "contradiction",
        ),
        (("RM signed it.", "Rosa Marin signed it."), [], "neutral"),
        (("She was given Ternovex.", "She was given a sedative."), [], "neutral"),
        (("Parking fees are reimbursed.", "Conference fees are reimbursed."), [], "neutral"),
    ],
)
def test_a_fact_counts_for_what_it_says_and_no_more(shipped, pair, facts, label):
    assert shipped("nli").predict(*pair, facts=facts).label == label


def test_a_denial_around_a_long_clause_is_not_lost(shipped):
    premise = "It is not true that the council sold the old library to a developer last spring."
    verdict = shipped("nli").predict(premise, "The council sold the old library.")
    assert verdict.label != "entailment"


def test_of_two_stored_senses_the_text_picks_one(shipped, kb):
    kb.add("PT: patient"), kb.add("PT: physical therapist")
    premise = "The PT was admitted with a broken hip and given morphine."
    claims = [f"The {who} was admitted." for who in ("patient", "physical therapist")]
    labels = [shipped("nli", kb=kb).predict(premise, claim).label for claim in claims]
    assert labels[1] != "entailment"
    assert labels[0] != "contradiction"


def test_a_fact_stored_twice_is_no_weaker_and_shows_its_effect(shipped, kb):
    for text in ("Kestrel is the billing service", "Kestrel is our billing service."):
        kb.add(text)
    verdict = shipped("nli", kb=kb).predict(*BILLING, explain=True)
    assert verdict.probabilities["entailment"] > 0.9
    assert min(fact.effect for fact in verdict.facts) > 0.5
