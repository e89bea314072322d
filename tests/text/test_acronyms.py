import pytest

from factwise.text.acronyms import with_senses_joined


def test_rival_expansions_become_one_open_statement():
    facts = ["CS: customer support", "The desk opens at 9.", "CS stands for Computer Science."]
    joined = "CS is sometimes customer support and sometimes computer science."
    assert with_senses_joined(facts) == [joined, facts[1]]


@pytest.mark.parametrize(
    "other", ["SLA = Service level agreements.", "SLA: 4 hours", "SLA: renewed yearly", "SLO: set"]
)
def test_a_second_wording_or_a_further_fact_is_no_rival(other):
    facts = ["SLA: service level agreement", other]
    assert with_senses_joined(facts) == facts
