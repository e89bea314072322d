"""Who may call the server, and how much they may send. All is checked before a body is parsed."""

import hmac
import re
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factwise.errors import FactwiseError
from factwise.web.replies import refusal

MAX_BODY_BYTES = 16_000_000
MAX_DOCUMENT_BYTES = 64_000_000
MAX_WAITING_REQUESTS = 256

_API = ("/v1/", "/health", "/openapi.json")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:\[\]]+))(?::\d*)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Access:
    """A `public` server also answers under any IP address, which DNS cannot rebind.

    `sites` are the operator's further names, each with its port if it has one.
    """

    names: frozenset[str] = frozenset(["localhost"])
    token: str | None = None
    public: bool = False
    sites: frozenset[str] = frozenset()

    @classmethod
    def of(cls, host: str, token: str | None, further_names: Sequence[str]) -> "Access":
        address = _address(host)
        public = not (address.is_loopback if address else host.lower() == "localhost")
        if public and not token:
            raise FactwiseError(
                f"other machines could reach {host!r}, so it needs a secret; set FACTWISE_TOKEN"
            )
        if token and not re.fullmatch("[!-~]+", token):
            raise FactwiseError("the token may hold only ASCII letters, digits and marks")
        sites = frozenset(map(_site, further_names))
        names = ["localhost", *([host, socket.gethostname()] if public else [])]
        names += [re.sub(r":\d+$", "", site) for site in sites] + list(further_names)
        return cls(frozenset(name.lower() for name in names), token or None, public, sites)

    def is_own_origin(self, origin: str | None, host_header: str) -> bool:
        """A proxy may put its own Host on a request, but leaves the browser's Origin as it is."""
        return origin is None or any(
            origin in (f"http://{site}", f"https://{site}") for site in (host_header, *self.sites)
        )

    def knows(self, host_header: str) -> bool:
        if not (match := _HOST.fullmatch(host_header.lower())):
            return False
        address = _address(name := match[1] or match[2])
        return name in self.names or (address is not None and (self.public or address.is_loopback))


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access
        self._waiting = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > (limit := _body_limit(scope["path"])):
                raise HTTPException(413, _too_large(limit))
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        handler = self._refusal(Headers(scope=scope), scope["path"]) or self._app
        self._waiting += 1
        try:
            await handler(scope, limited, with_headers)
        finally:
            self._waiting -= 1

    def _refusal(self, headers: Headers, path: str) -> Response | None:
        host = headers.get("host", "")
        if not self._access.knows(host):
            return refusal(403, "this server does not go by that Host; start it with --allow-host")
        if not path.startswith(_API):
            return None
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or not self._access.is_own_origin(headers.get("origin"), host):
            return refusal(403, "pages from other origins may not call this server")
        if token := self._access.token:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(
                given.encode(), token.encode()
            ):
                cause = "send the server's token as `Authorization: Bearer TOKEN`"
                return refusal(401, cause, {"WWW-Authenticate": "Bearer"})
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > _body_limit(path):
            return refusal(413, _too_large(_body_limit(path)))
        if self._waiting >= MAX_WAITING_REQUESTS and path.startswith("/v1/"):
            return refusal(503, f"{MAX_WAITING_REQUESTS} requests are waiting already; try again")
        return None


def _site(name: str) -> str:
    """As an Origin has it, also where the operator pasted a whole address."""
    return re.sub(r"^https?://|(:443|:80)?(/.*)?$", "", name.lower())


def _body_limit(path: str) -> int:
    return MAX_DOCUMENT_BYTES if path == "/v1/uploads" else MAX_BODY_BYTES


def _too_large(limit: int) -> str:
    return f"the body is over the limit of {limit:,} bytes; send it in parts"


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None
