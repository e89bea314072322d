"""Training an adapter on labelled pairs with their facts."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from factwise.nn.model import TorchModel
from factwise.runtime.model import ModelInput
from factwise.text.tokens import tokenize
from factwise.training.dataset import Dataset, Instance
from factwise.types import LABELS, Pair

_LARGEST_GROUP = 4


class AdapterDataset(Dataset):
    """Neighbouring rows with one premise are one instance, as what differs teaches most."""

    def __init__(self, pairs: Sequence[Pair], model: TorchModel, skipped: Counter[str]) -> None:
        fitting = [p for p in pairs if model.fits(tokenize(p.premise), tokenize(p.hypothesis))]
        if len(fitting) < len(pairs):
            skipped["too long for the backbone"] += len(pairs) - len(fitting)
        runs = [list(run) for _, run in groupby(fitting, key=lambda pair: pair.premise)]
        self._groups = [
            run[start : start + _LARGEST_GROUP]
            for run in runs
            for start in range(0, len(run), _LARGEST_GROUP)
        ]
        self._model = model
        self._mean_size = len(fitting) / max(1, len(self._groups))

    def __len__(self) -> int:
        return len(self._groups)

    def size(self, index: int) -> int:
        return 0  # Like lengths would put like kinds of example in a batch.

    def instance(self, index: int, random: Random) -> Instance:
        inputs = []
        for pair in self._groups[index]:
            texts = tokenize(pair.premise), tokenize(pair.hypothesis)
            facts = self._model.readable(*texts, random.sample(pair.facts, len(pair.facts)))
            inputs.append(ModelInput(*texts, user=facts))
        targets = [float(label == pair.label) for pair in self._groups[index] for label in LABELS]
        return Instance(inputs, probabilities=targets)

    def loss(self, model: TorchModel, instances: Sequence[Instance]) -> Tensor:
        logits = model.logits([own for instance in instances for own in instance.inputs])
        targets = [share for instance in instances for share in instance.probabilities]
        wanted = torch.tensor(targets, device=logits.device).view_as(logits)  # [pairs, 3]
        total = functional.cross_entropy(logits, wanted, reduction="sum")
        return total / (len(instances) * self._mean_size)
