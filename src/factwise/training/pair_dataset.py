"""Training on labelled pairs."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from factwise.nn.model import TorchModel
from factwise.text.tokens import tokenize
from factwise.training.dataset import Backgrounds, Dataset, Instance
from factwise.types import LABELS, Pair


class PairDataset(Dataset):
    def __init__(self, pairs: Sequence[Pair], backgrounds: Backgrounds) -> None:
        self._pairs = pairs
        self._texts = [(tokenize(pair.premise), tokenize(pair.hypothesis)) for pair in pairs]
        self._backgrounds = backgrounds

    def __len__(self) -> int:
        return len(self._pairs)

    def size(self, index: int) -> int:
        return len(self._texts[index][0])

    def instance(self, index: int, random: Random) -> Instance:
        pair = self._pairs[index]
        model_input = self._backgrounds.model_input(index, *self._texts[index], pair.facts, random)
        return Instance(
            [model_input], probabilities=[float(label == pair.label) for label in LABELS]
        )

    def loss(self, model: TorchModel, instances: Sequence[Instance]) -> Tensor:
        logits = model.logits([instance.inputs[0] for instance in instances])  # [pairs, 3]
        targets = torch.tensor(
            [instance.probabilities for instance in instances], device=logits.device
        )
        return functional.cross_entropy(logits, targets)
