"""The default entailment model: the refiner puts meanings for names, and facts are read as text."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from factwise.artifacts.config import EvidenceConfig
from factwise.runtime.evidence import evidence_input, facts_that_fit, leaves_room
from factwise.runtime.logits import softmax
from factwise.runtime.model import Logits, Model, ModelInput
from factwise.runtime.transformer import Transformer
from factwise.text.tokens import Tokens

# The first stage is poor at longer texts, and no backbone lacks room for so short a pair.
_SHORT_PAIR_CHARACTERS = 380


class EvidenceModel(Model):
    """The parts are given as ways to load them, as a call seldom needs them all."""

    config: EvidenceConfig
    longest_span = 0

    def __init__(
        self,
        config: EvidenceConfig,
        transformer: Callable[[], Transformer],
        first_stage: Callable[[], Model] | None = None,
    ) -> None:
        self.config = config
        self._load_transformer, self._load_first_stage = transformer, first_stage

    def fits(self, first: Tokens, second: Tokens) -> bool:
        return _is_short(first, second) or leaves_room(self._transformer.subwords, first, second)

    def readable(self, first: Tokens, second: Tokens, facts: Sequence[str]) -> Sequence[str]:
        return facts_that_fit(self._transformer.subwords, first, second, facts) if facts else ()

    def predict(self, inputs: Sequence[ModelInput]) -> list[Logits]:
        found = self._settled_quickly(inputs)
        if rest := [index for index in range(len(inputs)) if index not in found]:
            joined = [evidence_input(self._transformer.subwords, inputs[index]) for index in rest]
            temperature = np.float32(self.config.temperature)
            for index, logits in zip(rest, self._transformer(joined), strict=True):
                found[index] = logits / temperature
        return [found[index] for index in range(len(inputs))]

    def updated_words(self, model_input: ModelInput, fact: str) -> set[str]:
        return set()

    def _settled_quickly(self, inputs: Sequence[ModelInput]) -> dict[int, Logits]:
        """The first stage's logits for the short pairs without facts that it is sure of."""
        plain = [
            index
            for index, own in enumerate(inputs)
            if not (own.user or own.background or own.thorough) and _is_short(own.first, own.second)
        ]
        if not plain or self._first_stage is None:
            return {}
        logits = self._first_stage.predict([inputs[index] for index in plain])
        is_sure = softmax(np.stack(logits)).max(axis=1) >= self.config.first_sure  # [pairs]
        return {index: own for index, own, sure in zip(plain, logits, is_sure, strict=True) if sure}

    @cached_property
    def _transformer(self) -> Transformer:
        return self._load_transformer()

    @cached_property
    def _first_stage(self) -> Model | None:
        return self._load_first_stage() if self._load_first_stage else None


def _is_short(*texts: Tokens) -> bool:
    return sum(own.ends[-1] - own.starts[0] for own in texts) <= _SHORT_PAIR_CHARACTERS
