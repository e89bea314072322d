"""A sentence's score: logistic regression over the model's verdict and the claim's wording.

`scripts/fit_scorer.py` fits the weights.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from factwise.files.places import SHIPPED
from factwise.pipelines.checking.wording import Wording

SCORER_FILE = SHIPPED / "scorer.json"
_LEAST_PROBABILITY = 1e-3

Weights = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Scorer:
    """`wording` weighs the wording alone, and `verdict` joins that to the model's probabilities."""

    wording: Weights
    verdict: Weights

    def wording_logit(self, wording: Wording) -> float:
        return _weighed(wording.features, self.wording)

    def score(self, probabilities: Sequence[float], wording: Wording, claims: int) -> float:
        """From 0 to 1, for one of so many `claims`. `probabilities` follow `LABELS`."""
        if wording.is_altered:
            return 0.0
        features = verdict_features(probabilities, self.wording_logit(wording), wording, claims)
        return (1 + math.tanh(_weighed(features, self.verdict) / 2)) / 2


def verdict_features(
    probabilities: Sequence[float], wording_logit: float, wording: Wording, claims: int
) -> dict[str, float]:
    entailment, neutral, contradiction = (max(p, _LEAST_PROBABILITY) for p in probabilities)
    return {"entailment": math.log(entailment / (neutral + contradiction))}


@cache
def shipped_scorer() -> Scorer:
    return Scorer(**json.loads(SCORER_FILE.read_text(encoding="utf-8")))


def _weighed(features: Weights, weights: Weights) -> float:
    return weights["bias"] + sum(weights[name] * value for name, value in features.items())
