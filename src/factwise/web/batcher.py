"""Gathers the small requests that arrive while the model is busy into its next batch."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from factwise.web.scheduler import Scheduler

_ROWS_PER_BATCH = 64


class _Request(NamedTuple):
    query: Any
    done: asyncio.Future[Any]


class Batcher:
    """`run` gives each query's result or error. All else happens on the event loop."""

    def __init__(self, run: Callable[[list[Any]], Iterable[Any]], scheduler: Scheduler) -> None:
        self._run, self._scheduler = run, scheduler
        self._requests: deque[_Request] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def predict(self, query: Any) -> Any:
        request = _Request(query, asyncio.get_running_loop().create_future())
        self._requests.append(request)
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work())
        return await request.done

    async def _work(self) -> None:
        while size := min(len(self._requests), _ROWS_PER_BATCH):
            batch = [self._requests.popleft() for _ in range(size)]
            if awaited := [request for request in batch if not request.done.cancelled()]:
                await self._finish(awaited)

    async def _finish(self, batch: list[_Request]) -> None:
        queries = [request.query for request in batch]
        try:
            results = await self._scheduler.in_turns(lambda: list(self._run(queries)))
        except Exception as error:
            if len(batch) > 1:  # Only the request that caused it should fail.
                for request in batch:
                    await self._finish([request])
            elif not batch[0].done.cancelled():
                batch[0].done.set_exception(error)
            return
        for request, result in zip(batch, results, strict=True):
            if not request.done.cancelled():
                request.done.set_result(result)
