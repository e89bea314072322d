import json

import pytest

from factwise.pipelines.checking.evidence import gather
from factwise.pipelines.checking.wording import is_copied, wording_of
from factwise.retrieval.index import index_of

SOURCE = """Returns are taken within 30 days of delivery. The warranty runs for 12 months.
The lease was signed by Anna Berg on 3 March 2021. Chat opens at 9 am on weekdays.
Orders of $50 or more ship free. We ship to the United States and Canada. Use Form HR-17 to apply.
"""
RECORD = json.dumps(
    {
        "name": "Pine Lodge",
        "hours": {"Monday": "9:0-17:30"},
        "WiFi": "no",
        "TakeOut": True,
        "Music": None,
    }
)


def wording(claim, source=SOURCE, told=()):
    return wording_of(claim, gather(index_of(source), claim), told)


@pytest.mark.parametrize(
    "claim",
    [
        "Returns are taken within 45 days of delivery.",
        "Returns are taken within 30 weeks of delivery.",
        "Returns are taken within twenty days of delivery.",
        "The lease was signed by Anna Holm on 3 March 2021.",
        "The lease was signed by Anna Berg on 3 May 2021.",
        "The lease was signed by Anna Berg on 3 March 2022.",
        "Anna Canada put her name to the lease.",
        "Chat opens at 9 pm on weekdays.",
        "We ship to the United States and Mexico.",
        "Use Form HR-71 to apply.",
    ],
)
def test_a_changed_number_date_or_name_is_noticed(claim):
    assert wording(claim).is_altered


@pytest.mark.parametrize(
    "claim",
    [
        "Returns are taken within thirty days of delivery.",
        "The warranty runs for one year.",
        "The lease was signed by Anna Berg on March 3, 2021.",
        "The lease was signed on 3 March.",
        "Chat opens at 9:00 on weekdays.",
        "Orders of $80 ship free.",
        "A return after 45 days is too late.",
        "We ship to the US and Canada.",
    ],
)
def test_the_same_in_other_words_or_an_instance_of_a_rule_is_left_to_the_model(claim):
    assert not wording(claim).is_altered


def test_a_name_that_a_fact_explains_is_not_new():
    claim = "The lease was signed by Kestrel on 3 March 2021."
    assert wording(claim).is_altered
    assert not wording(claim, told=["Kestrel is Anna Berg."]).is_altered


@pytest.mark.parametrize(
    ("claim", "raised"),
    [
        ("Pine Lodge has free Wi-Fi.", {"asserts_a_no"}),
        ("Pine Lodge has no Wi-Fi, but offers takeout.", set()),
        ("Takeout is not offered.", {"denies_a_yes"}),
        ("The lodge has live music.", {"names_an_unknown"}),
        ("It is open from 9 AM to 5:30 PM on Monday.", set()),
        ("It is open from 9 AM to 6 PM on Monday.", {"new_quantity"}),
    ],
)
def test_a_claim_is_compared_with_the_fields_of_a_record(claim, raised):
    features = wording(claim, RECORD).features
    flags = ("asserts_a_no", "denies_a_yes", "names_an_unknown", "new_quantity")
    assert {name for name in flags if features[name]} == raised


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Doors open at six. Dogs are allowed. Tea is free.", True),
        ("It is untrue that Dogs are allowed.", False),
        ("These are myths:\n\n- Dogs are allowed.", False),
        ("Dogs are allowed. But only guide dogs.", False),
        ("Dogs are allowed. That is not true any more.", False),
    ],
)
def test_a_copy_counts_only_where_nothing_limits_it(source, expected):
    claim = "Dogs are allowed."
    assert is_copied(claim, gather(index_of(source), claim)) == expected
