"""Running the rows of a file through the model for their task."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, tee
from typing import Any, Literal

from factwise.artifacts.folder import TASK_NAMES
from factwise.cli.options import ModelOptions
from factwise.errors import FactwiseError
from factwise.evaluation.readers.examples import query_from_row
from factwise.files.rows import Row
from factwise.pipelines.checker import reports
from factwise.pipelines.inputs import Response
from factwise.pipelines.runs import outcomes, task_of
from factwise.types import Example, Task

ParsedRow = tuple[Row, Example | Response | FactwiseError]
Kind = Literal["nli", "qa", "check"]
_TASKS: dict[Kind, Task] = {"nli": "nli", "qa": "qa", "check": "nli"}


def parsed(rows: Iterable[Row], *, labelled: bool) -> Iterator[ParsedRow]:
    for row in rows:
        try:
            yield row, query_from_row(row, labelled=labelled)
        except FactwiseError as error:
            yield row, error


class RowRunner:
    """Loads a task's model at its first row. With `one_kind`, that row's kind holds for all."""

    def __init__(self, choice: ModelOptions, *, one_kind: bool = False) -> None:
        self._task, self._one_kind = choice.task(), one_kind
        self.kind: Kind | None = None
        self.predictor = cache(choice.load)

    def run(
        self, items: Iterable[ParsedRow], *, explain: bool = False
    ) -> Iterator[tuple[Row, Any, Any]]:
        """Each row with its example and its result, either of which may be an error."""
        for kind, group in groupby(map(self._with_kind, items), key=lambda item: item[0]):
            if kind is None:
                yield from ((row, error, error) for _, row, error in group)
                continue
            ahead, behind = tee(group)
            results = self._results(kind, (example for _, _, example in ahead), explain)
            for result, (_, row, example) in zip(results, behind, strict=True):
                is_new = isinstance(result, FactwiseError) and result is not example
                yield row, example, row.error(result) if is_new else result

    def _results(self, kind: Kind, examples: Iterable[Any], explain: bool) -> Iterator[Any]:
        predictor = self.predictor(_TASKS[kind])
        if kind == "check":
            return reports(predictor, examples, explain=explain)
        return (result for _, result in outcomes(predictor, examples, explain=explain))

    def _with_kind(self, item: ParsedRow) -> tuple[Kind | None, Row, Any]:
        row, example = item
        if isinstance(example, FactwiseError):
            return self.kind, row, example
        kind: Kind = "check" if isinstance(example, Response) else task_of(example)
        if self._task not in (None, own := _TASKS[kind]):
            assert self._task is not None
            cause = f"a row for {TASK_NAMES[own]}, but the model is for {TASK_NAMES[self._task]}"
            return self.kind, row, row.error(cause)
        if self._one_kind and self.kind not in (None, kind):
            return self.kind, row, row.error("pairs and responses are scored apart; split the file")
        self.kind, self._task = kind, own if self._one_kind else self._task
        return kind, row, example
