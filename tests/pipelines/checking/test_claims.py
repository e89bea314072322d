from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwise.pipelines.checking.claims import claims_of


def texts(response, question=""):
    return [claim.text for claim in claims_of(response, question)]


@pytest.mark.parametrize(
    "sentence",
    [
        "Hello!",
        "Hi Maria,",
        "Hi there, thanks for reaching out!",
        "Thank you for contacting Tandem support.",
        "Great question.",
        "Sure, I’d be happy to help with that.",
        "I'm sorry to hear that your order is late.",
        "Would you like me to start a return?",
        "Is there anything else I can help with?",
        "I don't know.",
        "I'm sorry, but I can't answer that from the documents provided.",
        "I do not have enough information to answer.",
        "I couldn't find anything about parking in the handbook.",
        "The provided context does not mention a price.",
        "Unfortunately, the policy doesn't say whether bikes are insured.",
        "Unable to answer based on given passages.",
        "Let me know if you have any other questions.",
        "If you need anything else, feel free to ask!",
        "I hope this helps!",
        "Here is a summary of the article in 50 words:",
        "## Refund options",
    ],
)
def test_what_claims_nothing(sentence):
    assert texts(sentence) == [""]


@pytest.mark.parametrize(
    ("sentence", "claim"),
    [
        ("Hello, your refund is $500.", "Your refund is $500."),
        ("Sorry, we do not ship to Peru.", "We do not ship to Peru."),
        ("I don't know the date, but refunds are instant.", "Refunds are instant."),
        ("The documents do not say; shipping is free.", "Shipping is free."),
        ("Based on the provided passages, owls hunt at night.", "Owls hunt at night."),
        ("Owls hunt at night, according to passage 2.", "Owls hunt at night."),
        ("Shipping is free, okay?", "Shipping is free."),
        ("Yes, gift cards expire.", "Gift cards expire."),
        ("## Refunds take 90 days", "Refunds take 90 days"),
        ("The fee is **$5** [1].", "The fee is $5."),
    ],
)
def test_framing_goes_and_the_claim_stays(sentence, claim):
    assert texts(sentence) == [claim]


@pytest.mark.parametrize(
    "sentence",
    [
        "The policy does not cover theft.",
        "The policy does not include dental care.",
        "We cannot deliver to PO boxes.",
        "I can't refund opened items.",
        "Thanks to the waiver you pay nothing.",
        "Thank you for your payment of $40.",
        "Let us know within 14 days.",
        "According to the mayor, the bridge is safe.",
        "Welcome packs are free.",
        'She asked, "Who pays?"',
    ],
)
def test_a_claim_that_looks_like_framing_is_kept_whole(sentence):
    assert texts(sentence) == [sentence]


@pytest.mark.parametrize(
    ("response", "last"),
    [
        ("Express shipping costs $9. It takes two days.", "Express shipping takes two days."),
        ("Gold members get towels. They can bring guests.", "Gold members can bring guests."),
        ("Ana Ruiz joined in May. She leads sales. Her desk is new.", "Ana Ruiz's desk is new."),
        ("The van costs $9 a day. It seats six.", "The van seats six."),
        ("The firm launched a phone. It costs $90.", "It costs $90."),
        ("Ana Ruiz hired Mia. She leads sales.", "She leads sales."),
        ("The form is short. It is important to sign.", "It is important to sign."),
    ],
)
def test_a_pronoun_gets_its_name_only_where_nothing_else_could_be_meant(response, last):
    assert texts(response)[-1] == last


def test_an_unresolved_pronoun_is_searched_for_with_the_sentence_before():
    assert "phone" in claims_of("The firm launched a phone. It costs $90.")[1].context


def test_an_item_is_judged_behind_its_lead_in():
    assert texts("You cannot return the following:\n\n- Gift cards\n- Food") == [
        "",
        "You cannot return: Gift cards",
        "You cannot return: Food",
    ]
    assert texts("Here are the steps:\n1. Open the app.\n2. Tap Pay.") == [
        "",
        "Open the app.",
        "Tap Pay.",
    ]
    assert "cannot" in texts("Here are the things you cannot return:\n- Food")[1]
    assert "instant" in texts("Refunds are instant if you follow these steps:\n1. Call us.")[1]


def test_a_row_is_judged_with_its_column_names():
    assert texts("| Plan | Price |\n|---|---|\n| Pro | $9 |") == ["Plan: Pro; Price: $9."]


def test_a_short_answer_is_judged_with_its_question():
    assert texts("No.", "can I smoke") == ["can I smoke? No."]
    assert texts("Sure! Two days. Post is free.", "How long?")[1:] == [
        "How long? Two days.",
        "Post is free.",
    ]
    assert texts("Are dogs allowed? Yes.") == ["", "Are dogs allowed? Yes."]
    assert not claims_of("Yes.")[0].checkable


def test_a_citation_after_a_full_stop_is_no_sentence():
    assert texts("Owls hunt. [1] Larks sing (Lee et al., 2020). [2]\n\nSources:\n[1] owls.md") == [
        "Owls hunt.",
        "Larks sing.",
        "",
        "",
    ]
    assert texts("Sources:\n- Oranges") == ["", "Oranges"]


PIECES = ["Owls hunt.", "It is 5.", "Hi!", "[1]", "**Fee**:", "\n- ", "\n\n", "\n# ", "é?", "&amp;"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_sentences_stand_in_order_and_none_is_lost(response):
    spans = [claim.span for claim in claims_of(response)]
    assert all(one.end <= other.start for one, other in pairwise(spans))
    assert sum(response[own.start : own.end].count("Owls") for own in spans) == response.count(
        "Owls"
    )
