"""The examples of each step. They follow from the seed and the step, so a run resumes exactly."""

import math
from collections.abc import Sequence
from random import Random

from factwise.training.lessons import Course, Lesson

# Examples are sorted by length within a pool of this many batches.
_POOL_BATCHES = 20
MOST_PADDED_TOKENS = 30_000


class Batches:
    def __init__(self, course: Course, size: int, seed: int) -> None:
        self._course, self._size, self._seed = course, size, seed
        self.per_epoch = math.ceil(len(course) / size)
        self._epoch = -1
        self._batches: list[list[int]] = []

    def indices(self, step: int) -> list[int]:
        epoch, place = divmod(step, self.per_epoch)
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, self._shuffled(Random(f"{self._seed} {epoch}"))
        return self._batches[place]

    def lesson(self, step: int, index: int) -> Lesson:
        return self._course.lesson(index, Random(f"{self._seed} {step} {index}"))

    def _shuffled(self, random: Random) -> list[list[int]]:
        order = random.sample(range(len(self._course)), len(self._course))
        pool = self._size * _POOL_BATCHES
        for start in range(0, len(order), pool):
            order[start : start + pool] = sorted(order[start : start + pool], key=self._course.size)
        batches = [order[start : start + self._size] for start in range(0, len(order), self._size)]
        return random.sample(batches, len(batches))


def parts_of_batch(lessons: Sequence[Lesson]) -> list[list[Lesson]]:
    """Parts whose gradients add up to the batch's, so that a long text cannot pad all the rest."""
    parts: list[list[Lesson]] = []
    texts = longest = 0
    for lesson in sorted(lessons, key=_longest, reverse=True):
        texts += len(lesson.readings)
        if not parts or texts * longest > MOST_PADDED_TOKENS:
            parts.append([])
            texts, longest = len(lesson.readings), _longest(lesson)
        parts[-1].append(lesson)
    return parts


def _longest(lesson: Lesson) -> int:
    return max(max(len(reading.first), len(reading.second)) for reading in lesson.readings)
