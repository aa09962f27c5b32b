"""Whose requests are served."""

import hmac
import re
from hashlib import sha256

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from .address import Address
from .refusals import Refusal

OPEN_PATH = "/healthz"
"""The one path that needs no token, since a load balancer's probe has none."""


class Access:
    """Middleware that refuses a request without the token, and one from a web page.

    Any page that a user of this machine opens can send to loopback. Its requests give it away by
    their Origin, or by their Host if the page's own name has been made to resolve there.
    """

    def __init__(self, app: ASGIApp, address: Address, token: str | None) -> None:
        self._app = app
        self._is_local = address.is_local
        names = rf"localhost|127(?:\.[0-9]+){{3}}|\[::1\]|{re.escape(address.host)}"
        self._local_name = re.compile(rf"(?:{names})(?::(?P<port>[0-9]*))?", re.IGNORECASE)
        self._digest = None if token is None else _digest(token)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        try:
            if self._is_local:
                self._check_site(request)
            if self._digest and scope["path"] != OPEN_PATH:
                _check_token(request, self._digest)
        except Refusal as refusal:
            await refusal.reply(request)(scope, receive, send)
        else:
            await self._app(scope, receive, send)

    def _check_site(self, request: Request) -> None:
        # No browser leaves the Host out, as a probe in HTTP/1.0 does.
        host = self._local_name.fullmatch(request.headers.get("host", "localhost"))
        if not host:
            raise Refusal("foreign_host", "this server is local: Host must be localhost")
        for origin in request.headers.getlist("origin"):
            site = self._local_name.fullmatch(origin.removeprefix(f"{request.scope['scheme']}://"))
            if not site or site["port"] != host["port"]:
                raise Refusal("foreign_origin", "this server is local, and serves no other Origin")


def _check_token(request: Request, wanted: bytes) -> None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not hmac.compare_digest(_digest(token.strip()), wanted):
        raise Refusal("unauthorized", "send the server's token, as `Authorization: Bearer TOKEN`")


def _digest(token: str) -> bytes:
    """The token's SHA-256. Comparing digests does not reveal a token's length."""
    return sha256(token.encode()).digest()
