"""A request with a field that its route does not know is served, and its reply names the field."""

from collections.abc import Callable, Collection, Coroutine, Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Any, get_type_hints

from fastapi import Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel

from factwise.errors import excerpt
from factwise.web.replies import Reply

MAX_WARNINGS = 20
_LONGEST_NAME = 60


def unknown_fields(given: Iterable[str], known: Collection[str], kind: str = "field") -> list[str]:
    def warning(name: str) -> str:
        likely = get_close_matches(name[:_LONGEST_NAME].lower(), known, n=1, cutoff=0.7)
        hint = f"; did you mean {likely[0]!r}?" if likely else ""
        return f"the {kind} {excerpt(name)} is not known and was ignored{hint}"

    return list(map(warning, islice((name for name in given if name not in known), MAX_WARNINGS)))


class WarningRoute(APIRoute):
    """It knows its function's parameters, and the fields of `body` and `query`."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handler = super().get_route_handler()
        hints = get_type_hints(self.endpoint)
        body: type[BaseModel] | None = hints.get("body")
        own = [name for name in hints if name not in ("body", "request", "return")]
        in_query = hints["query"].model_fields if "query" in hints else own

        async def warning_handler(request: Request) -> Response:
            reply = await handler(request)
            warnings = unknown_fields(await request.json(), body.model_fields) if body else []
            warnings += unknown_fields(request.query_params, in_query, "parameter")
            return reply.warned(warnings) if warnings and isinstance(reply, Reply) else reply

        return warning_handler
