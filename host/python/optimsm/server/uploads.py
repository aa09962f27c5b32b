"""Receiving a witness from a client that may be slow, send too much, or leave."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import anyio
from starlette.requests import ClientDisconnect, Request

from .limits import LEAST_RATE, PATIENCE
from .refusals import Refusal


def check_length(length: int, longest: int) -> None:
    """Refuses a body that has, or will have, more bytes than a witness."""
    if length > longest:
        raise Refusal(
            "too_long",
            f"a wtns for this key has {longest} bytes, and the body is longer: it is for another "
            "circuit, or is not the file alone",
        )


async def receive(request: Request, room: memoryview) -> memoryview:
    """Fills the start of `room` with the request's body, and gives that part."""
    length = 0
    with anyio.move_on_after(PATIENCE) as pace:
        async for piece in request.stream():
            check_length(length + len(piece), len(room))
            room[length : length + len(piece)] = piece
            length += len(piece)
            earned = pace.deadline + len(piece) / LEAST_RATE
            pace.deadline = min(earned, anyio.current_time() + PATIENCE)
        return room[:length]
    raise Refusal("too_slow", f"the body fell {PATIENCE} s behind {LEAST_RATE >> 10} KiB a second")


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
