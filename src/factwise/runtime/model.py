"""What every kind of model offers to prediction."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from factwise.artifacts.config import ModelConfig
from factwise.retrieval.finder import RetrievedFacts
from factwise.text.tokens import Tokens

Logits = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class ModelInput:
    """All that a model reads for one example. `first` is the premise or the passage."""

    first: Tokens
    second: Tokens
    background: Sequence[str] = ()
    user: Sequence[str] = ()
    thorough: bool = False  # Whether to pass over a model's quick first stage.
    remote: frozenset[str] = frozenset()  # Those of the user's facts that are unlikely to matter.

    @classmethod
    def of(
        cls, first: Tokens, second: Tokens, found: RetrievedFacts, *, thorough: bool = False
    ) -> "ModelInput":
        background, user = ([fact.text for fact in own] for own in (found.background, found.user))
        return cls(first, second, background, user, thorough, found.remote)

    def size(self) -> int:
        """About how many tokens that is."""
        facts = sum(fact.count(" ") + 1 for fact in chain(self.background, self.user))
        return len(self.first) + len(self.second) + facts


class Model(ABC):
    config: ModelConfig
    longest_span: ClassVar[int]

    @property
    def reads_user_facts(self) -> bool:
        return True

    def fits(self, first: Tokens, second: Tokens) -> bool:
        """Whether the model can read these texts at once."""
        return True

    def readable(self, first: Tokens, second: Tokens, facts: Sequence[str]) -> Sequence[str]:
        """Those of the facts that the model has room for."""
        return facts

    @abstractmethod
    def predict(self, inputs: Sequence[ModelInput]) -> list[Logits]:
        """For each input, [3] in the order of `LABELS`, or [at least its words, 2] for spans."""

    @abstractmethod
    def updated_words(self, model_input: ModelInput, fact: str) -> set[str]:
        """The content words of the two texts whose embeddings this fact helps to update."""
