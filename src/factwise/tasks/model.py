"""What every kind of model offers to prediction and training."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import ClassVar, Literal

import torch
from pydantic import BaseModel, ConfigDict, NonNegativeInt
from torch import Tensor, nn

from factwise.errors import FactwiseError
from factwise.knowledge.finder import Found
from factwise.text.tokens import Tokens

Task = Literal["nli", "qa"]


@dataclass(frozen=True, slots=True)
class Reading:
    """All that a model reads for one example. `first` is the premise or the passage."""

    first: Tokens
    second: Tokens
    background: Sequence[str] = ()
    user: Sequence[str] = ()

    @classmethod
    def of(cls, first: Tokens, second: Tokens, found: Found) -> "Reading":
        return cls(first, second, [f.text for f in found.background], [f.text for f in found.user])

    def size(self) -> int:
        """About how many tokens that is."""
        facts = sum(fact.count(" ") + 1 for fact in chain(self.background, self.user))
        return len(self.first) + len(self.second) + facts


class ModelConfig(BaseModel):
    """`background` is the default background, and `abstains` says "no answer" was trained."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    task: Task
    background: str
    background_facts: NonNegativeInt
    abstains: bool = False


class Model(ABC):
    """`network` holds the weights that are trained and saved."""

    config: ModelConfig
    network: nn.Module
    longest_span: ClassVar[int]
    batch_tokens: ClassVar[int]

    @property
    def device(self) -> torch.device:
        return next(self.network.parameters()).device

    @property
    def reads_user_facts(self) -> bool:
        return True

    @abstractmethod
    def logits(self, readings: Sequence[Reading]) -> Tensor:
        """[readings, 3] in the order of `LABELS`, or [readings, longest passage, 2] for spans."""

    @abstractmethod
    def updated_words(self, reading: Reading, fact: str) -> set[str]:
        """The content words of the two texts whose embeddings this fact helps to update."""

    def save_extras(self, folder: Path) -> None:  # noqa: B027
        """Write what the model needs besides its config and weights."""

    def fits(self, first: Tokens, second: Tokens) -> bool:
        """Whether the model can read these texts at once."""
        return True

    def infer(self, readings: Sequence[Reading]) -> list[Tensor]:
        """Each reading's logits on the CPU, in order. Readings of like length share a batch."""
        results: dict[int, Tensor] = {}
        with torch.inference_mode():
            for batch in self._batches(readings):
                logits = self.logits([readings[index] for index in batch]).cpu()
                results.update(zip(batch, logits, strict=True))
        return [results[index] for index in range(len(readings))]

    def _batches(self, readings: Sequence[Reading]) -> Iterator[list[int]]:
        lengths = [len(reading.first) + len(reading.second) for reading in readings]
        batch: list[int] = []
        tokens = 0
        for index in sorted(range(len(readings)), key=lengths.__getitem__):
            size = readings[index].size()
            if batch and tokens + size > self.batch_tokens:
                yield batch
                batch, tokens = [], 0
            batch.append(index)
            tokens += size
        if batch:
            yield batch


def choose_device(name: str | None) -> torch.device:
    """The named device, or else a GPU if there is one."""
    if name in (None, "auto"):
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        return torch.zeros(1, device=name).add(1).cpu().to(name).device
    except (RuntimeError, AssertionError, ImportError):
        raise FactwiseError(f"the device {name!r} is not available here; use cpu") from None
