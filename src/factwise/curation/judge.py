"""An entailment model's verdicts on pairs of facts."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from factwise.pipelines.predictor import pipeline_of
from factwise.runtime.logits import softmax
from factwise.runtime.model import Model, ModelInput
from factwise.text.tokens import tokenize

if TYPE_CHECKING:
    from factwise.pipelines.entailer import Entailer

_MOST_TOKENS = 120
_MOST_REMEMBERED = 200_000


class Shares(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float


class Judge:
    """The model is loaded for the first pair. It reads the two facts, and no others."""

    def __init__(self, load: Callable[[], "Entailer"]) -> None:
        self._load = load
        self._verdicts: dict[tuple[str, str], Shares] = {}

    def __call__(self, pairs: Sequence[tuple[str, str]]) -> list[Shares]:
        """Of each second text, given the first."""
        found = {pair: own for pair in pairs if (own := self._verdicts.get(pair))}
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in found]:
            logits = self._model.predict([_input(*pair) for pair in new])
            shares = softmax(np.stack(logits)).tolist()  # [pairs, 3]
            found |= {pair: Shares(*own) for pair, own in zip(new, shares, strict=True)}
            if len(self._verdicts) < _MOST_REMEMBERED:
                self._verdicts |= found
        return [found[pair] for pair in pairs]

    @cached_property
    def _model(self) -> Model:
        return pipeline_of(self._load()).model


def _input(premise: str, claim: str) -> ModelInput:
    first, second = (tokenize(text).stretch(0, _MOST_TOKENS) for text in (premise, claim))
    return ModelInput(first, second, thorough=True)
