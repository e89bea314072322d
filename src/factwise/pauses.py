"""Places where long work lets its caller hold it or end it, as the server does between requests."""

from collections.abc import Callable
from contextvars import ContextVar

on_pause: ContextVar[Callable[[], None] | None] = ContextVar("on_pause", default=None)


def pause() -> None:
    """Call this between the steps of long work, with no lock held. It may block, or raise."""
    if hook := on_pause.get():
        hook()
