"""Runs work off the event loop, and ends it when nobody waits for it any more."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from factwise.pauses import on_pause
from factwise.web.turns import Job, Stopped, Turns

# Large jobs past these many wait before they start, as each holds memory from then on.
MAX_LARGE_JOBS = 4
LARGE_CHARACTERS = 200_000

Result = TypeVar("Result")


class Scheduler:
    def __init__(self) -> None:
        self._turns = Turns()
        self._large = asyncio.Semaphore(MAX_LARGE_JOBS)
        self._jobs: dict[Job, threading.Thread] = {}
        self._awaited: set[asyncio.Future[Any]] = set()
        self._is_closed = False

    async def in_turns(self, work: Callable[[], Result], size: int = 0) -> Result:
        """For work that uses a model. `size` is that of its input, in characters."""
        job = Job()

        def take_turns() -> Result:
            on_pause.set(partial(self._turns.pause, job))
            try:
                self._turns.take(job)
                return work()
            finally:
                self._turns.give_back(job)

        return await self._run(job, take_turns, size)

    async def beside(self, work: Callable[[], Result], size: int = 0) -> Result:
        """For work that is never held, since it may keep a lock that others need."""
        job = Job()

        def stoppable() -> Result:
            on_pause.set(job.check)
            return work()

        return await self._run(job, stoppable, size)

    def close(self) -> None:
        """Stop all jobs, and refuse those who wait for them."""
        self._is_closed = True
        for awaited in self._awaited:
            awaited.cancel()

    def join(self, seconds: float) -> bool:
        """Whether all jobs end within this time."""
        deadline = monotonic() + seconds
        for thread in list(self._jobs.values()):
            thread.join(max(0, deadline - monotonic()))
        return not self._jobs

    async def _run(self, job: Job, work: Callable[[], Result], size: int) -> Result:
        async with self._large if size > LARGE_CHARACTERS else nullcontext():
            if self._is_closed:
                raise _closing()
            awaited = asyncio.wrap_future(self._start(job, work))
            self._awaited.add(awaited)
            try:
                await asyncio.wait([awaited])
            finally:
                self._awaited.remove(awaited)
                self._turns.stop(job)
                awaited.cancel()
            if awaited.cancelled():
                raise _closing()
            return awaited.result()

    def _start(self, job: Job, work: Callable[[], Result]) -> Future[Result]:
        outcome: Future[Result] = Future()
        outcome.set_running_or_notify_cancel()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Stopped:
                pass
            except BaseException as error:
                outcome.set_exception(error)
            finally:
                del self._jobs[job]

        self._jobs[job] = thread = threading.Thread(target=run, name="factwise-job", daemon=True)
        thread.start()
        return outcome


def _closing() -> HTTPException:
    return HTTPException(503, "the server is shutting down; try again")
