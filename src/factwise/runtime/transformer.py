"""What a model needs of a transformer that it runs whole, whichever runtime runs it."""

from collections.abc import Sequence
from typing import Literal, Protocol

from factwise.runtime.model import Logits
from factwise.runtime.subwords import Joined, Subwords

Head = Literal["nli", "qa", "score"]


class Transformer(Protocol):
    @property
    def subwords(self) -> Subwords: ...

    def __call__(self, inputs: Sequence[Joined]) -> list[Logits]:
        """By the head: [3] in the order of `LABELS`, [subwords, 2] for spans, or [1]."""
