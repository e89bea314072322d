"""Gathers the requests that arrive while the model is busy into its next batch."""

import asyncio
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from itertools import chain
from typing import Any

from factwise.errors import FactwiseError
from factwise.pipelines.runs import AnyPredictor, outcomes
from factwise.types import Example

_ROWS_PER_BATCH = 128

Rows = Sequence[Example | FactwiseError]


@dataclass(frozen=True)
class _Job:
    rows: Rows
    explain: bool
    done: asyncio.Future[list[Any]]


class Batcher:
    """The model runs in `executor`. All else happens on the event loop."""

    def __init__(self, predictor: AnyPredictor, executor: Executor) -> None:
        self._predictor, self._executor = predictor, executor
        self._jobs: deque[_Job] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def predict(self, rows: Rows, *, explain: bool) -> list[Any]:
        """Each row's result or error."""
        job = _Job(rows, explain, asyncio.get_running_loop().create_future())
        self._jobs.append(job)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await job.done

    async def _work(self) -> None:
        while self._jobs:
            jobs = [self._jobs.popleft()]
            while self._jobs and sum(len(job.rows) for job in jobs) < _ROWS_PER_BATCH:
                jobs.append(self._jobs.popleft())
            for explain in (False, True):
                if own := [job for job in jobs if job.explain == explain]:
                    await self._finish(own)

    async def _finish(self, jobs: list[_Job]) -> None:
        try:
            results = await asyncio.wrap_future(self._executor.submit(self._run, jobs))
        except Exception as error:
            if len(jobs) > 1:  # Only the request that caused it should fail.
                for job in jobs:
                    await self._finish([job])
            elif not jobs[0].done.cancelled():
                jobs[0].done.set_exception(error)
            return
        for job, own in zip(jobs, results, strict=True):
            if not job.done.cancelled():
                job.done.set_result(own)

    def _run(self, jobs: list[_Job]) -> list[list[Any]]:
        rows = chain.from_iterable(job.rows for job in jobs)
        results = outcomes(self._predictor, rows, explain=jobs[0].explain)
        return [[next(results)[1] for _ in job.rows] for job in jobs]
