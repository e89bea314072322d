"""A task's own examples, with a share of teaching examples among them."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from torch import Tensor

from factwise.datasets.pairs import LABELS
from factwise.datasets.questions import Question
from factwise.errors import FactwiseError
from factwise.tasks.model import Model, Task
from factwise.text.tokens import tokenize
from factwise.training.data import Data
from factwise.training.lessons import Backgrounds, Course, Lesson
from factwise.training.passages import around_gold
from factwise.training.teaching.pairs import PairTeacher
from factwise.training.teaching.questions import QuestionTeacher
from factwise.training.teaching.teacher import Teacher


class MixedCourse(Course):
    def __init__(
        self, own: Course, teacher: Teacher, share: float, backgrounds: Backgrounds
    ) -> None:
        self._own, self._teacher, self._share, self._backgrounds = own, teacher, share, backgrounds

    def __len__(self) -> int:
        return len(self._own)

    def size(self, index: int) -> int:
        return self._own.size(index)

    def lesson(self, index: int, random: Random) -> Lesson:
        if random.random() >= self._share:
            return self._own.lesson(index, random)
        taught = self._teacher.example(random)
        first, second = map(tokenize, taught.texts)
        readings = [self._backgrounds.reading(None, first, second, taught.facts, random)]
        if taught.answer is None:
            return Lesson(
                readings, probabilities=[float(label == taught.label) for label in LABELS]
            )
        return Lesson(
            readings,
            spans=around_gold(second, first, taught.answer.start, taught.answer.stop).spans,
        )

    def loss(self, model: Model, lessons: Sequence[Lesson]) -> Tensor:
        return self._own.loss(model, lessons)


def teacher_for(task: Task, examples: Sequence[Any], *, set_aside: bool = False) -> Teacher:
    if task == "nli":
        return PairTeacher(examples, set_aside=set_aside)
    if not (placed := [own for question in examples if (own := _placed(question))]):
        raise FactwiseError("teaching needs questions whose answer occurs in their context")
    return QuestionTeacher(placed, set_aside=set_aside)


def taught_dev(data: Data, share: float) -> list[Any]:
    """The dev rows, with this share of them replaced by teaching examples made from them."""
    if not (count := round(share * len(data.dev))):
        return data.dev
    teacher, random = teacher_for(data.task, data.dev), Random(0)
    own = random.sample(data.dev, len(data.dev) - count)
    return own + [teacher.example(random).as_example() for _ in range(count)]


def _placed(question: Question) -> Question | None:
    """The question with an offset: its own, or that of its answer's first occurrence."""
    if question.span:
        return question
    text = question.documents[0].text()
    for answer in question.answers:
        if answer.strip() and (start := text.find(answer)) >= 0:
            return replace(question, span=(start, start + len(answer)))
    return None
