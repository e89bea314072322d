"""Cancels a request when its client leaves."""

import asyncio
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send


class CancelOnDeparture:
    """A client's leaving comes as a message after the body, which no route would ask for."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        messages: asyncio.Queue[Message | Exception] = asyncio.Queue()
        is_answered = False

        async def relayed() -> Message:
            if isinstance(message := await messages.get(), Exception):
                raise message
            return message

        async def noted(message: Message) -> None:
            nonlocal is_answered
            is_answered = True
            await send(message)

        async def listen() -> None:
            try:
                while (message := await receive())["type"] != "http.disconnect":
                    messages.put_nowait(message)
            except Exception as error:  # A body past its limit, for the route to refuse.
                messages.put_nowait(error)
                return
            messages.put_nowait(message)
            if not is_answered:
                handler.cancel()

        handler = asyncio.ensure_future(self._app(scope, relayed, noted))
        listener = asyncio.create_task(listen())
        try:
            await asyncio.wait([handler])
        finally:
            handler.cancel()
            listener.cancel()
        with suppress(asyncio.CancelledError):
            handler.result()
