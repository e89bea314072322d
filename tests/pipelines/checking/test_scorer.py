import pytest

from factwise.pipelines.checking.evidence import gather
from factwise.pipelines.checking.scorer import shipped_scorer
from factwise.pipelines.checking.wording import wording_of
from factwise.retrieval.index import index_of

SOURCE = "The night ferry leaves the north pier and carries cars, bikes, dogs and foot passengers."


def score(probabilities, claim=SOURCE, *, is_alone=False):
    wording = wording_of(claim, gather(index_of(SOURCE), claim), [])
    return shipped_scorer().score(probabilities, wording, is_alone=is_alone)


def test_some_doubt_is_excused_only_among_several_claims():
    doubtful = [0.35, 0.6, 0.05]
    assert score(doubtful, is_alone=True) < 0.5 < score(doubtful)


@pytest.mark.parametrize("probabilities", [[0.45, 0.05, 0.5], [0.005, 0.99, 0.005]])
def test_close_wording_does_not_outweigh_the_model(probabilities):
    assert score(probabilities) < 0.5


def test_a_new_number_lowers_the_score():
    sure = [0.9, 0.08, 0.02]
    assert score(sure, f"{SOURCE[:-1]} for $12.") < score(sure, f"{SOURCE[:-1]} for people.")
