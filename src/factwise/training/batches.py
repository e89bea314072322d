"""The examples of each step. They follow from the seed and the step, so a run resumes exactly."""

import math
from collections.abc import Sequence
from random import Random

from factwise.training.dataset import Dataset, Instance

# Examples are sorted by length within a pool of this many batches.
_POOL_BATCHES = 20
MOST_PADDED_TOKENS = 30_000


class Batches:
    def __init__(self, dataset: Dataset, size: int, seed: int) -> None:
        self._dataset, self._size, self._seed = dataset, size, seed
        self.per_epoch = math.ceil(len(dataset) / size)
        self._epoch = -1
        self._batches: list[list[int]] = []

    def indices(self, step: int) -> list[int]:
        epoch, place = divmod(step, self.per_epoch)
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, self._shuffled(Random(f"{self._seed} {epoch}"))
        return self._batches[place]

    def instance(self, step: int, index: int) -> Instance:
        return self._dataset.instance(index, Random(f"{self._seed} {step} {index}"))

    def _shuffled(self, random: Random) -> list[list[int]]:
        order = random.sample(range(len(self._dataset)), len(self._dataset))
        pool = self._size * _POOL_BATCHES
        for start in range(0, len(order), pool):
            order[start : start + pool] = sorted(
                order[start : start + pool], key=self._dataset.size
            )
        batches = [order[start : start + self._size] for start in range(0, len(order), self._size)]
        return random.sample(batches, len(batches))


def parts_of_batch(instances: Sequence[Instance]) -> list[list[Instance]]:
    """Parts whose gradients add up to the batch's, so that a long text cannot pad all the rest."""
    parts: list[list[Instance]] = []
    texts = longest = 0
    for instance in sorted(instances, key=_longest, reverse=True):
        texts += len(instance.inputs)
        if not parts or texts * longest > MOST_PADDED_TOKENS:
            parts.append([])
            texts, longest = len(instance.inputs), _longest(instance)
        parts[-1].append(instance)
    return parts


def _longest(instance: Instance) -> int:
    return max(
        max(len(model_input.first), len(model_input.second)) for model_input in instance.inputs
    )
