"""JSON replies."""

import json
from collections.abc import Mapping
from typing import Any

from starlette.responses import JSONResponse

RETRY_SECONDS = 1


class Reply(JSONResponse):
    def render(self, content: Any) -> bytes:
        # Escaped to ASCII, as a client's text may hold half of a surrogate pair.
        return json.dumps(content).encode()


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Reply:
    retry = {"Retry-After": str(RETRY_SECONDS)} if status == 503 else {}
    return Reply({"error": message}, status, {**retry, **(headers or {})})
