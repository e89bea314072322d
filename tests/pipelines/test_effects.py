"""Effects of facts that stand in for each other."""

import numpy as np
import pytest

from factwise import Entailer
from factwise.retrieval.finder import FactFinder
from support import tiny_lite

WORDINGS = ["Hermes is the billing service.", "We call our billing service Hermes."]
IDLE = "Hermes logs to the billing service."


def test_each_wording_shows_the_groups_effect_and_an_idle_twin_none(monkeypatch):
    def predict(inputs):
        """Sure of entailment if it reads either wording."""
        return [np.array([9.0 * any(w in one.user for w in WORDINGS), 0, 0]) for one in inputs]

    model = tiny_lite()
    monkeypatch.setattr(model, "predict", predict)
    verdict = Entailer(model, FactFinder()).predict(
        "Hermes crashed.", "The billing service crashed.", facts=[*WORDINGS, IDLE], explain=True
    )
    assert [fact.effect for fact in verdict.facts] == pytest.approx([2 / 3, 2 / 3, 0], abs=0.01)
