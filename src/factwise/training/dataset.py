"""What the training loop needs of a task's data."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from torch import Tensor

from factwise.nn.model import TorchModel
from factwise.retrieval.finder import FactFinder, open_background
from factwise.runtime.model import ModelInput
from factwise.text.tokens import Tokens
from factwise.training.config import TrainingConfig
from factwise.training.synthetic.examples import SyntheticExample


@dataclass(frozen=True, slots=True)
class Instance:
    """One example as it is read this time.

    A pair has one reading, and `probabilities` for the labels. A question has a reading for each
    passage, and `spans` of passage, first token and last token.
    """

    inputs: Sequence[ModelInput]
    probabilities: Sequence[float] = ()
    spans: Sequence[tuple[int, int, int]] = ()
    synthetic: SyntheticExample | None = None
    through_backbone: bool = False


class Dataset(ABC):
    """A task's examples, by number."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def size(self, index: int) -> int:
        """About how long an example is, so that a batch can hold like ones."""

    @abstractmethod
    def instance(self, index: int, random: Random) -> Instance: ...

    @abstractmethod
    def loss(self, model: TorchModel, instances: Sequence[Instance]) -> Tensor:
        """The mean over the lessons."""


class Backgrounds:
    """Draws a background for each example, and remembers what it found there."""

    def __init__(self, config: TrainingConfig, own: FactFinder) -> None:
        self._finders, self._shares = (
            [own, FactFinder()],
            [1 - config.bare_share, config.bare_share],
        )
        if config.other_background and own.background_facts:
            other = open_background(config.other_background)
            self._finders.append(FactFinder(None, other, own.background_facts))
            self._shares = [
                max(0, self._shares[0] - config.other_share),
                config.bare_share,
                config.other_share,
            ]
        self._found: dict[tuple[object, int], tuple[str, ...]] = {}

    def model_input(
        self, key: object, first: Tokens, second: Tokens, user: Sequence[str], random: Random
    ) -> ModelInput:
        """`key` names these texts and facts if they will come again, and is otherwise `None`."""
        (choice,) = random.choices(range(len(self._finders)), self._shares)
        if (facts := self._found.get((key, choice))) is None:
            found = self._finders[choice].find(first, second, user)
            facts = tuple(sys.intern(fact.text) for fact in found.background)
            if key is not None:
                self._found[key, choice] = facts
        return ModelInput(first, second, facts, user)
