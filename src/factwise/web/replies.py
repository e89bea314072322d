"""JSON replies."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from starlette.responses import JSONResponse

from factwise.errors import FactwiseError

RETRY_SECONDS = 1


class Reply(JSONResponse):
    def render(self, content: Mapping[str, Any]) -> bytes:
        self._content = content
        # Escaped to ASCII, as a client's text may hold half of a surrogate pair.
        return json.dumps(content).encode()

    def warned(self, warnings: Sequence[str]) -> "Reply":
        return Reply(with_warnings(self._content, warnings), self.status_code)


def with_warnings(content: Mapping[str, Any], warnings: Sequence[str]) -> Mapping[str, Any]:
    """The field is there only when there is something to say."""
    if not warnings:
        return content
    return {**content, "warnings": [*warnings, *content.get("warnings", ())]}


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Reply:
    retry = {"Retry-After": str(RETRY_SECONDS)} if status == 503 else {}
    return Reply({"error": message}, status, {**retry, **(headers or {})})


class RefusedError(FactwiseError):
    """A refusal whose `fields` tell a program what to do about it."""

    def __init__(self, message: str, status: int, **fields: object) -> None:
        super().__init__(message)
        self.reply = Reply({"error": str(self), **fields}, status)
