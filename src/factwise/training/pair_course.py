"""Training on labelled pairs."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from factwise.datasets.pairs import LABELS, Pair
from factwise.tasks.model import Model
from factwise.text.tokens import tokenize
from factwise.training.lessons import Backgrounds, Course, Lesson


class PairCourse(Course):
    def __init__(self, pairs: Sequence[Pair], backgrounds: Backgrounds) -> None:
        self._pairs = pairs
        self._texts = [(tokenize(pair.premise), tokenize(pair.hypothesis)) for pair in pairs]
        self._backgrounds = backgrounds

    def __len__(self) -> int:
        return len(self._pairs)

    def size(self, index: int) -> int:
        return len(self._texts[index][0])

    def lesson(self, index: int, random: Random) -> Lesson:
        pair = self._pairs[index]
        reading = self._backgrounds.reading(index, *self._texts[index], pair.facts, random)
        return Lesson([reading], probabilities=[float(label == pair.label) for label in LABELS])

    def loss(self, model: Model, lessons: Sequence[Lesson]) -> Tensor:
        logits = model.logits([lesson.readings[0] for lesson in lessons])  # [pairs, 3]
        targets = torch.tensor([lesson.probabilities for lesson in lessons], device=logits.device)
        return functional.cross_entropy(logits, targets)
