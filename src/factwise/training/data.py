"""Reading the examples to train and to check on."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import filterfalse, groupby
from random import Random
from typing import Any

from factwise.errors import FactwiseError, file_error
from factwise.evaluation.readers.examples import labelled_examples
from factwise.training.config import TrainingConfig
from factwise.types import Example, Pair, Question, Task

# A premise is trained on whole, and memory grows with it.
LONGEST_PREMISE = 50_000
_FEWEST_HELD_OUT = 10


@dataclass(frozen=True)
class Data:
    """With too few rows to hold any out, `dev` is empty and the last checkpoint is kept."""

    task: Task
    train: list[Any]
    dev: list[Any]
    skipped: Counter[str]


def read_data(config: TrainingConfig, warn: Callable[[str], None]) -> Data:
    skipped: Counter[str] = Counter()
    train, dev = (
        [e for path in paths for e in labelled_examples(path, skipped, warn)]
        for paths in (config.train, config.dev)
    )
    for example in train:
        if isinstance(example, Question) and example.span_fault:
            warn(example.span_fault)
            skipped["a wrong offset"] += 1
    train = [e for e in train if not (isinstance(e, Question) and e.span_fault)]
    if too_long := sum(map(_is_too_long, train)):
        skipped[f"a premise of over {LONGEST_PREMISE:,} characters"] = too_long
        train = list(filterfalse(_is_too_long, train))
    if not train:
        raise file_error(config.train[0], "no row is left to train on")
    if len({type(example) for example in train + dev}) > 1:
        raise FactwiseError("the files mix pairs and questions; a model learns one task")
    if not dev and (count := min(config.hold_out, len(train) // 10)) >= _FEWEST_HELD_OUT:
        train, dev = _hold_out(train, count)
    # The dev sample does not follow the seed, so that runs compare.
    train, dev = _sample(train, config.limit, config.seed), _sample(dev, config.dev_limit, 0)
    return Data("nli" if isinstance(train[0], Pair) else "qa", train, dev, skipped)


def _is_too_long(example: Example) -> bool:
    return isinstance(example, Pair) and len(example.premise) > LONGEST_PREMISE


def _hold_out(examples: list[Example], count: int) -> tuple[list[Example], list[Example]]:
    """Neighbours that share their premise or context stay together."""
    runs = groupby(examples, key=lambda e: e.premise if isinstance(e, Pair) else e.documents)
    groups = [list(run) for _, run in runs]
    held: set[int] = set()
    for index in Random(0).sample(range(len(groups)), len(groups)):
        if len(groups[index]) <= count:
            held.add(index)
            count -= len(groups[index])
    train = [e for index, group in enumerate(groups) if index not in held for e in group]
    return train, [e for index in sorted(held) for e in groups[index]]


def _sample(examples: list[Example], count: int | None, seed: int) -> list[Example]:
    if count is None or count >= len(examples):
        return examples
    return [examples[index] for index in sorted(Random(seed).sample(range(len(examples)), count))]
