"""Sharing a file's rows among the processes that `torchrun` started."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from factwise.errors import FactwiseError

_ROWS_PER_TURN = 512

Row = TypeVar("Row")
Result = TypeVar("Result")


class Split:
    """Without `torchrun` this one process takes all rows, and torch is not imported."""

    def __init__(self, device: str | None) -> None:
        self.device, self.leads, self._group = device, True, None
        if int(os.environ.get("WORLD_SIZE", "1")) > 1:
            from factwise.training.distributed import ProcessGroup

            self._group = ProcessGroup(device)
            self.device, self.leads = str(self._group.device), self._group.leads

    def results(
        self, rows: Iterable[Row], run: Callable[[Iterable[Row]], Iterator[Result]]
    ) -> Iterator[Result]:
        """What `run` gives for each row, in order. Every process must take them all."""
        if (group := self._group) is None:
            yield from run(rows)
            return
        for turn in _turns(rows, _ROWS_PER_TURN * group.size):
            own = range(group.rank, len(turn), group.size)
            numbered = list(zip(own, run(turn[group.rank :: group.size]), strict=True))
            yield from (result for _, result in sorted(group.gather(numbered)))


def _turns(rows: Iterable[Row], size: int) -> Iterator[list[Row]]:
    turn: list[Row] = []
    try:
        for row in rows:
            turn.append(row)
            if len(turn) == size:
                yield turn
                turn = []
    except FactwiseError:
        yield turn  # The rows before a file's fault still get their results.
        raise
    yield turn
