"""Whose turn it is on the cores. A model uses them all, so jobs run a slice at a time."""

import threading
from dataclasses import dataclass, field
from time import monotonic

SLICE_SECONDS = 0.1
# Short jobs go first, but this often the longest waiter does, so that none starves.
CATCH_UP_SECONDS = 2.0
# Some steps cannot pause, such as loading a model. Past this, a second job runs beside one.
OVERDUE_SECONDS = 1.0


class Stopped(BaseException):
    """Ends a job at its next pause. No `except Exception` on the way out may swallow it."""


@dataclass(eq=False)
class Job:
    """`since` is when it began to run, or to wait."""

    spent: float = 0.0
    since: float = field(default_factory=monotonic)
    is_stopped: bool = False

    def check(self) -> None:
        if self.is_stopped:
            raise Stopped


class Turns:
    """Each job calls these from a thread of its own."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._running: list[Job] = []
        self._waiting: list[Job] = []
        self._caught_up = monotonic()

    def take(self, job: Job) -> None:
        with self._changed:
            job.since = monotonic()
            if not self._waiting:
                self._caught_up = job.since
            self._waiting.append(job)
            while not job.is_stopped and not (self._has_room() and self._next() is job):
                self._changed.wait(OVERDUE_SECONDS / 4)
            if job is self._waiting[0]:
                self._caught_up = monotonic()
            self._waiting.remove(job)
            self._changed.notify_all()
            job.check()
            job.since = monotonic()
            self._running.append(job)

    def give_back(self, job: Job) -> None:
        with self._changed:
            if job in self._running:
                self._running.remove(job)
                job.spent += monotonic() - job.since
                self._changed.notify_all()

    def pause(self, job: Job) -> None:
        job.check()
        if monotonic() - job.since >= SLICE_SECONDS:
            with self._changed:
                self.give_back(job)
                self.take(job)

    def stop(self, job: Job) -> None:
        with self._changed:
            job.is_stopped = True
            self._changed.notify_all()

    def _has_room(self) -> bool:
        if len(self._running) == 1:
            return monotonic() - self._running[0].since > OVERDUE_SECONDS
        return not self._running

    def _next(self) -> Job:
        if monotonic() - self._caught_up > CATCH_UP_SECONDS:
            return self._waiting[0]
        return min(self._waiting, key=lambda job: job.spent)
