"""The listening socket, and uvicorn on it."""

import asyncio
import os
import socket
import sys

import uvicorn
from fastapi import FastAPI

from factwise.errors import FactwiseError
from factwise.web.scheduler import Scheduler

_SECONDS_TO_FINISH = 1
_INTERRUPTED = 130
# How long a thread that parses a large file may keep the interpreter from a small request.
_SWITCH_SECONDS = 0.001


def listen(host: str, port: int) -> socket.socket:
    """Opened before the models load, so that a port in use fails at once."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = f"cannot listen on {host}, port {port}: {error.strerror}"
        raise FactwiseError(f"{cause}; choose another --port or --host") from None
    # Connections inherit this. Without it, each reply on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(app: FastAPI, listener: socket.socket) -> None:
    scheduler: Scheduler = app.state.scheduler

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            asyncio.get_running_loop().call_later(_SECONDS_TO_FINISH, scheduler.close)
            await super().shutdown(sockets)

    sys.setswitchinterval(_SWITCH_SECONDS)
    config = uvicorn.Config(
        app, log_level="warning", ws="none", timeout_graceful_shutdown=2 * _SECONDS_TO_FINISH
    )
    try:
        Server(config).run([listener])
    finally:
        # Python cannot wind down safely around a thread that is inside a model or a parser.
        if not scheduler.join(_SECONDS_TO_FINISH):
            os._exit(_INTERRUPTED)
