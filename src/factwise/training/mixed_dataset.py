"""A task's own examples, with a share of teaching examples among them."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from torch import Tensor

from factwise.errors import FactwiseError
from factwise.nn.model import TorchModel
from factwise.text.tokens import tokenize
from factwise.training.data import Data
from factwise.training.dataset import Backgrounds, Dataset, Instance
from factwise.training.passages import around_gold
from factwise.training.synthetic.generator import Generator
from factwise.training.synthetic.pairs import PairGenerator
from factwise.training.synthetic.questions import QuestionGenerator
from factwise.types import LABELS, Question, Task


class MixedDataset(Dataset):
    def __init__(
        self, own: Dataset, generator: Generator, share: float, backgrounds: Backgrounds
    ) -> None:
        self._own, self._generator, self._share, self._backgrounds = (
            own,
            generator,
            share,
            backgrounds,
        )

    def __len__(self) -> int:
        return len(self._own)

    def size(self, index: int) -> int:
        return self._own.size(index)

    def instance(self, index: int, random: Random) -> Instance:
        if random.random() >= self._share:
            return self._own.instance(index, random)
        synthetic = self._generator.example(random)
        first, second = map(tokenize, synthetic.texts)
        inputs = [self._backgrounds.model_input(None, first, second, synthetic.facts, random)]
        if synthetic.answer is None:
            return Instance(
                inputs, probabilities=[float(label == synthetic.label) for label in LABELS]
            )
        return Instance(
            inputs,
            spans=around_gold(second, first, synthetic.answer.start, synthetic.answer.stop).spans,
        )

    def loss(self, model: TorchModel, instances: Sequence[Instance]) -> Tensor:
        return self._own.loss(model, instances)


def generator_for(task: Task, examples: Sequence[Any], *, set_aside: bool = False) -> Generator:
    if task == "nli":
        return PairGenerator(examples, set_aside=set_aside)
    if not (placed := [own for question in examples if (own := _placed(question))]):
        raise FactwiseError("teaching needs questions whose answer occurs in their context")
    return QuestionGenerator(placed, set_aside=set_aside)


def synthetic_dev(data: Data, share: float) -> list[Any]:
    """The dev rows, with this share of them replaced by teaching examples made from them."""
    if not (count := round(share * len(data.dev))):
        return data.dev
    generator, random = generator_for(data.task, data.dev), Random(0)
    own = random.sample(data.dev, len(data.dev) - count)
    return own + [generator.example(random).as_example() for _ in range(count)]


def _placed(question: Question) -> Question | None:
    """The question with an offset: its own, or that of its answer's first occurrence."""
    if question.span:
        return question
    text = question.documents[0].text()
    for answer in question.answers:
        if answer.strip() and (start := text.find(answer)) >= 0:
            return replace(question, span=(start, start + len(answer)))
    return None
