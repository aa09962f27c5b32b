"""When a connection ends: after its client has the reply, or has taken too long."""

import asyncio
from contextlib import suppress
from typing import Any

import anyio
from h11 import DONE, IDLE
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from . import log
from .limits import PATIENCE
from .pace import Pace

_SILENCE = 2
"""Seconds after which a client that has its reply is taken to have stopped sending."""


class Connection(H11Protocol):
    """uvicorn's connection, which alone would wait for ever for a request or for a reader."""

    def __init__(self, config: Config, state: ServerState, app_state: dict[str, Any]) -> None:
        super().__init__(config, state, app_state)
        self.lost = asyncio.Event()
        self._alarm: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._set_alarm()

    def data_received(self, data: bytes) -> None:
        """Drops a pipelined request, at which uvicorn would stop reading and miss a disconnect."""
        if self.conn.their_state is DONE and self._is_being_served():
            self.cycle.keep_alive = False
        else:
            super().data_received(data)

    def shutdown(self) -> None:
        """Closes the connection, and soon aborts it: an idle client never answers TLS's end."""
        self._set_alarm(_SILENCE)
        super().shutdown()

    def on_response_complete(self) -> None:
        self._set_alarm()
        super().on_response_complete()

    def pause_writing(self) -> None:
        self._set_alarm()
        super().pause_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._clear_alarm()
        self.lost.set()
        super().connection_lost(exc)

    def send_400_response(self, msg: str) -> None:
        """Answers what is not HTTP. In a request's body, that counts as the client's leaving."""
        if self.conn.our_state is IDLE:
            log.request(self.client, "-", 400, "not_http")
            super().send_400_response(msg)
        else:
            self.transport.abort()

    def _is_being_served(self) -> bool:
        return self.cycle is not None and not self.cycle.response_complete

    def _set_alarm(self, seconds: float = PATIENCE) -> None:
        self._clear_alarm()
        self._alarm = self.loop.call_later(seconds, self._drop_unless_served)

    def _clear_alarm(self) -> None:
        if self._alarm:
            self._alarm.cancel()

    def _drop_unless_served(self) -> None:
        if not self._is_being_served() or self.flow.write_paused:
            self.transport.abort()


class Lingering:
    """Middleware that, after a reply to an unread body, discards the body and only then closes.

    Closing at once would reset the connection, and a client that reads only when it has sent
    everything would never see the reply.
    """

    def __init__(self, app: ASGIApp, longest_witness: int) -> None:
        self._app = app
        self._longest_witness = longest_witness

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        is_unread = "transfer-encoding" in headers or int(headers.get("content-length", 0)) > 0

        async def noting_the_end() -> Message:
            nonlocal is_unread
            message = await receive()
            is_unread = message.get("more_body", False)
            return message

        async def holding_the_end(message: Message) -> None:
            if is_unread and message["type"] == "http.response.start":
                MutableHeaders(scope=message)["connection"] = "close"
            elif is_unread:
                message["more_body"] = True
            await send(message)

        await self._app(scope, noting_the_end, holding_the_end)
        if is_unread:
            pace = Pace(self._longest_witness)
            with pace.scope, suppress(TimeoutError):
                while is_unread:
                    with anyio.fail_after(_SILENCE):
                        pace.count(len((await noting_the_end()).get("body", b"")))
            await send({"type": "http.response.body"})
