"""What the refiner needs of a transformer, whichever runtime runs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from factwise.runtime.arrays import Floats
from factwise.runtime.batching import in_batches
from factwise.runtime.subwords import Joined, Subwords


@dataclass(frozen=True)
class Backbone:
    """`whole` and `lower_half` take what the modules of `factwise.nn.backbones` take."""

    revision: str
    subwords: Subwords
    table: Tensor  # [vocabulary, embedding size]
    state_size: int
    whole: Callable[[Tensor, Tensor, Tensor], Tensor]
    lower_half: Callable[[Tensor, Tensor], Tensor]

    def padded(self, rows: Sequence[Sequence[int]]) -> Tensor:
        """[rows, longest], padded with 0."""
        values = np.zeros((len(rows), max(map(len, rows))), dtype=np.int64)
        for own, row in zip(values, rows, strict=True):
            own[: len(row)] = row
        return torch.from_numpy(values).to(self.table.device)

    def embedded(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        """Subwords as embeddings, [rows, longest, size], and their mask, [rows, longest]."""
        return self.table[self.padded(rows)], self.padded([[1] * len(row) for row in rows])

    @torch.no_grad()
    def middle_states(self, inputs: Sequence[Joined]) -> list[Floats]:
        """[subwords, state size] for each."""

        def run(batch: list[Joined]) -> list[Floats]:
            states = self.lower_half(*self.embedded([own.ids for own in batch]))
            padded = states.float().cpu().numpy()
            return [row[: len(own.ids)] for row, own in zip(padded, batch, strict=True)]

        return in_batches(run, inputs, on_cpu=self.table.is_cpu)
