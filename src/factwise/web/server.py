"""The listening socket, and uvicorn on it."""

import socket

import uvicorn
from fastapi import FastAPI

from factwise.errors import FactwiseError

_SECONDS_TO_FINISH = 10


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
    config = uvicorn.Config(
        app, log_level="warning", ws="none", timeout_graceful_shutdown=_SECONDS_TO_FINISH
    )
    uvicorn.Server(config).run([listener])
