"""Training on questions, some of them paired with the wrong paragraph."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from random import Random

import torch
from torch import Tensor

from factwise.datasets.questions import Question
from factwise.nn.spans import span_loss
from factwise.tasks.model import Model
from factwise.text.tokens import Tokens, tokenize
from factwise.training.lessons import Backgrounds, Course, Lesson
from factwise.training.passages import Supervised, supervise

# Files keep an article's questions together, so a paragraph this near is a hard one to reject.
_NEARBY_QUESTIONS = 40


class QuestionCourse(Course):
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

    def lesson(self, index: int, random: Random) -> Lesson:
        question, example = self._examples[index]
        read = self._backgrounds.reading
        if random.random() < self._wrong_paragraphs and (
            wrong := self._wrong_passage(index, random)
        ):
            return Lesson([read(None, wrong, example.question, question.facts, random)])
        readings = [
            read((index, number), passage, example.question, question.facts, random)
            for number, passage in enumerate(example.passages)
        ]
        return Lesson(readings, spans=example.spans)

    def loss(self, model: Model, lessons: Sequence[Lesson]) -> Tensor:
        logits = model.logits([reading for lesson in lessons for reading in lesson.readings])
        question_of: list[int] = []
        gold = []
        for number, lesson in enumerate(lessons):
            gold += [
                (len(question_of) + passage, first, last) for passage, first, last in lesson.spans
            ]
            question_of += [number] * len(lesson.readings)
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
            text = passage.text[passage.starts[0] : passage.ends[-1]].lower()
            if not any(answer.lower() in text for answer in self._examples[index][0].answers):
                return passage.stretch(0, self.size(index))
        return None
