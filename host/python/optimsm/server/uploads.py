"""Receiving a witness from a client that may be slow, send too much, or leave."""

import asyncio
import ctypes
from collections import deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import anyio
from starlette.requests import ClientDisconnect, Request

from ..pages import Pages
from .limits import PATIENCE
from .pace import Pace
from .refusals import Refusal

_SPARE_ROOMS = 2
"""Buffers kept for reuse, since fresh pages would add 40% to the server's own work (measured)."""


class Inbox:
    """The memory in which the witnesses of one key wait."""

    def __init__(self, witness_bytes: int) -> None:
        self.size = witness_bytes
        self._spare: deque[memoryview] = deque(maxlen=_SPARE_ROOMS)

    def check_length(self, length: int) -> None:
        """Refuses a body that has, or will have, more bytes than a witness."""
        if length > self.size:
            raise Refusal(
                "too_long",
                f"a wtns for this key has {self.size} bytes, and the body is longer: it is for "
                "another circuit, or is not the file alone",
            )

    @asynccontextmanager
    async def received(self, request: Request) -> AsyncIterator[memoryview]:
        """The request's body, which is wiped on leaving."""
        room = self._spare.pop() if self._spare else Pages(self.size).view()
        length, pace = 0, Pace(self.size)
        try:
            with pace.scope:
                async for piece in request.stream():
                    self.check_length(length + len(piece))
                    room[length : length + len(piece)] = piece
                    length += len(piece)
                    pace.count(len(piece))
            if pace.scope.cancelled_caught:
                rate = f"{pace.rate / 1024:,.0f} KiB a second"
                raise Refusal("too_slow", f"the body fell {PATIENCE} s behind {rate}")
            yield room[:length]
        finally:
            ctypes.memset((ctypes.c_char * self.size).from_buffer(room), 0, length)
            self._spare.append(room)


@contextmanager
def while_connected(request: Request) -> Iterator[None]:
    """Cancels what runs inside if the client leaves. The body must have been read."""

    async def watch() -> None:
        await request.receive()  # after the body, only its end can come
        scope.cancel()

    with anyio.CancelScope() as scope:
        watcher = asyncio.create_task(watch())
        try:
            yield
            return
        finally:
            watcher.cancel()
    raise ClientDisconnect
