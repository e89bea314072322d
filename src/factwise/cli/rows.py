"""Running the rows of a file through the model for their task."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, tee
from typing import Any

from factwise.artifacts.folder import TASK_NAMES
from factwise.cli.options import ModelOptions
from factwise.errors import FactwiseError
from factwise.evaluation.readers.examples import example_from_row
from factwise.files.rows import Row
from factwise.pipelines.runs import outcomes, task_of
from factwise.types import Example, Task

ParsedRow = tuple[Row, Example | FactwiseError]


def parsed(rows: Iterable[Row], *, labelled: bool) -> Iterator[ParsedRow]:
    for row in rows:
        try:
            yield row, example_from_row(row, labelled=labelled)
        except FactwiseError as error:
            yield row, error


class RowRunner:
    """Loads a task's model at its first row. With `one_task`, that row's task holds for all."""

    def __init__(self, choice: ModelOptions, *, one_task: bool = False) -> None:
        self.task = choice.task()
        self._one_task = one_task or self.task is not None
        self.predictor = cache(choice.load)

    def run(
        self, items: Iterable[ParsedRow], *, explain: bool = False
    ) -> Iterator[tuple[Row, Any, Any]]:
        """Each row with its example and its result, either of which may be an error."""
        for task, group in groupby(map(self._with_task, items), key=lambda item: item[0]):
            if task is None:
                yield from ((row, error, error) for _, row, error in group)
                continue
            ahead, behind = tee(group)
            results = outcomes(
                self.predictor(task), (item for _, _, item in ahead), explain=explain
            )
            for (example, result), (_, row, _) in zip(results, behind, strict=True):
                is_new = isinstance(result, FactwiseError) and result is not example
                yield row, example, row.error(result) if is_new else result

    def _with_task(self, item: ParsedRow) -> tuple[Task | None, Row, Example | FactwiseError]:
        row, example = item
        if not isinstance(example, FactwiseError):
            own = task_of(example)
            if self._one_task and self.task is not None and own != self.task:
                cause = f"a row for {TASK_NAMES[own]}, but the model is for {TASK_NAMES[self.task]}"
                return self.task, row, row.error(cause)
            self.task = own
        return self.task, row, example
