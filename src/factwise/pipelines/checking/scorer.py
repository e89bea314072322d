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
# Wording closer to the source than this log-odds adds nothing: a copy with "not" is as close.
_ORDINARY_WORDING = 2.0
_LONGEST = math.log(20)

Weights = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Scorer:
    """`wording` weighs the wording alone, and `verdict` joins that to the model's probabilities."""

    wording: Weights
    verdict: Weights

    def features(self, probabilities: Sequence[float], wording: Wording) -> dict[str, float]:
        """`probabilities` are in the order of `LABELS`."""
        entailment, neutral, contradiction = (max(p, _LEAST_PROBABILITY) for p in probabilities)
        return {
            "entailment": math.log(entailment / (neutral + contradiction)),
            "contradiction": math.log(contradiction / (neutral + entailment)),
            "wording": min(_weighed(wording.features, self.wording), _ORDINARY_WORDING),
            # The model doubts a long sentence even when it is fair.
            "length": min(wording.features["terms"], _LONGEST),
        }

    def score(self, probabilities: Sequence[float], wording: Wording, *, is_alone: bool) -> float:
        if wording.is_altered:
            return 0.0
        score = 1 / (1 + math.exp(-_weighed(self.features(probabilities, wording), self.verdict)))
        # The regression excuses some doubt, which a long answer is bound to raise somewhere.
        # It excuses none in a response's only claim, and never a likely contradiction.
        entailment, neutral, contradiction = probabilities
        doubt = max(contradiction, neutral if is_alone else 0)
        return min(score, entailment) if doubt == max(probabilities) else score


@cache
def shipped_scorer() -> Scorer:
    return Scorer(**json.loads(SCORER_FILE.read_text(encoding="utf-8")))


def _weighed(features: Weights, weights: Weights) -> float:
    return weights["bias"] + sum(weights[name] * value for name, value in features.items())
