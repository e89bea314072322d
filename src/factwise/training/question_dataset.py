"""Training on questions, some of them paired with the wrong paragraph."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from random import Random

import torch
from torch import Tensor

from factwise.nn.model import TorchModel
from factwise.nn.spans import span_loss
from factwise.text.tokens import Tokens, tokenize
from factwise.training.dataset import Backgrounds, Dataset, Instance
from factwise.training.passages import Supervised, supervise
from factwise.types import Question

# Files keep an article's questions together, so a paragraph this near is a hard one to reject.
_NEARBY_QUESTIONS = 40


class QuestionDataset(Dataset):
    def __init__(
        self,
        questions: Sequence[Question],
        backgrounds: Backgrounds,
        wrong_paragraphs: float,
        skipped: Counter[str],
    ) -> None:
        tokens_of = lru_cache(maxsize=256)(tokenize)  # Neighbours share their context.
        self._examples: list[tuple[Question, Supervised]] = []
        for question in questions:
            if (example := supervise(question, tokens_of)).spans:
                self._examples.append((question, example))
            else:
                skipped["the answer is not in the text"] += 1
        self._backgrounds = backgrounds
        self._wrong_paragraphs = wrong_paragraphs

    def __len__(self) -> int:
        return len(self._examples)

    def size(self, index: int) -> int:
        return max(map(len, self._examples[index][1].passages))

    def instance(self, index: int, random: Random) -> Instance:
        question, example = self._examples[index]
        read = self._backgrounds.model_input
        if random.random() < self._wrong_paragraphs and (
            wrong := self._wrong_passage(index, random)
        ):
            return Instance([read(None, wrong, example.question, question.facts, random)])
        inputs = [
            read((index, number), passage, example.question, question.facts, random)
            for number, passage in enumerate(example.passages)
        ]
        return Instance(inputs, spans=example.spans)

    def loss(self, model: TorchModel, instances: Sequence[Instance]) -> Tensor:
        logits = model.logits(
            [model_input for instance in instances for model_input in instance.inputs]
        )
        question_of: list[int] = []
        gold = []
        for number, instance in enumerate(instances):
            gold += [
                (len(question_of) + passage, first, last) for passage, first, last in instance.spans
            ]
            question_of += [number] * len(instance.inputs)
        return span_loss(
            logits,
            torch.tensor(question_of, device=logits.device),
            torch.tensor(gold, dtype=torch.long, device=logits.device).view(-1, 3),
            abstains=model.config.abstains,
        )

    def _wrong_passage(self, index: int, random: Random) -> Tokens | None:
        """Another question's passage without this answer, cut to this length to suit the batch."""
        reach = random.choice([_NEARBY_QUESTIONS, len(self)])
        for _ in range(10):
            other = (index + random.randint(-reach, reach)) % len(self)
            passage = self._examples[other][1].passages[0]
            text = passage.covered().lower()
            if not any(answer.lower() in text for answer in self._examples[index][0].answers):
                return passage.stretch(0, self.size(index))
        return None
