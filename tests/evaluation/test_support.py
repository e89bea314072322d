from itertools import product
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factwise.evaluation.support import Outcome, auroc, support_report

SCORES = st.lists(st.sampled_from([0, 0.2, 0.5, 1]), min_size=1, max_size=8)


@given(SCORES, SCORES)
def test_auroc_is_the_share_of_pairs_in_the_right_order(good, bad):
    wins = [(one > other) + (one == other) / 2 for one, other in product(good, bad)]
    assert auroc(good, bad) == pytest.approx(100 * fmean(wins))


def test_f1_is_for_the_unsupported():
    rows = [(False, False)] * 3 + [(False, True)] * 1 + [(True, False)] * 2 + [(True, True)] * 4
    precision, recall = 3 / 5, 3 / 4
    report = support_report([Outcome(gold, passed, 0.5) for gold, passed in rows])
    assert report["f1"] == pytest.approx(200 * precision * recall / (precision + recall))


def test_rows_of_one_kind_have_no_auroc():
    assert support_report([Outcome(True, True, 1.0)])["auroc"] is None
